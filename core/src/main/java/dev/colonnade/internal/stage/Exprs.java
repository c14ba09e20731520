package dev.colonnade.internal.stage;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import java.util.List;
import java.util.Map;

/** The expressions that stages need beyond those of a statement. */
final class Exprs {
  static final Expr TRUE = new Expr.Constant(true, Types.BOOLEAN);
  static final Expr FALSE = new Expr.Constant(false, Types.BOOLEAN);
  static final Expr NO_BYTES = new Expr.Constant(Bytes.copyOf(new byte[0]), KeyFunctions.BYTES);

  private Exprs() {}

  static Expr number(long value) {
    return new Expr.Constant(value, Types.BIGINT);
  }

  static Expr not(Expr condition) {
    return new Expr.Call(Operator.NOT, List.of(condition), Types.BOOLEAN);
  }

  static Expr isNull(Expr value) {
    return new Expr.Call(Operator.IS_NULL, List.of(value), Types.BOOLEAN);
  }

  static Expr compare(Expr left, ComparisonOperator relation, Expr right) {
    return new Expr.Comparison(
        relation, List.of(left), List.of(right), List.of(new ValueOrder(left.type())));
  }

  static Expr choose(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Call(Operator.CASE, List.of(condition, then, otherwise), then.type());
  }

  /** Returns a value that is null unless a condition holds. */
  static Expr onlyIf(Expr condition, Expr value) {
    return choose(condition, value, new Expr.Constant(null, value.type()));
  }

  static Expr replace(Expr expr, Map<? extends Expr, ? extends Expr> parts) {
    return expr.replacing(parts::get);
  }

  static List<Expr> replace(List<? extends Expr> exprs, Map<? extends Expr, ? extends Expr> parts) {
    return exprs.stream().map(each -> replace(each, parts)).toList();
  }

  /**
   * Returns whether a value is null when all that it reads is, as that of {@code coalesce} is not.
   */
  static boolean needsRecord(Expr value) {
    try {
      return value.evaluate(Fields.NONE, Context.NONE) == null;
    } catch (InvalidInputException e) {
      return true;
    }
  }
}
