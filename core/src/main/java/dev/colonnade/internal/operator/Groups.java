package dev.colonnade.internal.operator;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups of one run of a {@link Grouping}, and what they share. */
final class Groups {
  private final Grouping grouping;
  private final Workspace workspace;
  private final List<List<SortKey>> orders;
  private final int sorts;
  private final int width;

  /** Which of the kept values are equal throughout a group, but may be spelt differently. */
  private final int[] respelt;

  Groups(Grouping grouping, Workspace workspace) {
    List<Aggregate> aggregates = grouping.aggregates();
    Set<Expr> insideKeys =
        grouping.keys().stream()
            .flatMap(key -> key.expr().parts().skip(1))
            .collect(toImmutableSet());
    this.grouping = grouping;
    this.workspace = workspace;
    this.orders =
        aggregates.stream()
            .map(each -> SortKey.ascending(Stream.ofNullable(each.argument()).toList()))
            .toList();
    this.sorts = (int) aggregates.stream().filter(Aggregate::sorts).count();
    this.width =
        1
            + IntStream.concat(
                    grouping.kept().stream().mapToInt(Expr.Column::position),
                    aggregates.stream().mapToInt(Aggregate::position))
                .max()
                .orElse(0);
    this.respelt =
        IntStream.range(0, grouping.kept().size())
            .filter(
                i ->
                    Types.hasSpellings(grouping.kept().get(i).type())
                        && !insideKeys.contains(grouping.kept().get(i)))
            .toArray();
  }

  /** One group, so far. */
  final class Group {
    private final @Nullable Object[] values = new Object[grouping.kept().size()];
    private final List<Accumulator> accumulators = new ArrayList<>();

    Group(Fields first) {
      Arrays.setAll(values, i -> first.get(grouping.kept().get(i).position()));
      for (int i = 0; i < orders.size(); i++) {
        accumulators.add(
            new Accumulator(grouping.aggregates().get(i), orders.get(i), sorts, workspace));
      }
    }

    void add(Fields row) {
      for (int i : respelt) {
        Object value = row.get(grouping.kept().get(i).position());
        values[i] = value == null ? null : Types.plainer(values[i], value);
      }
      for (Accumulator accumulator : accumulators) {
        accumulator.add(row);
      }
    }

    Fields finish() {
      @Nullable Object[] row = new Object[width];
      for (int i = 0; i < values.length; i++) {
        row[grouping.kept().get(i).position()] = values[i];
      }
      for (int i = 0; i < accumulators.size(); i++) {
        row[grouping.aggregates().get(i).position()] = accumulators.get(i).finish();
      }
      return position -> row[position];
    }
  }
}
