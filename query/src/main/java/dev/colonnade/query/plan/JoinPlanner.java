package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.query.physical.LetNode;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans the filters and joins at the top of a tree. The first unit gives the rows their order, and
 * each other is read for each row so far, whose values it has as {@link Expr.Outer}s.
 */
final class JoinPlanner {
  private final TreePlanner operators;
  private final Planning planning;
  private final Rel tree;
  private final Need need;
  private final JoinSequence.Shared shared;

  JoinPlanner(TreePlanner operators, Rel tree, Need need) {
    this.operators = operators;
    this.planning = operators.planning();
    this.tree = tree;
    this.need = need;
    this.shared = new JoinSequence.Shared(Dependencies.of(tree), new IdentityHashMap<>());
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
      return new JoinSequence(operators, whole, shared, wanted)
          .plan(List.of(0), /* mayGiveUp= */ false);
    }
    JoinGraph plain = whole.withSemiJoins(wanted.columns()).withConsequences();
    JoinGraph driven = plain.withInAsJoin(value -> namesRows(value, whole));
    boolean filters = planning.options.filters();
    Planning.Trial<Planned> first = null;
    Planning.Trial<Planned> scanning = null;
    for (JoinGraph graph : Stream.of(driven, plain).distinct().toList()) {
      for (Iterator<List<Integer>> orders =
              new JoinOrder(graph, planning.options.tables()).likelyServed(filters).iterator();
          orders.hasNext() && ((first == null && !filters) || planning.mayTryAnother()); ) {
        Planning.Trial<Planned> trial =
            attempt(graph, orders.next(), wanted, /* mayGiveUp= */ first != null || filters);
        boolean isServed = trial.obstacle() == null && meets(trial.planned(), wanted);
        if (isServed && !trial.planned().startsWithScan()) {
          return planning.take(trial);
        }
        first = requireNonNullElse(first, trial);
        scanning = (scanning == null && isServed) ? trial : scanning;
      }
    }
    // A scan that is served stops at a limit, and with no order above it gives the results theirs.
    boolean keepsScan =
        scanning != null
            && (wanted.cuts().contains(Need.Cut.LIMIT)
                || (wanted.order().isNone() && wanted.group() == null));
    if (scanning != null && (keepsScan || !filters)) {
      return planning.take(scanning);
    }
    return planning.take(
        filters
            ? attempt(
                driven,
                new JoinOrder(driven, planning.options.tables()).cheapest(),
                wanted,
                /* mayGiveUp= */ false)
            : requireNonNull(first));
  }

  private Planning.Trial<Planned> attempt(
      JoinGraph graph, List<Integer> order, Need wanted, boolean mayGiveUp) {
    return planning.attempt(
        () -> new JoinSequence(operators, graph, shared, wanted).plan(order, mayGiveUp));
  }

  private static boolean meets(Planned planned, Need need) {
    return planned.isFew()
        || ((need.order().isNone() || planned.isSorted())
            && (!need.hasGroups() || planned.isGrouped()));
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
        new RightSides(operators).of(unit, List.of(), new BitSet(), wanted, Leaves.Times.FEW);
    Need ofBody =
        wanted.varies(new Rel.Join(unit.kind(), new Rel.One(), unit.rows(), unit.on(), unit.mark()))
            ? wanted.withVarying(unit.added())
            : wanted;
    Planned body =
        plan(graph.without(unit, each -> RightSides.withOuters(each, unit.added())), ofBody);
    return body.under(new LetNode(body.node(), subquery.joining(), subquery.planned().node()));
  }
}
