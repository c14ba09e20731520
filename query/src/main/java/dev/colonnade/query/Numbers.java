package dev.colonnade.query;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic that is exact unless a double takes part. It never gives -0.0, which sorts below 0,
 * and it refuses to round a result to an infinity or to zero.
 */
final class Numbers {
  /** Quotients and averages have at most 16 significant digits. */
  private static final MathContext DIVISION = MathContext.DECIMAL64;

  private static final FieldType DOUBLE = FieldType.named("double");

  private Numbers() {}

  /** Applies one of {@code + - * /}. */
  static Number apply(Number left, char operator, Number right) {
    if (operator == '/' && compare(right, 0L) == 0) {
      throw new InvalidInputException("division by zero");
    } else if (!isExact(left) || !isExact(right)) {
      return applyInexact(toDouble(left), operator, toDouble(right));
    } else if (operator == '+'
        && left instanceof Long a
        && right instanceof Long b
        && Math.abs(a / 2 + b / 2) < Long.MAX_VALUE / 4) {
      return a + b;
    }
    BigDecimal a = Values.toDecimal(left);
    BigDecimal b = Values.toDecimal(right);
    BigDecimal result =
        switch (operator) {
          case '+' -> a.add(b);
          case '-' -> a.subtract(b);
          case '*' -> a.multiply(b);
          default -> a.divide(b, DIVISION);
        };
    result =
        (BigDecimal)
            FieldType.named("DecimalType").accept(result.scale() < 0 ? result.setScale(0) : result);
    boolean whole =
        operator != '/' && !(left instanceof BigDecimal) && !(right instanceof BigDecimal);
    return whole ? (Number) Values.of(result.toBigIntegerExact()) : result;
  }

  private static double toDouble(Number number) {
    return isExact(number) ? (Double) DOUBLE.accept(number) : number.doubleValue();
  }

  private static double applyInexact(double a, char operator, double b) {
    double result =
        switch (operator) {
          case '+' -> a + b;
          case '-' -> a - b;
          case '*' -> a * b;
          default -> a / b;
        };
    // A sum of doubles is zero only if it is exactly so.
    boolean underflows = result == 0 && (operator == '*' || operator == '/') && a != 0 && b != 0;
    if ((underflows || Double.isInfinite(result)) && Double.isFinite(a) && Double.isFinite(b)) {
      throw new InvalidInputException(
          a
              + " "
              + operator
              + " "
              + b
              + " is too "
              + (underflows ? "close to zero" : "large")
              + " for a double");
    }
    return result == 0 ? 0.0 : result;
  }

  /** Returns the sum of one number, which is of its type. */
  static Number sumOf(Number number) {
    if (isExact(number) || number.doubleValue() != 0) {
      return number;
    }
    return number instanceof Float ? (Number) 0.0f : (Number) 0.0;
  }

  /** Compares numbers of any kinds by their values. */
  private static int compare(Number left, Number right) {
    boolean finite =
        Stream.of(left, right).allMatch(n -> isExact(n) || Double.isFinite(n.doubleValue()));
    return finite
        ? Values.toDecimal(left).compareTo(Values.toDecimal(right))
        : Double.compare(left.doubleValue(), right.doubleValue());
  }

  /** Returns how the values of a type compare, or null if they have no order. */
  static @Nullable Comparator<Object> orderOf(FieldType type) {
    if (type.isOrdered()) {
      return type.order();
    }
    return type.kind() == Kind.NUMBER ? (a, b) -> compare((Number) a, (Number) b) : null;
  }

  /**
   * Returns a whole decimal as an integer if {@code type} wants one, and any other value as it is.
   */
  static @Nullable Object narrowFor(FieldType type, @Nullable Object value) {
    if (type.kind() == Kind.INTEGER
        && (value instanceof BigDecimal || (value instanceof Double d && Math.abs(d) < 0x1p53))) {
      BigDecimal decimal = Values.toDecimal((Number) value);
      return decimal.stripTrailingZeros().scale() <= 0 ? decimal.toBigInteger() : value;
    }
    return value;
  }

  private static boolean isExact(Number number) {
    return !(number instanceof Double || number instanceof Float);
  }
}
