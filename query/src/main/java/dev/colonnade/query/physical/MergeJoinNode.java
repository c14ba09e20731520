package dev.colonnade.query.physical;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Sort;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the slice that each left row names, and merges those, so that the first few of them all
 * cost little more than one record of each.
 *
 * @param order that of the joined rows, in which each slice is read
 * @param shared how many of its leading keys lead the order of a slice too
 */
public record MergeJoinNode(
    Joining joining, PlanNode left, PlanNode right, List<SortKey> order, int shared, RowCodec codec)
    implements PlanNode {
  /**
   * Each slice that is open holds some of its records. Past these limits they are sorted instead.
   */
  private static final int MOST_SLICES = 20_000;

  private static final int MOST_SLICES_READ_FAR = 64;
  private static final int FAR = 100_000;

  private record Keyed(Fields row, List<@Nullable Object> keys) {}

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Iterator<Fields> rows = left.open(run, scope, Want.ALL);
    List<Fields> first =
        Lists.newArrayList(
            Iterators.limit(rows, want.total() > FAR ? MOST_SLICES_READ_FAR : MOST_SLICES));
    if (rows.hasNext()) {
      Iterator<Fields> joined =
          joining.over(
              Iterators.concat(first.iterator(), rows),
              inner -> right.open(run, inner, Want.ALL),
              scope);
      return want.skipIn(
          new Sort(
              joined,
              order,
              codec,
              want.promise() == Want.Promise.AT_MOST ? want.total() : Long.MAX_VALUE,
              scope));
    }
    long each = want.total() > FAR ? Long.MAX_VALUE : want.total() / Math.max(1, first.size()) + 1;
    Want ofSlice = new Want(0, each, Want.Promise.NONE, want.resumingBy(shared).after(), null);
    List<Iterator<Keyed>> slices = new ArrayList<>();
    for (Fields row : first) {
      Iterator<Fields> joined =
          joining.over(
              Iterators.singletonIterator(row), inner -> right.open(run, inner, ofSlice), scope);
      slices.add(
          Iterators.transform(
              joined, both -> new Keyed(both, SortKey.valuesOf(order, both, scope))));
    }
    return want.skipIn(
        Iterators.transform(
            Iterators.mergeSorted(slices, (a, b) -> SortKey.compare(order, a.keys(), b.keys())),
            Keyed::row));
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(left, right);
  }

  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void explain(Explanation out) {
    left.explain(out);
    out.line("join", "merges the matches of them all, in the order of");
    out.nested(right);
  }
}
