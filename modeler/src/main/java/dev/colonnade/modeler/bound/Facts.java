package dev.colonnade.modeler.bound;

import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the EXPECTs say of the records of one family or entity.
 *
 * @param unique each is a set of fields that identifies a record
 * @param horizon for how long records come
 */
public record Facts(
    @Nullable Amount records,
    Map<Name, Amount> distinct,
    Map<Name, Double> bytes,
    List<List<Name>> unique,
    @Nullable Duration horizon,
    List<Dependency> dependencies) {
  /** Records that agree on the fields {@code on} agree on {@code field}. */
  public record Dependency(Name field, List<Name> on) {}

  /** What is known without an EXPECT. */
  public static final Facts NONE = new Facts(null, Map.of(), Map.of(), List.of(), null, List.of());

  /** Returns these facts with those of one more EXPECT, whose fields {@code resolve} names. */
  Facts and(SchemaStatement.Expect expect, Function<Identifier, Name> resolve) {
    Map<Name, Amount> moreDistinct = new LinkedHashMap<>(distinct);
    Map<Name, Double> moreBytes = new LinkedHashMap<>(bytes);
    for (SchemaStatement.FieldFact fact : expect.fields()) {
      Name field = resolve.apply(fact.field());
      Optional.ofNullable(fact.distinct()).ifPresent(amount -> moreDistinct.put(field, amount));
      Optional.ofNullable(fact.bytes()).ifPresent(size -> moreBytes.put(field, size));
    }
    return new Facts(
        expect.records() != null ? expect.records() : records,
        moreDistinct,
        moreBytes,
        Stream.concat(
                unique.stream(),
                expect.unique().stream().map(set -> set.stream().map(resolve).toList()))
            .toList(),
        expect.horizon() != null ? expect.horizon() : horizon,
        dependencies);
  }

  /** Returns those of some fields that the others do not settle. */
  List<Name> independent(List<Name> fields) {
    List<Name> left = new ArrayList<>(fields);
    for (Dependency each : dependencies) {
      if (fields.containsAll(each.on())) {
        left.remove(each.field());
      }
    }
    return left;
  }
}
