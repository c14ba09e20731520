package dev.colonnade.modeler.bound;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the EXPECTs say of the records of one family or entity.
 *
 * @param fields what they say of each field
 * @param unique each is a set of fields that identifies a record
 * @param horizon for how long records come
 */
public record Facts(
    @Nullable Amount records,
    Map<Name, OfField> fields,
    List<List<Name>> unique,
    @Nullable Duration horizon,
    List<Dependency> dependencies) {
  /**
   * What is said of one field. For a collection, the values that count are its elements.
   *
   * @param largest the most records that share one value
   */
  public record OfField(
      @Nullable Amount distinct,
      @Nullable Amount largest,
      @Nullable Double bytes,
      @Nullable Double elements) {
    /** For a field of which nothing is said. */
    public static final OfField NONE = new OfField(null, null, null, null);

    /** Returns this, and what only {@code other} says. */
    public OfField or(OfField other) {
      return new OfField(
          either(distinct, other.distinct),
          either(largest, other.largest),
          either(bytes, other.bytes),
          either(elements, other.elements));
    }
  }

  /** Records that agree on the fields {@code on} agree on {@code field}. */
  public record Dependency(Name field, List<Name> on) {}

  /** What is known without an EXPECT. */
  public static final Facts NONE = new Facts(null, Map.of(), List.of(), null, List.of());

  private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first != null ? first : second;
  }

  /** Returns what one EXPECT says, whose fields {@code resolve} names. */
  static Facts of(SchemaStatement.Expect expect, Function<Identifier, Name> resolve) {
    Map<Name, OfField> fields = new LinkedHashMap<>();
    for (SchemaStatement.FieldFact fact : expect.fields()) {
      fields.merge(
          resolve.apply(fact.field()),
          new OfField(fact.distinct(), fact.largest(), fact.bytes(), fact.elements()),
          (earlier, later) -> later.or(earlier));
    }
    return new Facts(
        expect.records(),
        fields,
        expect.unique().stream().map(set -> set.stream().map(resolve).toList()).toList(),
        expect.horizon(),
        List.of());
  }

  /** Returns these, and what only {@code other} says. */
  public Facts or(Facts other) {
    Map<Name, OfField> both = new LinkedHashMap<>(fields);
    other.fields.forEach((field, theirs) -> both.merge(field, theirs, OfField::or));
    return new Facts(
        either(records, other.records),
        both,
        Stream.concat(other.unique.stream(), unique.stream()).distinct().toList(),
        either(horizon, other.horizon),
        ImmutableList.copyOf(Iterables.concat(dependencies, other.dependencies)));
  }

  /** Returns what is said of a field. */
  public OfField of(Name field) {
    return fields.getOrDefault(field, OfField.NONE);
  }

  /** Returns those of some fields that the others do not settle. */
  List<Name> independent(List<Name> some) {
    List<Name> left = new ArrayList<>(some);
    for (Dependency each : dependencies) {
      if (left.containsAll(each.on())) {
        left.remove(each.field());
      }
    }
    return left;
  }
}
