package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.query.physical.LetNode;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * Plans the filters and joins at the top of a tree. The first unit gives the rows their order, and
 * each other is read for each row so far, whose values it has as {@link Expr.Outer}s.
 */
final class JoinPlanner {
  private final TreePlanner operators;
  private final Planning planning;
  private final Rel tree;
  private final Need need;

  JoinPlanner(TreePlanner operators, Rel tree, Need need) {
    this.operators = operators;
    this.planning = operators.planning();
    this.tree = tree;
    this.need = need;
  }

  Planned plan() {
    return plan(JoinGraph.of(tree), need);
  }

  private Planned plan(JoinGraph whole, Need wanted) {
    for (JoinGraph.Unit unit : whole.units()) {
      if (unit.kind().isOneToOne() && unit.reads().isEmpty()) {
        return let(unit, whole, wanted);
      }
    }
    if (whole.units().size() == 1) {
      return new JoinSequence(operators, whole, tree, wanted).plan(List.of(0));
    }
    JoinGraph graph =
        whole
            .withSemiJoins(wanted.columns())
            .withInAsJoin(value -> namesRows(value, whole))
            .withConsequences();
    JoinOrder orders = new JoinOrder(graph, planning.options.tables());
    Function<List<Integer>, Planning.Trial> attempt =
        order ->
            planning.attempt(() -> new JoinSequence(operators, graph, tree, wanted).plan(order));
    List<Integer> starts = orders.starts();
    boolean filters = planning.options.filters();
    Planning.Trial written = null;
    Planning.Trial scanning = null;
    for (int start : starts) {
      if (start == starts.get(0)
          || (planning.mayTryAnother() && (orders.isNarrow(start) || !filters))) {
        Planning.Trial trial = attempt.apply(orders.asWrittenFrom(start));
        written = requireNonNullElse(written, trial);
        boolean isServed = trial.obstacle() == null && meets(trial.planned(), wanted);
        if (isServed && !trial.planned().startsWithScan()) {
          return planning.take(trial);
        }
        scanning = scanning == null && isServed ? trial : scanning;
      }
    }
    // With no order above it, the order of the first table is that of the results.
    boolean isCheapEnough =
        scanning != null
            && (wanted.cuts().contains(Need.Cut.LIMIT)
                || (!wanted.isArranged() && wanted.group() == null));
    return planning.take(
        filters && !isCheapEnough && planning.mayTryAnother()
            ? attempt.apply(orders.cheapest())
            : requireNonNullElse(scanning, requireNonNull(written)));
  }

  private static boolean meets(Planned planned, Need need) {
    boolean hasGroups = need.group() != null && !need.group().keys().isEmpty();
    return planned.isFew()
        || ((need.order().isNone() || planned.isSorted()) && (!hasGroups || planned.isGrouped()));
  }

  /** Returns whether a value leads the key of a table whose rows nothing else names. */
  private boolean namesRows(Expr value, JoinGraph graph) {
    return graph.units().stream()
        .filter(unit -> unit.isLeaf() && unit.rows() instanceof Rel.Scan)
        .map(unit -> ((Rel.Scan) unit.rows()).item())
        .anyMatch(
            item -> {
              Name field = item.fieldOf(value).orElse(null);
              Where where = new Where(item, graph.conditions());
              List<FamilySchema> tables = planning.options.tables().apply(item);
              return field != null
                  && !where.lists(field)
                  && tables.stream()
                      .anyMatch(
                          table ->
                              table.identityNames().indexOf(field) == where.listedPrefix(table));
            });
  }

  /** A subquery that reads nothing of these rows is run first, and is then as a parameter is. */
  private Planned let(JoinGraph.Unit unit, JoinGraph graph, Need wanted) {
    RightSide subquery =
        new RightSides(operators).of(unit, List.of(), new BitSet(), wanted, /* isForAll= */ false);
    Need ofBody =
        wanted.varies(new Rel.Join(unit.kind(), new Rel.One(), unit.rows(), unit.on(), unit.mark()))
            ? wanted.withVarying(unit.added())
            : wanted;
    Planned body =
        plan(graph.without(unit, each -> RightSides.withOuters(each, unit.added())), ofBody);
    return body.under(new LetNode(body.node(), subquery.joining(), subquery.planned().node()));
  }
}
