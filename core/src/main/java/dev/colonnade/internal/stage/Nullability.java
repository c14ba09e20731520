package dev.colonnade.internal.stage;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import java.util.List;

/** Which values can be null in the rows of some operands that meet some conditions. */
record Nullability(List<Operand> operands, List<Expr> conditions) {
  /** Errs towards true. */
  boolean mayBeNull(Expr expr) {
    if (conditions.stream().anyMatch(condition -> needs(condition, expr))) {
      return false;
    } else if (expr instanceof Expr.Constant constant) {
      return constant.value() == null;
    } else if (expr instanceof Expr.Column column) {
      Operand owner = Iterables.find(operands, each -> each.decides(column), null);
      return owner == null
          || !owner.isInner()
          || (!column.equals(owner.marker()) && owner.origin().mayBeNull(column));
    } else if (expr instanceof Expr.Call call) {
      return call.operator().canBeNull(call.operands(), this::mayBeNull);
    }
    return expr.operands().stream().anyMatch(this::mayBeNull);
  }

  /** Returns whether a condition cannot hold if {@code value} is null. */
  private static boolean needs(Expr condition, Expr value) {
    if (condition instanceof Expr.Comparison comparison) {
      return comparison.left().size() == 1 && comparison.operands().contains(value);
    }
    return condition.equals(value.isNotNull())
        || (condition instanceof Expr.Call call
            && (call.operator() == Operator.IN || call.operator() == Operator.LIKE)
            && call.operands().get(0).equals(value));
  }
}
