package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.operator.Aggregate;
import java.util.List;

/** Which values of a SELECT can be null in a row that passes its WHERE. */
public record Nullability(LookupChain query) {
  /** Errs towards true. A group is taken to have a row. */
  public boolean mayBeNull(Expr expr) {
    if (query.where().stream().anyMatch(condition -> needs(condition, expr))) {
      return false;
    } else if (expr instanceof Expr.Constant constant) {
      return constant.value() == null;
    } else if (expr instanceof Expr.Column column) {
      return mayBeNull(column);
    } else if (expr instanceof Expr.Call call) {
      return call.operator().canBeNull(call.operands(), this::mayBeNull);
    }
    return expr.operands().stream().anyMatch(this::mayBeNull);
  }

  private boolean mayBeNull(Expr.Column column) {
    List<FromItem> items = query.sources().items();
    int index = Iterables.indexOf(items, item -> item.holds(column.position()));
    if (index >= 0) {
      FromItem item = items.get(index);
      return (index > 0 && query.sources().joins().get(index - 1).outer())
          || item.named().field(item.fieldOf(column).orElseThrow()).nullable();
    }
    Aggregate aggregate =
        Iterables.find(
            requireNonNull(query.group()).aggregates(),
            each -> each.position() == column.position());
    return aggregate.function() != Aggregate.Function.COUNT
        && (aggregate.mayGiveNull() || mayBeNull(requireNonNull(aggregate.argument())));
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
