package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the first records of each row, and has the rest of it passed unread. See {@link Rel.Limit}.
 */
public record RowLimitNode(
    PlanNode input, List<SortKey> row, Expr count, @Nullable List<SortKey> ties)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    long most = LimitNode.valueOf(count, scope);
    List<Merge> reads = new ArrayList<>(1);
    Iterator<Fields> rows =
        input.open(
            run,
            scope,
            new Want(
                0,
                want.total(),
                Want.Promise.NONE,
                null,
                new Want.OfEachRow(most, ties != null, reads::add)));
    return want.skipIn(
        new Limit(most, ties)
            .overEach(
                row, rows, last -> reads.forEach(read -> read.skipPartition(row, last)), scope));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.ranksOfResults();
    out.line(
        "limit",
        "the first "
            + out.values(List.of(count))
            + " of each row"
            + (ties == null ? "" : ", with ties"));
  }
}
