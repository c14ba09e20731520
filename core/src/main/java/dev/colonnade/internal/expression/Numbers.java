package dev.colonnade.internal.expression;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic that is exact unless a double takes part. It never gives -0.0, and it refuses to round
 * a result to an infinity or to zero.
 */
public final class Numbers {
  /** A quotient or an average that does not come out even has at least this many digits. */
  private static final int QUOTIENT_DIGITS = 16;

  private static final FieldType DOUBLE = FieldType.named("double");

  private static final FieldType DECIMAL = FieldType.named("DecimalType");

  private Numbers() {}

  /** Applies one of {@code + - * /}. */
  public static Number apply(Number left, char operator, Number right) {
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
          default -> divide(a, b);
        };
    result = (BigDecimal) DECIMAL.accept(result.scale() < 0 ? result.setScale(0) : result);
    boolean whole =
        operator != '/' && !(left instanceof BigDecimal) && !(right instanceof BigDecimal);
    return whole ? (Number) Values.of(result.toBigIntegerExact()) : result;
  }

  /**
   * Keeps as many digits as the dividend has, and never rounds to a whole number, so that the
   * digits before the point are exact.
   */
  private static BigDecimal divide(BigDecimal a, BigDecimal b) {
    int digits = Math.max(QUOTIENT_DIGITS, a.precision());
    BigDecimal quotient = a.divide(b, new MathContext(digits, RoundingMode.HALF_EVEN));
    if (quotient.precision() < digits
        || quotient.stripTrailingZeros().scale() > 0
        || quotient.multiply(b).compareTo(a) == 0) {
      return quotient;
    }
    // As a fraction of whole numbers, it is at least one over the divisor away from any whole
    // number.
    int enough = a.precision() + Math.max(0, b.scale() - a.scale()) + 2;
    return a.divide(b, new MathContext(enough, RoundingMode.HALF_EVEN));
  }

  /**
   * Returns 0.0 for -0.0, which is equal to it but has a key of its own, and else {@code value}.
   */
  static Object withoutNegativeZero(Object value) {
    if (value instanceof Double number && number == 0) {
      return 0.0;
    }
    return value instanceof Float number && number == 0 ? (Object) 0.0f : value;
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

  /** Compares numbers of any kinds by their values. */
  static int compare(Number left, Number right) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    boolean finite = isFinite(left) && isFinite(right);
    return finite
        ? Values.toDecimal(left).compareTo(Values.toDecimal(right))
        : Double.compare(
            isFinite(left) ? 0 : left.doubleValue(), isFinite(right) ? 0 : right.doubleValue());
  }

  static boolean isFinite(Number number) {
    return isExact(number) || Double.isFinite(number.doubleValue());
  }

  /**
   * Rounds to {@code scale} digits after the point. A double rounds as the digits that it prints
   * as.
   */
  static Number round(Number number, int scale, RoundingMode mode) {
    boolean whole = isExact(number) && !(number instanceof BigDecimal);
    if (!isFinite(number) || (whole && scale >= 0)) {
      return isExact(number) ? number : (Number) number.doubleValue();
    }
    BigDecimal rounded =
        Values.toDecimal(number).setScale(scale, mode).setScale(Math.max(0, scale));
    if (whole) {
      return (Number) Values.of(rounded.toBigIntegerExact());
    }
    return (Number) (isExact(number) ? DECIMAL : DOUBLE).accept(rounded);
  }

  /**
   * Returns a whole decimal as an integer if {@code type} wants one, and any other value as it is.
   */
  public static @Nullable Object narrowFor(FieldType type, @Nullable Object value) {
    if (type.kind() == Kind.INTEGER
        && (value instanceof BigDecimal || (value instanceof Double d && Math.abs(d) < 0x1p53))) {
      BigDecimal decimal = Values.toDecimal((Number) value);
      return decimal.stripTrailingZeros().scale() <= 0 ? decimal.toBigInteger() : value;
    }
    return value;
  }

  /** Returns whether a number is an integer or a decimal. */
  public static boolean isExact(Number number) {
    return !(number instanceof Double || number instanceof Float);
  }
}
