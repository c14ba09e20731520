package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Windowing;
import dev.colonnade.query.physical.AroundNode;
import dev.colonnade.query.physical.CopiesNode;
import dev.colonnade.query.physical.GroupNode;
import dev.colonnade.query.physical.LimitNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ProjectNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.RowLimitNode;
import dev.colonnade.query.physical.SortNode;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.physical.TallyNode;
import dev.colonnade.query.physical.UnionNode;
import dev.colonnade.query.physical.UnnestNode;
import dev.colonnade.query.physical.WindowNode;
import dev.colonnade.query.plan.Planned.Size;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans a tree from the top. Each operator tells its input what it {@linkplain Need needs}, and
 * sorts or gathers the rows itself only if they do not come so.
 */
record TreePlanner(Planning planning) {
  Planned plan(Rel tree, Need need) {
    return new JoinPlanner(this, tree, need).plan();
  }

  /** Plans a node that is no table, and no filter or join that could change places with others. */
  Planned planOperator(Rel node, Need need) {
    Need ofInput = need.reading(node.expressions());
    if (node instanceof Rel.Project project) {
      List<Expr> read =
          IntStream.range(0, project.values().size())
              .filter(i -> need.columns().contains(project.column(i)))
              .mapToObj(project.values()::get)
              .toList();
      Planned input = plan(project.input(), need.reading(read.stream()));
      return read.isEmpty()
          ? input
          : input.under(new ProjectNode(input.node(), project.first(), project.values()));
    } else if (node instanceof Rel.Group group) {
      return group(group, need);
    } else if (node instanceof Rel.Sort sort) {
      return sort(sort, need);
    } else if (node instanceof Rel.Window window) {
      return window(window, ofInput);
    } else if (node instanceof Rel.Rank rank) {
      return new BareRanks(this, rank, need).plan();
    } else if (node instanceof Rel.Limit limit) {
      return limit(limit, ofInput.unordered());
    } else if (node instanceof Rel.Around around) {
      return around(around, ofInput.unordered());
    } else if (node instanceof Rel.SetOperation operation) {
      return setOperation(operation, need);
    } else if (node instanceof Rel.Unnest unnest) {
      return Planned.of(new UnnestNode(unnest.collection(), unnest.columns()), null, Size.FEW);
    }
    return Planned.of(UnnestNode.ONE, List.of(), Size.FEW).meeting(true, true);
  }

  /** Notes that rows are sorted or gathered, which is served only if they are few. */
  private void rearrange(Planned input, String reason) {
    if (!input.isFew()) {
      planning.refuse(requireNonNullElseGet(input.shortfall(), () -> new Obstacle(reason, null)));
    }
  }

  /** What is computed for each row only when it is asked for can wait until after the sort. */
  private Planned sort(Rel.Sort sort, Need need) {
    Set<Expr.Column> keys = Columns.in(sort.expressions());
    Predicate<BitSet> isUnread =
        added -> keys.stream().noneMatch(each -> added.get(each.position()));
    if (sort.input() instanceof Rel.Join join
        && join.kind().isOneToOne()
        && isUnread.test(JoinGraph.addedBy(join))) {
      return plan(
          new Rel.Join(
              join.kind(),
              new Rel.Sort(join.left(), sort.order()),
              join.right(),
              join.conditions(),
              join.mark()),
          need);
    }
    return sorted(sort.input(), sort.order(), need).meeting(false, false);
  }

  private Planned sorted(Rel rows, SortOrder order, Need need) {
    Need ofInput = need.inOrder(order);
    Planned input = plan(rows, ofInput);
    if (input.isSorted() || order.isNone()) {
      return input;
    }
    rearrange(input, "its results must be sorted");
    List<SortKey> tiebreak =
        input.comesInOrder() || input.order() == null ? List.of() : input.order();
    return Planned.of(
        new SortNode(
            input.node(), order.keys(), tiebreak, ofInput.codec(rows.defined(), input.order())),
        input.order() == null
            ? null
            : ImmutableList.copyOf(Iterables.concat(order.keys(), input.order())),
        input.size());
  }

  private Planned group(Rel.Group group, Need need) {
    boolean isOne = group.keys().isEmpty();
    Need ofInput = (isOne ? need.unordered() : need).groupedBy(group).reading(group.expressions());
    Planned input = plan(group.input(), ofInput);
    List<SortKey> keys = SortKey.ascending(group.keys());
    boolean gathers = !isOne && !input.isGrouped();
    // A read by token has a stored order too, which a sort further up puts back.
    boolean keepsOrder =
        input.order() != null && input.grouping() >= 0 && (!gathers || !need.order().isNone());
    List<SortKey> order =
        isOne
            ? List.of()
            : keepsOrder
                ? requireNonNull(input.order()).subList(0, input.grouping())
                : gathers ? keys : null;
    BitSet own = group.input().defined();
    Set<Expr.Column> kept =
        new LinkedHashSet<>(
            Sets.filter(
                need.reading(group.keys().stream()).columns(), each -> own.get(each.position())));
    kept.addAll(Columns.in(Stream.ofNullable(order).flatMap(List::stream).map(SortKey::expr)));
    Grouping grouping = new Grouping(keys, group.aggregates(), List.copyOf(kept));
    if (isOne) {
      PlanNode node =
          input.node() instanceof ReadNode read && TallyNode.suits(read, group.aggregates())
              ? new TallyNode(read, grouping)
              : new GroupNode(input.node(), grouping, /* gathers= */ false);
      return Planned.of(node, order, Size.FEW).meeting(true, true);
    } else if (gathers) {
      rearrange(input, "the records of its groups must be gathered");
    }
    return new Planned(
            new GroupNode(input.node(), grouping, gathers),
            order,
            !keepsOrder || (input.comesInOrder() && !gathers),
            input.isSorted() && !gathers,
            -1,
            false,
            input.size(),
            input.shortfall())
        .summedUp();
  }

  /**
   * One sort serves the window and the order above it, if that is its start or its continuation.
   */
  private Planned window(Rel.Window window, Need need) {
    Windowing windowing = window.windowing();
    List<Expr> partition = Lists.transform(windowing.partition(), SortKey::expr);
    List<SortKey> wanted = need.order().within();
    List<SortKey> leading =
        wanted.stream().takeWhile(key -> partition.contains(key.expr())).toList();
    List<SortKey> rest = wanted.subList(leading.size(), wanted.size());
    Set<Expr> settled = new HashSet<>(Lists.transform(leading, SortKey::expr));
    window
        .input()
        .items()
        .forEach(item -> settled.addAll(Where.of(window.input(), item).constants()));
    List<SortKey> longer = rest.size() > windowing.order().size() ? rest : windowing.order();
    BitSet own = window.input().defined();
    boolean servesBoth =
        need.order().partition().isEmpty()
            && (rest.isEmpty() || settled.containsAll(partition))
            && Collections.indexOfSubList(longer, rest) == 0
            && Collections.indexOfSubList(longer, windowing.order()) == 0
            && rest.stream().allMatch(key -> Columns.areAmong(key.expr(), own));
    SortOrder order =
        servesBoth
            ? new SortOrder(leading, windowing.partition(), longer)
            : new SortOrder(List.of(), windowing.partition(), windowing.order());
    boolean isLimited = need.cuts().contains(Need.Cut.LIMIT) && servesBoth;
    Planned input =
        sorted(
            window.input(),
            order,
            isLimited ? need.unordered().cutBy(Need.Cut.LIMIT) : need.unordered());
    return input
        .under(new WindowNode(input.node(), windowing, need.codec(own, input.order())))
        .meeting(servesBoth && need.order().ofPartitions().isEmpty(), false)
        .summedUp();
  }

  private Planned limit(Rel.Limit limit, Need need) {
    if (limit.partition() != null) {
      Planned input = plan(limit.input(), need.cutBy(Need.Cut.PER_ROW));
      return input
          .under(
              new RowLimitNode(
                  input.node(), limit.partition(), requireNonNull(limit.count()), limit.ties()))
          .meeting(false, false)
          .summedUp();
    }
    Need ofInput = limit.count() == null ? need : need.cutBy(Need.Cut.LIMIT);
    Planned input =
        plan(limit.input(), limit.offset() == null ? ofInput : ofInput.cutBy(Need.Cut.OFFSET));
    return input
        .under(
            new LimitNode(input.node(), limit.offset(), limit.count(), limit.ties()),
            input.order(),
            limit.count() == null ? input.size() : Size.FEW)
        .meeting(false, false);
  }

  private Planned around(Rel.Around around, Need need) {
    Planned input = plan(around.input(), need.cutBy(Need.Cut.LIMIT).cutBy(Need.Cut.EACH_SIDE));
    TableSlice middle =
        input
            .node()
            .readUnder(ProjectNode.class::isInstance)
            .filter(
                read ->
                    read.slice().isOneRange()
                        && around
                            .expressions()
                            .flatMapToInt(Expr::positions)
                            .allMatch(read.item()::holds))
            .map(
                read ->
                    new Where(
                        read.item(),
                        ImmutableList.copyOf(
                            Iterables.concat(
                                read.slice().where().conditions(), around.conditions()))))
            .filter(Where::identifiesOne)
            .map(both -> new TableSlice(both, both.item().family(), /* filters= */ true))
            .orElse(null);
    return input
        .under(
            new AroundNode(input.node(), around.count(), around.conditions(), middle),
            input.order(),
            Size.FEW)
        .meeting(false, false);
  }

  /** All but UNION ALL group the rows of the operands, and count how many of each the first has. */
  private Planned setOperation(Rel.SetOperation operation, Need need) {
    boolean isUnion = operation.operator() == SetOperator.UNION;
    boolean groups = !isUnion || !operation.all();
    List<Expr.Column> columns = operation.columns();
    List<Planned> inputs = new ArrayList<>();
    for (Rel.SetOperation.Branch branch : operation.branches()) {
      Stream<Expr> read =
          IntStream.range(0, columns.size())
              .filter(i -> groups || need.columns().contains(columns.get(i)))
              .mapToObj(branch.values()::get);
      inputs.add(plan(branch.rows(), need.unordered().withColumns(Columns.in(read))));
    }
    int marker = planning.newPositions(3);
    List<PlanNode> nodes = new ArrayList<>(Lists.transform(inputs, Planned::node));
    PlanNode node =
        new UnionNode(
            nodes,
            columns.get(0).position(),
            operation.branches().stream().map(Rel.SetOperation.Branch::values).toList(),
            marker,
            Ascii.toLowerCase(operation.operator().name()) + (operation.all() ? " all" : ""));
    Planned union =
        Planned.of(node, null, inputs.stream().allMatch(Planned::isFew) ? Size.FEW : Size.ANY);
    if (!groups) {
      return union;
    }
    rearrange(union, operation.operator() + " must gather equal records");
    List<SortKey> keys = SortKey.ascending(List.copyOf(columns));
    List<Aggregate> counts =
        List.of(
            new Aggregate(
                Aggregate.Function.COUNT,
                new Expr.Column(marker, Types.BOOLEAN),
                false,
                marker + 1),
            new Aggregate(Aggregate.Function.COUNT, null, false, marker + 2));
    node =
        new GroupNode(
            node, new Grouping(keys, isUnion ? List.of() : counts, columns), /* gathers= */ true);
    return Planned.of(
        isUnion
            ? node
            : new CopiesNode(node, operation.operator(), operation.all(), marker + 1, marker + 2),
        operation.all() ? null : keys,
        union.size());
  }
}
