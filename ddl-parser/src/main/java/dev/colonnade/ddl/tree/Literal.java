package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value as it was written. What it means depends on the type of the field that it is for. */
public sealed interface Literal extends Expression {
  /** Digits, perhaps with a sign, a point or an exponent. */
  record Numeric(String text, Place place) implements Literal {}

  /** Quoted text, which a field may read as a UUID, a time or a duration. */
  record Text(String text, Place place) implements Literal {}

  /** What needs no type to be read: NULL, a boolean, bytes or an unquoted UUID. */
  record Constant(@Nullable Object value, Place place) implements Literal {}

  /** {@code [1, 'a']}. */
  record Sequence(List<Literal> elements, Place place) implements Literal {}

  /** {@code {'a': 5}}, as keys and values in turn. */
  record Mapping(List<Literal> keysAndValues, Place place) implements Literal {}

  /** A function without arguments, such as {@code now()}. */
  record Call(Name function, Place place) implements Literal {
    /** The function that gives the present time, or a fresh TimeUUID. */
    public static final Name NOW = Name.of("now");

    /** The function that gives a random UUID. */
    public static final Name UUID = Name.of("uuid");

    /** Returns whether it makes a value, and does not ask about a record. */
    public boolean isGenerator() {
      return function.equals(NOW) || function.equals(UUID);
    }
  }

  /**
   * A {@code ?} or a {@code :name}; the first of a statement has index 0, and a name keeps its
   * index.
   */
  record Parameter(int index, @Nullable Name name, Place place) implements Literal {}
}
