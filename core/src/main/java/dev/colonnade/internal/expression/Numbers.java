package dev.colonnade.internal.expression;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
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

  /** A decimal of up to this many digits needs no check against the limits of its type. */
  private static final int SURELY_HELD = 38;

  private static final FieldType DOUBLE = FieldType.named("double");

  private static final FieldType DECIMAL = FieldType.named("DecimalType");

  private Numbers() {}

  /**
   * Returns a value as a number. A field of type {@code any} may turn out to hold something else.
   *
   * @throws InvalidInputException if it is none
   */
  @CanIgnoreReturnValue
  public static Number of(Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw new InvalidInputException(
        "arithmetic needs a number, and this is " + Values.describe(value));
  }

  /**
   * Returns a value as a count or a position.
   *
   * @throws InvalidInputException if it is no whole number of 64 bits
   */
  public static long wholeOf(Object value) {
    Object whole =
        value instanceof Long ? value : Values.ofNullable(narrowFor(Types.BIGINT, value));
    if (whole instanceof Long n) {
      return n;
    }
    throw new InvalidInputException(
        "a whole number of up to 18 digits is needed, and this is " + Values.describe(value));
  }

  /** Applies one of {@code + - * / %}. A remainder has the sign of the dividend. */
  public static Number apply(Number left, char operator, Number right) {
    if ((operator == '/' || operator == '%') && compare(right, 0L) == 0) {
      throw new InvalidInputException("division by zero");
    } else if (operator != '/' && left instanceof Long a && right instanceof Long b) {
      long result =
          switch (operator) {
            case '+' -> LongMath.saturatedAdd(a, b);
            case '-' -> LongMath.saturatedSubtract(a, b);
            case '*' -> LongMath.saturatedMultiply(a, b);
            default -> a % b;
          };
      if (result != Long.MIN_VALUE && result != Long.MAX_VALUE) {
        return result;
      }
    } else if (!isExact(left) || !isExact(right)) {
      return applyInexact(toDouble(left), operator, toDouble(right));
    }
    BigDecimal a = Values.toDecimal(left);
    BigDecimal b = Values.toDecimal(right);
    BigDecimal result =
        switch (operator) {
          case '+' -> a.add(b);
          case '-' -> a.subtract(b);
          case '*' -> a.multiply(b);
          case '%' -> a.remainder(b).setScale(Math.max(a.scale(), b.scale()));
          default -> divide(a, b);
        };
    if (result.scale() < 0 || result.scale() > SURELY_HELD || result.precision() > SURELY_HELD) {
      result = (BigDecimal) DECIMAL.accept(result.setScale(Math.max(0, result.scale())));
    }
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

  static double toDouble(Number number) {
    return number instanceof Long || !isExact(number)
        ? number.doubleValue()
        : (Double) DOUBLE.accept(number);
  }

  private static double applyInexact(double a, char operator, double b) {
    double result =
        switch (operator) {
          case '+' -> a + b;
          case '-' -> a - b;
          case '*' -> a * b;
          case '%' -> a % b;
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
    } else if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return a.compareTo(b);
    } else if (left instanceof Double a && right instanceof Double b) {
      return Double.compare(a + 0.0, b + 0.0);
    }
    boolean finite = isFinite(left) && isFinite(right);
    return finite
        ? Values.toDecimal(left).compareTo(Values.toDecimal(right))
        : Double.compare(
            isFinite(left) ? 0 : left.doubleValue(), isFinite(right) ? 0 : right.doubleValue());
  }

  /** Returns a finite number with no rounding: a double with all the digits of its binary value. */
  public static BigDecimal exactly(Number number) {
    return isExact(number) ? Values.toDecimal(number) : new BigDecimal(number.doubleValue());
  }

  /** Returns whether a number is neither NaN nor an infinity. */
  public static boolean isFinite(Number number) {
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
