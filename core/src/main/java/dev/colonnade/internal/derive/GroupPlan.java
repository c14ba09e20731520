package dev.colonnade.internal.derive;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a view sums up its values. Here a member's row is the list of those values, and a group's row
 * has the shared values and then the aggregates.
 *
 * @param shared how many of the values, the first ones, are equal throughout a group. They start
 *     with the identity of its result.
 * @param fields those of a result, from a group's row
 */
record GroupPlan(int shared, List<Aggregate> aggregates, List<Expr> having, List<Expr> fields) {
  /** Returns that of a {@link ViewTree}, or null if it has no groups. */
  static @Nullable GroupPlan of(Rel.Project tree) {
    List<Expr> having = tree.input() instanceof Rel.Filter filter ? filter.conditions() : List.of();
    if (!((having.isEmpty() ? tree : (Rel.Unary) tree.input()).input()
        instanceof Rel.Group group)) {
      return null;
    }
    int first = ((Rel.Project) group.input()).first();
    int shared = group.keys().size();
    List<Integer> results = Lists.transform(group.aggregates(), Aggregate::position);
    UnaryOperator<Expr> local =
        expr ->
            expr.replacing(
                part ->
                    part instanceof Expr.Column column
                        ? new Expr.Column(
                            results.contains(column.position())
                                ? shared + results.indexOf(column.position())
                                : column.position() - first,
                            column.type())
                        : null);
    return new GroupPlan(
        shared,
        IntStream.range(0, results.size())
            .mapToObj(i -> group.aggregates().get(i).replacing(local).at(shared + i))
            .toList(),
        having.stream().map(local).toList(),
        tree.values().stream().map(local).toList());
  }
}
