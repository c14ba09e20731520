package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds values to each row, at the positions from {@code first} on. Each is computed when it is
 * first asked for.
 */
public record ProjectNode(PlanNode input, int first, List<Expr> values) implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return Iterators.transform(
        input.open(run, scope, want), row -> extended(row, first, values, scope));
  }

  static Fields extended(Fields row, int first, List<Expr> values, Context context) {
    @Nullable Object[] known = new Object[values.size()];
    return position -> {
      int index = position - first;
      if (index < 0 || index >= known.length) {
        return row.get(position);
      } else if (known[index] == null) {
        known[index] = values.get(index).evaluate(row, context);
      }
      return known[index];
    };
  }

  @Override
  public boolean isOneToOne() {
    return true;
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    values.stream()
        .flatMap(Expr::parts)
        .filter(Expr.RankIn.class::isInstance)
        .forEach(each -> out.rank((Expr.RankIn) each));
  }
}
