package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.internal.operator.SortKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node with conditions moved one level into it, where they leave the same rows and may narrow a
 * read.
 *
 * @param rest those that must still be tested of its rows
 */
record Pushdown(Rel node, List<Expr> rest) {
  /** {@code excused} hears of those that only spare an aggregate or a window some of its work. */
  static Pushdown into(Rel node, List<Expr> conditions, Set<Expr> excused) {
    Map<Boolean, List<Expr>> byMoves =
        conditions.stream()
            .collect(partitioningBy(each -> !Columns.isFresh(each) && mayMove(each, node)));
    List<Expr> moved = requireNonNull(byMoves.get(true));
    List<Expr> rest = requireNonNull(byMoves.get(false));
    if (moved.isEmpty()) {
      return new Pushdown(node, rest);
    } else if (node instanceof Rel.SetOperation operation) {
      return new Pushdown(
          new Rel.SetOperation(
              operation.operator(),
              operation.all(),
              operation.branches().stream()
                  .map(branch -> filtered(branch, operation.columns(), moved))
                  .toList(),
              operation.columns()),
          rest);
    }
    Rel input = ((Rel.Unary) node).input().where(moved);
    if (node instanceof Rel.Project project) {
      return new Pushdown(new Rel.Project(input, project.first(), project.values()), rest);
    } else if (node instanceof Rel.Sort sort) {
      return new Pushdown(new Rel.Sort(input, sort.order()), rest);
    }
    excused.addAll(moved);
    return new Pushdown(
        node instanceof Rel.Group group
            ? new Rel.Group(input, group.keys(), group.aggregates())
            : new Rel.Window(input, ((Rel.Window) node).windowing()),
        rest);
  }

  private static boolean mayMove(Expr condition, Rel node) {
    if (node instanceof Rel.Project project) {
      return condition
          .positions()
          .noneMatch(read -> project.defines().anyMatch(own -> own == read));
    } else if (node instanceof Rel.Group group) {
      return !group.keys().isEmpty() && testsOnly(condition, group.keys());
    } else if (node instanceof Rel.Window window) {
      return testsOnly(condition, Lists.transform(window.windowing().partition(), SortKey::expr));
    } else if (node instanceof Rel.SetOperation operation) {
      boolean isPlain = operation.operator() == SetOperator.UNION && operation.all();
      return (isPlain || testsOnly(condition, operation.columns()))
          && operation.expressions().noneMatch(Columns::isFresh);
    }
    return node instanceof Rel.Sort;
  }

  /**
   * Returns whether a condition just compares some of the keys, and so holds of all the rows that
   * share them or of none.
   */
  private static boolean testsOnly(Expr condition, List<? extends Expr> keys) {
    return (condition instanceof Expr.Comparison
            || (condition instanceof Expr.Call call && call.operator() == Operator.IN))
        && condition.operands().stream()
            .allMatch(
                each -> each.isInvariant() || (each instanceof Expr.Column && keys.contains(each)));
  }

  private static Rel.SetOperation.Branch filtered(
      Rel.SetOperation.Branch branch, List<Expr.Column> columns, List<Expr> conditions) {
    Function<Expr, @Nullable Expr> own =
        part ->
            part instanceof Expr.Column && columns.contains(part)
                ? branch.values().get(columns.indexOf(part))
                : null;
    return new Rel.SetOperation.Branch(
        branch.rows().where(conditions.stream().map(each -> each.replacing(own)).toList()),
        branch.values());
  }
}
