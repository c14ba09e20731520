package dev.colonnade.internal.expression;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.values.Elements;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The types of computed values, and which types go together. */
public final class Types {
  /** Of conditions. */
  public static final FieldType BOOLEAN = FieldType.named("boolean");

  /** Of counts. */
  public static final FieldType BIGINT = FieldType.named("bigint");

  /** Of whole numbers that are computed, and so never overflow. */
  public static final FieldType INTEGER = FieldType.named("varint");

  /** Of fractions that are exact. */
  public static final FieldType DECIMAL = FieldType.named("DecimalType");

  /** Of whatever a double or a float takes part in. */
  public static final FieldType DOUBLE = FieldType.named("double");

  /** Of numbers whose kind only a run shows. */
  public static final FieldType NUMBER = FieldType.named("number");

  /** Of text that is computed. */
  public static final FieldType TEXT = FieldType.named("text");

  /** Of days. */
  public static final FieldType DATE = FieldType.named("date");

  /** Of hours. */
  public static final FieldType TIMESTAMP = FieldType.named("timestamp");

  /** That in which times of different types compare. */
  public static final FieldType DATETIME = FieldType.named("datetime");

  /** Of the time between two times. */
  public static final FieldType INTERVAL = FieldType.named("interval");

  /** Of what may be anything. */
  public static final FieldType ANY = FieldType.named("any");

  private Types() {}

  /** Returns the type of a rank. */
  public static FieldType of(Ranking.Measure measure) {
    return measure == Ranking.Measure.PERCENT_RANK ? DOUBLE : BIGINT;
  }

  /** Returns the type of a value that is for no field. */
  public static FieldType ofValue(@Nullable Object value) {
    if (value instanceof Number number) {
      return !Numbers.isExact(number) ? DOUBLE : number instanceof BigDecimal ? DECIMAL : INTEGER;
    } else if (value instanceof String || value instanceof Boolean) {
      return value instanceof String ? TEXT : BOOLEAN;
    } else if (value instanceof Bytes || value instanceof UUID) {
      return FieldType.named(value instanceof UUID ? "uuid" : "varbinary");
    }
    return value instanceof List
        ? FieldType.named("array")
        : value instanceof Map ? FieldType.named("map") : ANY;
  }

  /** Returns the type that holds numbers of all these types. */
  public static FieldType numberOf(List<FieldType> types) {
    Set<Kind> kinds = types.stream().map(FieldType::kind).collect(toImmutableSet());
    if (kinds.contains(Kind.DOUBLE) || kinds.contains(Kind.FLOAT)) {
      return DOUBLE;
    }
    return kinds.stream().anyMatch(Kind::isDynamic)
        ? NUMBER
        : kinds.contains(Kind.DECIMAL) ? DECIMAL : INTEGER;
  }

  /** Returns the type that values of two types can both be taken as, if there is one. */
  public static Optional<FieldType> common(FieldType a, FieldType b) {
    if (a.equals(b)) {
      return Optional.of(a);
    } else if (a.kind().isNumeric() && b.kind().isNumeric()) {
      return Optional.of(numberOf(List.of(a, b)));
    } else if (a.kind().isTemporal() && b.kind().isTemporal()) {
      return Optional.of(DATETIME);
    } else if (holdsAnything(a) || holdsAnything(b)) {
      return Optional.of(ANY);
    } else if (a.kind() != b.kind()) {
      return Optional.empty();
    } else if (a.kind() == Kind.TEXT && a.isPlainText() && b.isPlainText()) {
      return Optional.of(TEXT);
    } else if (a.kind() == Kind.UUID) {
      return Optional.of(FieldType.named("uuid"));
    } else if (b.isPlainText() || (b.isOrdered() && a.sortsAs(b.order().comparator()))) {
      return Optional.of(a);
    }
    return a.isPlainText() ? Optional.of(b) : Optional.empty();
  }

  /** Returns whether a type is the built-in {@code time}, whose values are held as text. */
  public static boolean isTimeOfDay(FieldType type) {
    return type.isParsedText() && type.name().equals("time");
  }

  /** Returns the type of the elements of a list or a set, or of the values of a map. */
  public static FieldType elementOf(FieldType collection) {
    return collection.elements().map(Elements::values).orElse(ANY);
  }

  /** Returns the type of the keys of a map, or of the positions in a list. */
  public static FieldType keyOf(FieldType collection) {
    return collection.kind() == Kind.ARRAY
        ? INTEGER
        : collection.elements().map(Elements::keys).orElse(ANY);
  }

  /** Returns the type of a list of values of a type. */
  public static FieldType listOf(FieldType element) {
    return FieldType.named(element.equals(ANY) ? "array" : "list<" + element.name() + ">");
  }

  /** Returns whether a type is {@code any} or {@code scalar}. */
  public static boolean holdsAnything(FieldType type) {
    return type.kind() == Kind.ANY || type.kind() == Kind.SCALAR;
  }

  /** Returns whether equal values of a type can look different, as 1.0 and 1.00 do. */
  public static boolean hasSpellings(FieldType type) {
    return !type.isOrdered() || !type.order().isDecodable();
  }

  /** Of two spellings of one value, picks the same whichever came first. */
  public static Object plainer(@Nullable Object one, Object other) {
    return one == null
            || one.equals(other)
            || Values.toText(other).compareTo(Values.toText(one)) < 0
        ? other
        : one;
  }
}
