package dev.colonnade.internal.algebra;

import dev.colonnade.internal.expression.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The top of a tree, as the clauses of a SELECT. Its ranks and limits are left aside.
 *
 * @param rows those of FROM and WHERE
 * @param group that of GROUP BY, of a total or of DISTINCT; or null
 * @param order that of ORDER BY, or the one in which WITH TIES compares
 */
public record SelectClauses(
    Rel rows, Rel.@Nullable Group group, List<Expr> having, SortOrder order) {
  /** Takes any tree apart. Whatever is none of these clauses stays in {@link #rows}. */
  public static SelectClauses of(Rel tree) {
    Rel rest = tree;
    while (rest instanceof Rel.Limit || rest instanceof Rel.Around || rest instanceof Rel.Rank) {
      rest = ((Rel.Unary) rest).input();
    }
    SortOrder order = SortOrder.NONE;
    if (rest instanceof Rel.Sort sort) {
      order = sort.order();
      rest = sort.input();
    }
    List<Expr> having = List.of();
    if (rest instanceof Rel.Filter filter && filter.input() instanceof Rel.Group) {
      having = filter.conditions();
      rest = filter.input();
    }
    return rest instanceof Rel.Group group
        ? new SelectClauses(group.input(), group, having, order)
        : new SelectClauses(rest, null, having, order);
  }
}
