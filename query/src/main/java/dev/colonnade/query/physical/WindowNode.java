package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.WindowCall;
import dev.colonnade.internal.operator.Windowing;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;

/** Computes the calls that have one window, over rows that come in its order. */
public record WindowNode(PlanNode input, Windowing windowing, RowCodec codec)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return want.skipIn(
        windowing.over(input.open(run, scope, Want.about(want.total())), codec, scope));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.line(
        "window", out.values(windowing.calls().stream().<Expr>map(WindowCall::result).toList()));
  }
}
