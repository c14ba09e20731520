package dev.colonnade.modeler.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.Printer;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.errors.Wording;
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
    @Nullable Duration horizon) {
  /** What is known without an EXPECT. */
  public static final Facts NONE = new Facts(null, Map.of(), Map.of(), List.of(), null);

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
        expect.horizon() != null ? expect.horizon() : horizon);
  }

  /** Returns the EXPECT that says this of the given fields of a family. */
  public String print(String family, List<Name> fields) {
    List<String> facts =
        new ArrayList<>(records == null ? List.of() : List.of("RECORDS " + records));
    for (Name field : fields) {
      Double size = bytes.get(field);
      String said =
          (distinct.containsKey(field) ? " DISTINCT " + distinct.get(field) : "")
              + (size == null ? "" : " BYTES " + new Amount(size, null));
      if (!said.isEmpty()) {
        facts.add(Printer.print(field) + said);
      }
    }
    boolean inDays = horizon != null && horizon.toSeconds() % Duration.ofDays(1).toSeconds() == 0;
    return "EXPECT "
        + family
        + (facts.isEmpty() ? "" : " (" + Wording.list(facts) + ")")
        + unique.stream()
            .filter(fields::containsAll)
            .map(set -> " UNIQUE (" + Wording.list(Lists.transform(set, Printer::print)) + ")")
            .collect(joining())
        + (horizon == null
            ? ""
            : " FOR " + (inDays ? horizon.toDays() + " DAYS" : horizon.toSeconds() + " SECONDS"))
        + ";";
  }
}
