package dev.colonnade.query.physical;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Sort;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;

/**
 * Sorts rows. Those that tie on all the keys stay in the order in which they came.
 *
 * @param tiebreak more keys, which put back the stored order of rows that did not come in it
 */
public record SortNode(PlanNode input, List<SortKey> keys, List<SortKey> tiebreak, RowCodec codec)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    boolean takesFirst =
        want.ofEachRow() == null
            && (want.promise() == Want.Promise.AT_MOST
                || (want.promise() == Want.Promise.WITH_TIES && tiebreak.isEmpty()));
    return want.skipIn(
        new Sort(
            input.open(run, scope, Want.ALL),
            tiebreak.isEmpty() ? keys : ImmutableList.copyOf(Iterables.concat(keys, tiebreak)),
            codec,
            takesFirst ? want.total() : Long.MAX_VALUE,
            scope));
  }

  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.line("sort", "by " + out.keys(keys) + ", in memory and on disk");
  }
}
