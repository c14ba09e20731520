package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;

/**
 * Keeps the rows for which a condition holds. {@code label} says in EXPLAIN what they are, and is
 * empty if the input has said so.
 */
public record FilterNode(PlanNode input, Expr condition, String label) implements PlanNode.Unary {
  /** Returns {@code input} itself if there are no conditions. */
  public static PlanNode of(PlanNode input, List<Expr> conditions) {
    String label = input instanceof GroupNode || input instanceof TallyNode ? "having" : "filter";
    return conditions.isEmpty() ? input : new FilterNode(input, allOf(conditions), label);
  }

  /** Returns one condition for several. */
  public static Expr allOf(List<Expr> conditions) {
    return conditions.size() == 1
        ? conditions.get(0)
        : new Expr.Call(Operator.AND, conditions, Types.BOOLEAN);
  }

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return want.skipIn(
        Iterators.filter(
            input.open(run, scope, want.loosely()), row -> condition.holds(row, scope)));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    if (!label.isEmpty()) {
      out.line(label, out.conditions(List.of(condition)));
    }
  }
}
