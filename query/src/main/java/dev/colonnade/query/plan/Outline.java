package dev.colonnade.query.plan;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SelectClauses;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The main parts of a SELECT that joins tables and the elements of collections, groups them at most
 * once. If it does, it has subqueries only in WHERE and ON.
 *
 * @param rows those of FROM and WHERE
 * @param group that of GROUP BY, of a total or of DISTINCT
 */
record Outline(Rel rows, Rel.@Nullable Group group, SortOrder order) {
  private static final Set<JoinKind> WRITTEN = Set.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.FULL);

  /** Returns the outline of a SELECT, if it is such a one. Its ranks and limits are left aside. */
  static Optional<Outline> of(BoundSelect query) {
    SelectClauses top = SelectClauses.of(query.tree());
    return joinsTables(query.select())
            && (top.group() == null || !showsSubquery(query.select()))
            && ownParts(top.rows())
                .noneMatch(
                    each ->
                        each instanceof Rel.Unary
                            && !(each instanceof Rel.Filter || each instanceof Rel.Project))
        ? Optional.of(new Outline(top.rows(), top.group(), top.order()))
        : Optional.empty();
  }

  private static boolean joinsTables(Select select) {
    From source = select.source();
    return source != null
        && select.with().isEmpty()
        && source
            .parts()
            .noneMatch(each -> each instanceof From.Derived || each instanceof From.Compound);
  }

  private static boolean showsSubquery(Select select) {
    return Stream.of(
            select.selectors().stream().map(Select.Selector::value),
            select.groupBy().stream(),
            select.having().stream(),
            select.orderBy().stream().map(Select.Ordering::value),
            select.limits().around().stream())
        .flatMap(clause -> clause.flatMap(Expression::parts))
        .anyMatch(Expression.Subquery.class::isInstance);
  }

  /** Returns the nodes that are not those of a subquery. */
  private static Stream<Rel> ownParts(Rel node) {
    List<Rel> inputs =
        node instanceof Rel.Join join && !WRITTEN.contains(join.kind())
            ? List.of(join.left())
            : node.inputs();
    return Stream.concat(Stream.of(node), inputs.stream().flatMap(Outline::ownParts));
  }

  /** Returns the tables of its own FROM. */
  List<FromItem> tables() {
    return ownParts(rows).filter(Rel.Scan.class::isInstance).flatMap(Rel::items).toList();
  }

  /** Returns the keys of its groups, if it has any. */
  List<Expr> groupKeys() {
    return group == null ? List.of() : group.keys();
  }
}
