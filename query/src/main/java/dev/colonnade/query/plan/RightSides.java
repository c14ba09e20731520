package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.KeyedJoin;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.FullJoinNode;
import dev.colonnade.query.physical.HashNode;
import dev.colonnade.query.physical.LookupNode;
import dev.colonnade.query.physical.MemoNode;
import dev.colonnade.query.physical.PlanNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the right sides of joins. */
record RightSides(TreePlanner operators) {
  /**
   * Returns an expression as the right side has it, for which the values at these positions are
   * given.
   */
  static Expr withOuters(Expr expr, BitSet left) {
    return expr.replacing(
        part ->
            part instanceof Expr.Column column && left.get(column.position())
                ? new Expr.Outer(column)
                : null);
  }

  /** Returns the same as the left side has it. */
  static Expr withColumns(Expr expr, BitSet left) {
    return expr.replacing(
        part ->
            part instanceof Expr.Outer outer && left.get(outer.column().position())
                ? outer.column()
                : null);
  }

  /**
   * Plans a unit that comes after others.
   *
   * @param conditions those of an inner join
   * @param left the positions of a left row
   * @param need that of the joined rows
   */
  RightSide of(
      JoinGraph.Unit written, List<Expr> conditions, BitSet left, Need need, Leaves.Times times) {
    JoinGraph.Unit unit = written.map(each -> withOuters(each, left));
    List<Expr> on =
        Stream.concat(unit.on().stream(), conditions.stream().map(each -> withOuters(each, left)))
            .toList();
    Joining joining = new Joining(unit.kind(), left, unit.added(), unit.mark());
    Need each = need.forEach(left);
    Rel rows = unit.rows();
    if (unit.kind() == JoinKind.INNER || unit.kind() == JoinKind.LEFT) {
      JoinGraph graph = JoinGraph.of(rows.where(on));
      Rel only = graph.units().size() == 1 ? graph.units().get(0).rows() : null;
      KeyedJoin keyed =
          only instanceof Rel.Scan scan
              ? KeyedJoin.of(scan.item(), graph.conditions(), unit.kind() == JoinKind.LEFT)
                  .orElse(null)
              : null;
      if (keyed != null) {
        return lookup(joining, keyed, graph, each, times);
      }
      Planned planned =
          only == null
              ? operators.plan(rows.where(on), each)
              : new Leaves(operators)
                  .plan(only, graph.conditions(), Dependencies.of(only), each, times);
      return new RightSide(joining, planned, /* findsOne= */ false, /* isFiltered= */ false);
    }
    Expr test = unit.mark() == null ? null : unit.mark().test();
    Need ofSubquery =
        each.withColumns(Set.of())
            .reading(
                test != null
                    ? Stream.of(test)
                    : rows instanceof Rel.Project value && unit.kind() == JoinKind.SINGLE
                        ? Stream.of(value.column(0))
                        : Stream.of());
    return new RightSide(
        joining,
        test != null
            ? in(rows, test, ofSubquery)
            : subquery(rows.where(on), unit.kind(), ofSubquery),
        /* findsOne= */ true,
        /* isFiltered= */ false);
  }

  private RightSide lookup(
      Joining joining, KeyedJoin keyed, JoinGraph graph, Need need, Leaves.Times times) {
    Lookup lookup = keyed.lookup();
    PlanNode node =
        FilterNode.of(
            new LookupNode(
                new Lookup(
                    lookup.table(),
                    lookup.fields(),
                    lookup.identity(),
                    lookup.condition(),
                    lookup.offset(),
                    /* outer= */ false),
                lookup.outer()),
            keyed.filters());
    PlanNode adaptive =
        times == Leaves.Times.FEW
            ? node
            : new Leaves(operators)
                .adaptive(node, (Rel.Scan) graph.units().get(0).rows(), graph.conditions(), need);
    return new RightSide(
        joining,
        Planned.of(adaptive, List.of(), Planned.Size.FEW),
        /* findsOne= */ true,
        !operators.planning().excused.containsAll(keyed.filters()));
  }

  /**
   * One hash table settles an IN for all the left rows, if the subquery is the same for them all.
   */
  private Planned in(Rel rows, Expr test, Need need) {
    Leaves leaves = new Leaves(operators);
    Optional<Equality> key =
        need.varies(rows)
            ? Optional.empty()
            : Equality.of(
                test, each -> !need.varies(each) && !each.isInvariant(), Expr::isInvariant);
    if (key.isEmpty()) {
      return operators.plan(rows, need);
    }
    Planned all = operators.plan(rows, Need.of(need.columns()));
    leaves.checkMayHold(all);
    return Planned.of(
        leaves.hash(
            all, List.of(key.get()), need.codec(rows.defined(), null), /* settlesIn= */ true),
        null,
        Planned.Size.FEW);
  }

  /**
   * Its first row or two say all that is asked. They are remembered, unless finding them again is
   * as quick.
   */
  private Planned subquery(Rel rows, JoinKind kind, Need need) {
    List<Expr> values =
        rows.parts()
            .flatMap(Rel::expressions)
            .flatMap(Expr::parts)
            .filter(each -> each instanceof Expr.Outer && need.varies(each))
            .distinct()
            .toList();
    Planned planned = operators.plan(rows, values.isEmpty() ? Need.of(need.columns()) : need);
    boolean isQuick =
        planned.node() instanceof HashNode
            || rows.parts().flatMap(Rel::expressions).anyMatch(Columns::isFresh);
    return isQuick
        ? planned
        : planned.under(
            new MemoNode(
                planned.node(),
                values,
                kind == JoinKind.SINGLE ? 2 : 1,
                need.codec(rows.defined(), null)));
  }

  /** The right side is hashed whole, since what no left row asks for is wanted too. */
  Planned fullJoin(Rel.Join join, Need need) {
    Need ofSide = need.unordered().reading(join.expressions());
    Planned left = operators.plan(join.left(), ofSide);
    Planned right = operators.plan(join.right(), ofSide);
    BitSet ofLeft = join.left().defined();
    BitSet ofRight = join.right().defined();
    List<Equality> keys = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr each : join.conditions()) {
      Expr condition = withOuters(each, ofLeft);
      Equality.of(
              condition,
              side -> !side.isInvariant() && withColumns(side, ofLeft).equals(side),
              Expr::isInvariant)
          .ifPresentOrElse(keys::add, () -> rest.add(condition));
    }
    boolean isFew = left.isFew() && right.isFew();
    if (!isFew) {
      operators.planning().refuse(new Obstacle("a FULL JOIN must hold all of one side", null));
    }
    Expr.Column number = new Expr.Column(operators.planning().newPositions(1), Types.BIGINT);
    HashNode table =
        new Leaves(operators)
            .hash(
                right,
                keys,
                ofSide.codec(ofRight, SortKey.ascending(List.of(number))),
                /* settlesIn= */ false);
    return Planned.of(
        new FullJoinNode(
            new Joining(JoinKind.FULL, ofLeft, ofRight, null),
            left.node(),
            table,
            rest,
            number.position(),
            Equality.keyOf(keys, key -> withColumns(key.other(), ofLeft)),
            ofSide.codec(ofLeft, null)),
        null,
        isFew ? Planned.Size.FEW : Planned.Size.ANY);
  }
}
