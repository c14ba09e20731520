package dev.colonnade.query.run;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.operator.SliceReader;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.bind.FromItem;
import dev.colonnade.query.plan.Arrangement;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reads that give a plan its records. What all runs share is worked out once. Immutable. */
final class Scan {
  /**
   * One table that is read.
   *
   * @param isLast whether its records come after those of all the parts that are not
   */
  private record Part(
      Layout layout,
      RecordFields fields,
      boolean isLast,
      @Nullable Function<StoredRecord, byte[]> rowOf) {}

  private final Plan.Read plan;
  private final Arrangement arrangement;
  private final List<Part> parts = new ArrayList<>();

  Scan(Plan.Read plan, Catalog catalog) {
    this.plan = plan;
    this.arrangement = plan.arrangement();
    FromItem from = plan.query().from();
    Optional<Name> first =
        arrangement.order().stream().findFirst().flatMap(key -> from.fieldOf(key.expr()));
    plan.parts()
        .forEach(
            (number, part) -> {
              int depth =
                  (int)
                      plan.table().identityNames().stream()
                          .limit(arrangement.rowDepth())
                          .filter(field -> !part.nulls().contains(field))
                          .count();
              parts.add(
                  new Part(
                      catalog.part(plan.table().name(), number),
                      new RecordFields(from.family(), part.schema()),
                      first.filter(part.nulls()::contains).isPresent(),
                      plan.query().select().limits().perRow() == null || !plan.sort().isEmpty()
                          ? null
                          : record ->
                              arrangement.rowHasBucket()
                                  ? record.prefix(depth)
                                  : record.groupPrefix(depth)));
            });
  }

  /**
   * Starts to read.
   *
   * @param expected how many records will probably be taken
   * @param after unless null, records that come before these values of the order may be left out
   */
  Merge open(
      @Nullable Selection selection,
      long expected,
      @Nullable List<@Nullable Object> after,
      RecordReader reader,
      Context context) {
    List<Selection> reads =
        selection == null
            ? List.of()
            : split(selection.reversed(arrangement.rowsReversed(), arrangement.namesReversed()));
    long each =
        reads.size() > 1 && plan.query().select().limits().perRow() == null
            ? expected / reads.size() + 1
            : expected;
    Iterator<List<SliceReader>> stages =
        Iterators.transform(
            Iterators.forArray(false, true),
            last -> {
              List<SliceReader> slices = new ArrayList<>();
              for (Part part : parts) {
                for (Selection read : part.isLast() == last ? reads : List.<Selection>of()) {
                  Selection rest =
                      after == null
                          ? read
                          : new Resumption(plan, part.layout(), read, after).rest();
                  if (rest != null) {
                    slices.add(
                        new SliceReader(
                            reader.select(part.layout(), rest, each),
                            part.fields(),
                            reader.second(),
                            part.rowOf()));
                  }
                }
              }
              return slices;
            });
    return new Merge(stages, arrangement.order(), context);
  }

  private List<Selection> split(Selection all) {
    if (!arrangement.merges()) {
      return List.of(all);
    }
    return Lists.cartesianProduct(all.equalities()).stream()
        .map(
            values ->
                new Selection(
                    values.stream().map(List::of).toList(),
                    all.lower(),
                    all.upper(),
                    all.rowsReversed(),
                    all.namesReversed(),
                    all.window()))
        .toList();
  }
}
