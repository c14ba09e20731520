package dev.colonnade.internal.expression;

import static dev.colonnade.internal.expression.Operator.function;
import static dev.colonnade.internal.expression.Parameter.NUMBER;
import static dev.colonnade.internal.expression.Parameter.ORDERED;
import static dev.colonnade.internal.expression.Parameter.WHOLE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Operator.Nulls;
import dev.colonnade.internal.expression.Operator.Typing;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions of numbers, and those that pick by order. */
final class NumberFunctions {
  /** A bound on the zeros that rounding can be made to write. */
  private static final int MOST_DIGITS = 1000;

  /** The kind of number that the first operand is. */
  private static final Typing SAME_KIND =
      operands ->
          operands.get(0).type().kind() == Kind.FLOAT
              ? operands.get(0).type()
              : Types.numberOf(List.of(operands.get(0).type()));

  static final List<Operator> ALL =
      List.of(
          function("least(a, b, …)", ORDERED, ORDERED)
              .nulls(Nulls.ONLY_IF_ALL)
              .gives(Typing.FIRST, a -> first(a, new ValueOrder(a.type()))),
          function("greatest(a, b, …)", ORDERED, ORDERED)
              .nulls(Nulls.ONLY_IF_ALL)
              .gives(Typing.FIRST, a -> first(a, new ValueOrder(a.type()).reversed())),
          function("round(number [, digits])", NUMBER, WHOLE)
              .gives(SAME_KIND, a -> round(a, RoundingMode.HALF_UP)),
          function("trunc(number [, digits])", NUMBER, WHOLE)
              .gives(SAME_KIND, a -> round(a, RoundingMode.DOWN)),
          function("floor(number)", NUMBER).gives(SAME_KIND, a -> round(a, RoundingMode.FLOOR)),
          function("ceil(number)", NUMBER)
              .alias("ceiling")
              .gives(SAME_KIND, a -> round(a, RoundingMode.CEILING)),
          function("abs(number)", NUMBER)
              .gives(
                  SAME_KIND,
                  a -> typed(a, Numbers.apply(a.number(0), '*', sign(a) < 0 ? -1L : 1L))),
          function("sign(number)", NUMBER).gives(Types.INTEGER, NumberFunctions::sign),
          function("mod(dividend, divisor)", NUMBER, NUMBER)
              .gives(
                  operands -> Types.numberOf(Lists.transform(operands, Expr::type)),
                  a -> Numbers.apply(a.number(0), '%', a.number(1))),
          function("div(dividend, divisor)", NUMBER, NUMBER)
              .gives(Types.INTEGER, NumberFunctions::wholeQuotient),
          function("power(base, exponent)", NUMBER, NUMBER)
              .alias("pow")
              .gives(NumberFunctions::typeOfPower, NumberFunctions::power),
          real("sqrt", Math::sqrt),
          real("cbrt", StrictMath::cbrt),
          real("exp", StrictMath::exp),
          real("ln", StrictMath::log),
          real("log10", StrictMath::log10),
          real("log2", x -> logarithm(2, x)),
          real("log", StrictMath::log10),
          function("log(base, number)", NUMBER, NUMBER)
              .storedAs("LOG_TO_BASE")
              .gives(Types.DOUBLE, a -> finite("log", a, logarithm(a.real(0), a.real(1)))),
          real("sin", StrictMath::sin),
          real("cos", StrictMath::cos),
          real("tan", StrictMath::tan),
          real("asin", StrictMath::asin),
          real("acos", StrictMath::acos),
          real("atan", StrictMath::atan),
          function("atan2(y, x)", NUMBER, NUMBER)
              .gives(Types.DOUBLE, a -> StrictMath.atan2(a.real(0), a.real(1)) + 0.0),
          real("degrees", Math::toDegrees),
          real("radians", Math::toRadians),
          function("pi()").gives(Types.DOUBLE, a -> Math.PI));

  private NumberFunctions() {}

  /** Use {@link StrictMath}: a view must retract on one machine what it added on another. */
  private static Operator real(String name, DoubleUnaryOperator computation) {
    return function(name + "(number)", NUMBER)
        .gives(Types.DOUBLE, a -> finite(name, a, computation.applyAsDouble(a.real(0))));
  }

  /** Refuses to make NaN or an infinity of finite arguments. */
  private static double finite(String name, Arguments a, double result) {
    if (!Double.isFinite(result)
        && a.all().stream().allMatch(each -> Numbers.isFinite((Number) requireNonNull(each)))) {
      throw new InvalidInputException(
          name
              + a.all().stream().map(Values::describe).collect(joining(", ", "(", ")"))
              + (Double.isNaN(result) ? " is not defined" : " is beyond the range of a double"));
    }
    return result + 0.0;
  }

  private static @Nullable Object first(Arguments a, Comparator<Object> order) {
    return a.all().stream().filter(Objects::nonNull).min(order).orElse(null);
  }

  private static Object typed(Arguments a, Number result) {
    return a.type().kind() == Kind.FLOAT ? a.type().accept(result) : result;
  }

  private static Object round(Arguments a, RoundingMode mode) {
    long digits = a.has(1) ? a.whole(1) : 0;
    if (digits < -MOST_DIGITS || digits > MOST_DIGITS) {
      throw new InvalidInputException(
          "rounding takes from -" + MOST_DIGITS + " to " + MOST_DIGITS + " digits, not " + digits);
    }
    return typed(a, Numbers.round(a.number(0), (int) digits, mode));
  }

  private static long sign(Arguments a) {
    return Integer.signum(Numbers.compare(a.number(0), 0L));
  }

  private static Object wholeQuotient(Arguments a) {
    Number dividend = (Number) Types.DECIMAL.accept(a.number(0));
    Number divisor = (Number) Types.DECIMAL.accept(a.number(1));
    Number even = Numbers.apply(dividend, '-', Numbers.apply(dividend, '%', divisor));
    return Values.of(Values.toDecimal(even).divide(Values.toDecimal(divisor)).toBigIntegerExact());
  }

  /** The logarithm of a whole power of the base is exact. */
  private static double logarithm(double base, double number) {
    double result = base <= 0 ? Double.NaN : StrictMath.log(number) / StrictMath.log(base);
    return StrictMath.pow(base, Math.rint(result)) == number ? Math.rint(result) : result;
  }

  private static FieldType typeOfPower(List<Expr> operands) {
    Kind base = operands.get(0).type().kind();
    return (base == Kind.INTEGER || base == Kind.DECIMAL)
            && operands.get(1).type().kind() == Kind.INTEGER
        ? Types.DECIMAL
        : Types.DOUBLE;
  }

  /** A whole result is exact, and another decimal has up to 34 digits. */
  private static Object power(Arguments a) {
    if (a.type().kind() == Kind.DOUBLE) {
      return finite("power", a, StrictMath.pow(a.real(0), a.real(1)));
    }
    BigDecimal base = Values.toDecimal(a.number(0));
    long exponent = a.whole(1);
    if (base.signum() == 0 && exponent < 0) {
      throw new InvalidInputException("division by zero");
    }
    try {
      int n = Math.toIntExact(exponent);
      BigDecimal rounded = (BigDecimal) Types.DECIMAL.accept(base.pow(n, MathContext.DECIMAL128));
      return Types.DECIMAL.accept(
          base.scale() <= 0 && n >= 0
              ? base.pow(n).setScale(0)
              : rounded.setScale(Math.max(0, rounded.scale())));
    } catch (ArithmeticException | InvalidInputException e) {
      throw new InvalidInputException(
          "power(" + Values.describe(base) + ", " + exponent + ") has too many digits");
    }
  }
}
