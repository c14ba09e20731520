package dev.colonnade.query.run;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Runs;
import dev.colonnade.internal.operator.Sort;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.query.physical.Execution;
import dev.colonnade.query.physical.LimitNode;
import dev.colonnade.query.physical.MergeJoinNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.RankNode;
import dev.colonnade.query.physical.RowLimitNode;
import dev.colonnade.query.physical.Want;
import dev.colonnade.query.physical.WindowNode;
import dev.colonnade.query.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the results of a plan in pages, each of which goes on after the values that the last ended
 * with.
 *
 * @param order keys on which no two results tie
 * @param sorting null if the results come in that order. Else they are sorted by all its keys but
 *     the last, which numbers those that tie on them.
 */
record Paging(Plan.Ready plan, List<SortKey> order, @Nullable RowCodec sorting) {
  /**
   * Where a page ended.
   *
   * @param after the values of the order in its last result
   * @param taken how many results all pages so far have held
   */
  record Bookmark(List<@Nullable Object> after, long taken) {}

  /**
   * Results that have no order of their own take that of ORDER BY, and then that of their values.
   */
  static Paging of(Plan.Ready plan) {
    if (plan.order() != null) {
      return new Paging(plan, plan.order(), null);
    }
    BoundSelect query = plan.query();
    Rel top = query.tree();
    while (top instanceof Rel.Limit || top instanceof Rel.Around || top instanceof Rel.Rank) {
      top = top.inputs().get(0);
    }
    List<Expr> values = query.outputs().stream().map(BoundSelect.Output::value).toList();
    List<SortKey> keys =
        new ArrayList<>(top instanceof Rel.Sort sort ? sort.order().keys() : List.of());
    keys.addAll(SortKey.ascending(values.stream().filter(each -> !Columns.isFresh(each)).toList()));
    RowCodec codec = RowCodec.of(Stream.concat(values.stream(), keys.stream().map(SortKey::expr)));
    keys.add(new SortKey(new Expr.Column(query.width(), Types.BIGINT), Direction.ASC));
    return new Paging(plan, keys, codec);
  }

  /** Starts to give the results of a page, of which at most {@code expected} will be taken. */
  Iterator<Fields> open(
      Execution run, Workspace scope, long expected, @Nullable Bookmark bookmark) {
    PlanNode root = plan.root();
    if (sorting != null) {
      List<SortKey> keys = order.subList(0, order.size() - 1);
      Iterator<Fields> sorted =
          new Sort(root.open(run, scope, Want.ALL), keys, sorting, Long.MAX_VALUE, scope);
      return after(bookmark, numbered(sorted, keys, scope), scope);
    } else if (bookmark == null) {
      return root.open(run, scope, new Want(0, expected, Want.Promise.AT_MOST, null, null));
    } else if (root instanceof LimitNode limit
        && limit.ties() == null
        && limit.input().readUnder(Paging::resumes).isPresent()) {
      // No operator has to see what came before, so the page starts where the last one ended.
      long left = Math.max(0, limit.countIn(scope) - bookmark.taken());
      Want rest = new Want(0, Math.min(expected, left), Want.Promise.NONE, bookmark.after(), null);
      return new Limit(left, null)
          .over(after(bookmark, limit.input().open(run, scope, rest), scope), scope);
    }
    return after(
        bookmark,
        root.open(run, scope, new Want(0, expected, Want.Promise.NONE, bookmark.after(), null)),
        scope);
  }

  private static boolean resumes(PlanNode node) {
    return (node.keepsOrder() || node instanceof MergeJoinNode)
        && !(node instanceof RankNode
            || node instanceof RowLimitNode
            || node instanceof WindowNode);
  }

  private Iterator<Fields> numbered(Iterator<Fields> rows, List<SortKey> keys, Context context) {
    Runs ties = new Runs(keys, context);
    long[] number = {0};
    return Iterators.transform(
        rows,
        row -> {
          number[0] = ties.take(row) ? number[0] + 1 : 0;
          return row.with(plan.query().width(), number[0]);
        });
  }

  private Iterator<Fields> after(
      @Nullable Bookmark bookmark, Iterator<Fields> rows, Context context) {
    return bookmark == null
        ? rows
        : Iterators.filter(
            rows,
            row ->
                SortKey.compare(order, SortKey.valuesOf(order, row, context), bookmark.after())
                    > 0);
  }

  /** Returns whether the results show all the values of their order, or what gives them. */
  boolean showsItsOrder() {
    Set<Expr> shown =
        plan.query().outputs().stream()
            .map(BoundSelect.Output::value)
            .collect(toCollection(HashSet::new));
    plan.firstRead().map(read -> read.arrangement().rowPosition()).ifPresent(shown::add);
    return order.stream()
        .limit(order.size() - (sorting == null ? 0 : 1))
        .map(SortKey::expr)
        .allMatch(shown::contains);
  }
}
