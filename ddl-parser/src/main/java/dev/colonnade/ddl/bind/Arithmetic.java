package dev.colonnade.ddl.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Registry;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code + - * / %}. Numbers make one {@link Expr.Arithmetic}, and for other values each sign
 * is a function of the {@link Registry}.
 *
 * @param hint the type of what takes the result, if that is known
 */
record Arithmetic(Binder binder, @Nullable FieldType hint, Place place) {
  /** Each step on other values than numbers is one level deeper in the tree. */
  private static final int MOST_STEPS = 64;

  Expr negation(Expression operand) {
    return isNumber(operand)
        ? ofNumbers(List.of(new Literal.Numeric("0", place), operand), "-")
        : ofOthers("-", List.of(operand));
  }

  Expr chain(List<Expression> operands, String operators) {
    if (operands.stream().allMatch(this::isNumber)) {
      return ofNumbers(operands, operators);
    } else if (operators.length() > MOST_STEPS) {
      throw place.error(
          "this has more than " + MOST_STEPS + " steps on times or collections",
          "combine some of them");
    }
    Expression left = operands.get(0);
    for (int i = 1; i < operands.size(); i++) {
      List<Expression> pair = List.of(left, operands.get(i));
      String sign = operators.substring(i - 1, i);
      left =
          binder.standIn(
              pair.stream().allMatch(this::isNumber) ? ofNumbers(pair, sign) : ofOthers(sign, pair),
              new Expression.Arithmetic(
                  operands.subList(0, i + 1), operators.substring(0, i), place));
    }
    return binder.bind(left);
  }

  /** What no overload takes counts as a number, and is refused as not being one. */
  private boolean isNumber(Expression operand) {
    if (operand instanceof Literal) {
      return !(operand instanceof Literal.Call
          || operand instanceof Literal.Sequence
          || operand instanceof Literal.Mapping);
    }
    FieldType type = binder.bind(operand, Binder.numberHint(hint)).type();
    return Parameter.SINGLE.takes(type)
        && !Parameter.TIME.takes(type)
        && !Parameter.TIME_OF_DAY.takes(type)
        && !Parameter.INTERVAL.takes(type);
  }

  private Expr ofNumbers(List<Expression> written, String operators) {
    List<Expr> operands =
        written.stream().map(each -> binder.number(each, hint, "arithmetic")).toList();
    List<FieldType> types = new ArrayList<>(Lists.transform(operands, Expr::type));
    types.add(operators.contains("/") ? Types.DECIMAL : Types.INTEGER);
    return binder.finish(new Expr.Arithmetic(operands, operators, Types.numberOf(types)), place);
  }

  private Expr ofOthers(String sign, List<Expression> operands) {
    Calls calls = new Calls(binder, sign, operands, place);
    Optional<Operator> operator = calls.resolve(Registry.overloads(sign));
    if (operator.isEmpty()) {
      throw place.error(
          operands.stream()
                  .map(each -> Binder.describe(each, binder.bind(each)))
                  .collect(joining(" and "))
              + ", so "
              + sign
              + " does not apply",
          operands.stream().anyMatch(each -> Parameter.TIME.takes(binder.bind(each).type()))
              ? "a time moves by an interval, such as INTERVAL '1' DAY"
              : null);
    }
    Expr result = calls.bind(List.of(operator.get()), null);
    if (result.operands().stream().noneMatch(each -> each.type().kind() == Kind.INTERVAL)
        && !result.operands().isEmpty()
        && result.operands().get(0) instanceof Expr.Call first
        && first.type().kind() == Kind.DATE
        && first.operator() != Operator.startOf(Bucket.Unit.DAY)) {
      // Days are counted from a day, but year(a) - year(b) is not meant to be 365.
      Functions.checkNotPeriod(operands.get(0), first);
    }
    return result;
  }
}
