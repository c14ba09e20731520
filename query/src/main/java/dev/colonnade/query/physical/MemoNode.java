package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Memo;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a subquery once for each combination of the values that it depends on, as far as the heap
 * has room.
 *
 * @param most how many of its rows are ever taken
 */
public record MemoNode(PlanNode input, List<Expr> values, int most, RowCodec codec)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    List<@Nullable Object> given = new ArrayList<>(values.size());
    for (Expr each : values) {
      given.add(each.evaluate(Fields.NONE, scope));
    }
    return want.skipIn(
        run.keptBy(this, Memo.class, () -> new Memo(codec, most, run.workspace()))
            .get(given, () -> input.open(run, scope, Want.atMost(most))));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
  }
}
