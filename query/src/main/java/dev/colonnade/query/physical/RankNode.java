package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Rank;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.Ranking;
import java.util.Iterator;
import java.util.List;

/**
 * Counts the ranks that have no OVER, as the rows pass in order.
 *
 * @param late the conditions that are tested only afterwards, which EXPLAIN mentions
 */
public record RankNode(PlanNode input, Rank rank, RowCodec codec, List<Expr> late)
    implements PlanNode.Unary {
  /** Returns whether it has to see all the rows of a ranking before it gives the first. */
  boolean needsSize() {
    return rank.positions().containsKey(Ranking.Measure.PERCENT_RANK);
  }

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Want ofInput =
        new Want(
            0,
            want.total(),
            needsSize() ? Want.Promise.NONE : want.promise(),
            null,
            want.ofEachRow());
    return want.skipIn(rank.over(input.open(run, scope, ofInput), codec, scope));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.line(
        "rank",
        late.isEmpty()
            ? "counted as the results pass"
            : "also counts the records ahead of those with " + out.conditions(late));
  }
}
