package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.HashNode;
import dev.colonnade.query.physical.JoinNode;
import dev.colonnade.query.physical.MemoNode;
import dev.colonnade.query.physical.MergeJoinNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ReadNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the units of a graph in one order, and tests each condition as soon as it can be. It serves
 * for one attempt.
 */
final class JoinSequence {
  private final Planning planning;
  private final Leaves leaves;
  private final RightSides rightSides;
  private final List<JoinGraph.Unit> units;
  private final Shared shared;
  private final Need need;
  private final List<Expr> pending;
  private final List<Set<Expr.Column>> laterReads = new ArrayList<>();
  private BitSet known = new BitSet();

  /**
   * What all the orders of one graph share. The plan of a subquery is the same wherever it comes.
   */
  record Shared(
      Dependencies sources,
      IdentityHashMap<JoinGraph.Unit, Planning.Trial<RightSide>> subqueries) {}

  JoinSequence(TreePlanner operators, JoinGraph graph, Shared shared, Need need) {
    this.planning = operators.planning();
    this.leaves = new Leaves(operators);
    this.rightSides = new RightSides(operators);
    this.units = graph.units();
    this.shared = shared;
    this.need = need;
    this.pending = new ArrayList<>(graph.conditions());
  }

  /** If it {@code mayGiveUp}, it ends at the first obstacle, and its plan is then of no use. */
  Planned plan(List<Integer> order, boolean mayGiveUp) {
    order.stream().skip(1).forEach(i -> laterReads.add(units.get(i).reads()));
    JoinGraph.Unit first = units.get(order.get(0));
    known = first.added();
    List<Expr> own = takeReady(known);
    Need all = stillNeeded();
    boolean arranges = canArrange(first, all);
    Planned rows =
        leaves.plan(
            first.rows(),
            own,
            shared.sources(),
            arranges ? all : all.unordered(),
            Leaves.Times.UNKNOWN);
    rows = arranges ? rows : rows.meeting(false, false);
    for (int next : order.subList(1, order.size())) {
      if (mayGiveUp && planning.obstacle() != null) {
        break;
      }
      rows = join(rows, units.get(next));
    }
    return rows;
  }

  /** Returns the conditions that can be tested of rows with these positions, and forgets them. */
  private List<Expr> takeReady(BitSet positions) {
    List<Expr> ready = pending.stream().filter(each -> Columns.areAmong(each, positions)).toList();
    pending.removeIf(each -> Columns.areAmong(each, positions));
    return ready;
  }

  private Need stillNeeded() {
    return need.reading(Stream.concat(pending.stream(), laterReads.stream().flatMap(Set::stream)));
  }

  /**
   * Only a table knows what to make of keys that read other units: they may follow from its own.
   */
  private static boolean canArrange(JoinGraph.Unit first, Need need) {
    List<SortKey> row =
        need.cuts().contains(Need.Cut.PER_ROW) ? need.order().partition() : List.of();
    Stream<Expr> mustBeOwn =
        first.rows() instanceof Rel.Scan
            ? row.stream().map(SortKey::expr)
            : Stream.concat(
                need.order().keys().stream().map(SortKey::expr),
                Stream.ofNullable(need.group()).flatMap(group -> group.keys().stream()));
    return mustBeOwn.allMatch(each -> Columns.areAmong(each, first.added()));
  }

  private Planned join(Planned left, JoinGraph.Unit unit) {
    BitSet before = known;
    Need ofLeft = stillNeeded();
    known = (BitSet) before.clone();
    known.or(unit.added());
    laterReads.remove(0);
    List<Expr> conditions = unit.isLeaf() ? takeReady(known) : List.of();
    Planned merged = unit.isLeaf() ? merged(left, unit, conditions, before) : null;
    if (merged != null) {
      return merged;
    }
    RightSide right = rightSideOf(unit, conditions, before, left);
    JoinKind kind = unit.kind();
    if (left.size() == Planned.Size.ANY
        && (right.isFiltered() || kind == JoinKind.SEMI || kind == JoinKind.ANTI)) {
      planning.refuse(
          new Obstacle(
              right.isFiltered()
                  ? "no slice can test what a JOIN looks up"
                  : "no slice can test what a subquery finds",
              Optional.ofNullable(left.shortfall()).map(Obstacle::request).orElse(null)));
    }
    JoinNode.Merging merge = merging(left, right, before, ofLeft);
    List<SortKey> ofRight =
        right.findsOne()
            ? List.of()
            : right.planned().comesInOrder() ? right.planned().order() : null;
    List<SortKey> order =
        merge != null || left.order() == null || ofRight == null
            ? null
            : ImmutableList.copyOf(Iterables.concat(left.order(), withColumns(ofRight, before)));
    PlanNode node =
        new JoinNode(
            right.joining(),
            left.node(),
            right.planned().node(),
            order == null ? 0 : requireNonNull(left.order()).size(),
            right.findsOne(),
            merge);
    Planned joined =
        left.under(
            node,
            order,
            right.findsOne() || right.planned().isFew() ? left.size() : Planned.Size.ANY);
    return leaves.filtered(joined, takeReady(known));
  }

  private RightSide rightSideOf(
      JoinGraph.Unit unit, List<Expr> conditions, BitSet before, Planned left) {
    if (unit.isLeaf()
        && unit.rows() instanceof Rel.Unnest
        && left.size() == Planned.Size.ANY
        && !planning.excused.containsAll(conditions)) {
      planning.refuse(new Obstacle("no slice can test the elements of a collection", null));
    }
    if (unit.isLeaf() || unit.kind() == JoinKind.LEFT) {
      Leaves.Times times =
          (left.isFew() && need.varying() == null)
              ? Leaves.Times.FEW
              : (planning.options.filters() && left.startsWithScan())
                  ? Leaves.Times.ALL
                  : Leaves.Times.UNKNOWN;
      return rightSides.of(unit, conditions, before, stillNeeded(), times);
    }
    return planning.take(
        shared
            .subqueries()
            .computeIfAbsent(
                unit,
                unused -> {
                  BitSet read = new BitSet();
                  unit.reads().forEach(column -> read.set(column.position()));
                  return planning.attempt(
                      () -> rightSides.of(unit, List.of(), read, need, Leaves.Times.UNKNOWN));
                }));
  }

  private static List<SortKey> withColumns(List<SortKey> keys, BitSet left) {
    return keys.stream().map(key -> key.of(RightSides.withColumns(key.expr(), left))).toList();
  }

  /**
   * If the right side is a hash table, and nothing relies on the order of the left rows, a large
   * join can be a merge.
   */
  private JoinNode.@Nullable Merging merging(
      Planned left, RightSide right, BitSet before, Need ofLeft) {
    PlanNode probed = right.planned().node();
    while (probed instanceof FilterNode || probed instanceof MemoNode) {
      probed = probed.inputs().get(0);
    }
    boolean isRelied =
        (!need.order().isNone() && left.isSorted())
            || (need.hasGroups() && left.isGrouped())
            || need.cuts().contains(Need.Cut.EACH_SIDE);
    if (!(probed instanceof HashNode table)
        || table.equalities().isEmpty()
        || isRelied
        || need.varying() != null
        || right.joining().kind().isOneToOne()) {
      return null;
    }
    return new JoinNode.Merging(
        table,
        Equality.keyOf(table.equalities(), key -> RightSides.withColumns(key.other(), before)),
        ofLeft.codec(before, null));
  }

  /**
   * Returns a plan that merges the slices which the left rows name, if that gives the order that
   * they lack.
   */
  private @Nullable Planned merged(
      Planned left, JoinGraph.Unit unit, List<Expr> conditions, BitSet before) {
    SortOrder wanted = need.order();
    if (!(unit.rows() instanceof Rel.Scan scan)
        || wanted.isNone()
        || left.isSorted()
        || need.group() != null
        || !wanted.partition().isEmpty()
        || planning.obstacle() != null
        || !wanted.keys().stream().allMatch(key -> Columns.areAmong(key.expr(), unit.added()))) {
      return null;
    }
    List<Expr> on = conditions.stream().map(each -> RightSides.withOuters(each, before)).toList();
    Need ofJoined = stillNeeded();
    Planning.Trial<Planned> trial =
        planning.attempt(
            () ->
                Candidate.choose(
                    new Request(
                        new Where(scan.item(), on),
                        Dependencies.of(scan),
                        ofJoined.forEach(before).inOrder(wanted)),
                    planning));
    Planned right = trial.planned();
    if (trial.obstacle() != null
        || !(right.node() instanceof ReadNode read)
        || read.slice().scansRows()
        || read.slice().listsRecords()) {
      Optional.ofNullable(trial.obstacle())
          .filter(unused -> !planning.options.filters() && !right.isFew())
          .ifPresent(planning::refuse);
      return null;
    } else if (!right.isSorted()) {
      if (!planning.options.filters()) {
        Optional.ofNullable(right.shortfall()).ifPresent(planning::refuse);
      }
      return null;
    }
    List<SortKey> own = requireNonNull(right.order());
    List<SortKey> order = new ArrayList<>(SortKey.asStored(wanted.keys()));
    Stream.concat(own.stream(), Stream.ofNullable(left.order()).flatMap(List::stream))
        .filter(key -> !order.contains(key))
        .forEachOrdered(order::add);
    int shared =
        (int)
            IntStream.range(0, Math.min(own.size(), order.size()))
                .takeWhile(i -> own.get(i).equals(order.get(i)))
                .count();
    PlanNode node =
        new MergeJoinNode(
            new Joining(JoinKind.INNER, before, unit.added(), null),
            left.node(),
            read,
            order,
            shared,
            ofJoined.codec(known, order));
    return Planned.of(node, left.order() == null ? null : order, Planned.Size.ANY)
        .meeting(true, false);
  }
}
