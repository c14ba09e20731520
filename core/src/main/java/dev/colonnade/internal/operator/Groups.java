package dev.colonnade.internal.operator;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the groups of a {@link Grouping} share, in all its runs. Immutable. */
final class Groups {
  private final List<Aggregate> aggregates;
  private final List<List<SortKey>> orders;
  private final int sorts;
  private final RowCodec ofKept;
  private final RowCodec ofResults;

  /**
   * The positions of the kept values that are equal throughout a group, but may be spelt
   * differently.
   */
  private final int[] respelt;

  Groups(List<SortKey> keys, List<Aggregate> aggregates, List<Expr.Column> kept) {
    Set<Expr> insideKeys =
        keys.stream().flatMap(key -> key.expr().parts().skip(1)).collect(toImmutableSet());
    this.aggregates = aggregates;
    this.orders =
        aggregates.stream()
            .map(each -> SortKey.ascending(Stream.ofNullable(each.argument()).toList()))
            .toList();
    this.sorts = (int) aggregates.stream().filter(Aggregate::sorts).count();
    this.ofKept = RowCodec.of(kept.stream().map(Expr.class::cast));
    this.ofResults =
        RowCodec.keeping(
            IntStream.concat(
                kept.stream().mapToInt(Expr.Column::position),
                aggregates.stream().mapToInt(Aggregate::position)));
    this.respelt =
        kept.stream()
            .filter(each -> Types.hasSpellings(each.type()) && !insideKeys.contains(each))
            .mapToInt(Expr.Column::position)
            .toArray();
  }

  /** One group, so far. */
  final class Group {
    private final RowCodec.Copy kept;
    private final List<Accumulator> accumulators = new ArrayList<>();

    Group(Fields first, Workspace workspace) {
      this.kept = ofKept.copy(first);
      for (int i = 0; i < orders.size(); i++) {
        accumulators.add(new Accumulator(aggregates.get(i), orders.get(i), sorts, workspace));
      }
    }

    void add(Fields row) {
      for (int position : respelt) {
        Object value = row.get(position);
        kept.set(position, value == null ? null : Types.plainer(kept.get(position), value));
      }
      for (Accumulator accumulator : accumulators) {
        accumulator.add(row);
      }
    }

    Fields kept() {
      return kept;
    }

    Fields finish() {
      RowCodec.Copy row = ofResults.copy(kept);
      for (int i = 0; i < accumulators.size(); i++) {
        row.set(aggregates.get(i).position(), accumulators.get(i).finish());
      }
      return row;
    }
  }
}
