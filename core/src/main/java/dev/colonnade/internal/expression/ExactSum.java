package dev.colonnade.internal.expression;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A sum that does not depend on the order of its terms: doubles are added exactly too, and rounded
 * once. Not thread-safe.
 */
public final class ExactSum {
  private long small;
  private BigDecimal large = BigDecimal.ZERO;

  /** The sum of the terms that are infinite or NaN, or 0. */
  private double unbounded;

  private boolean fractional;
  private boolean inexact;

  /** Starts at 0. */
  public ExactSum() {}

  /** Adds a term, which must be a number. */
  public void add(Object term) {
    Number number = Operator.number(term);
    if (number instanceof Long n && Math.abs(n / 2 + small / 2) < Long.MAX_VALUE / 4) {
      small += n;
    } else if (Numbers.isExact(number)) {
      fractional |= number instanceof BigDecimal;
      large = large.add(Values.toDecimal(number));
    } else {
      inexact = true;
      if (Numbers.isFinite(number)) {
        large = large.add(new BigDecimal(number.doubleValue()));
      } else {
        unbounded += number.doubleValue();
      }
    }
  }

  /** Returns the sum: a double if a term was one, or else a decimal if a term was one. */
  public Number total() {
    BigDecimal exact = large.add(BigDecimal.valueOf(small));
    return inexact
        ? toDouble(exact)
        : fractional ? exact : (Number) Values.of(exact.toBigIntegerExact());
  }

  /** Returns the average of {@code count} terms. */
  public Number mean(long count) {
    return inexact
        ? toDouble(
            large
                .add(BigDecimal.valueOf(small))
                .divide(BigDecimal.valueOf(count), MathContext.DECIMAL128))
        : Numbers.apply(total(), '/', count);
  }

  /** As {@link #mean}, of one term or two, which takes no rounding. */
  public Number middle(long count) {
    return inexact ? mean(count) : Values.toDecimal(total()).divide(BigDecimal.valueOf(count));
  }

  private Number toDouble(BigDecimal exact) {
    double rounded = unbounded != 0 ? unbounded : exact.doubleValue();
    if (Double.isInfinite(rounded) && unbounded == 0) {
      throw new InvalidInputException("the sum is too large for a double");
    }
    return rounded + 0.0;
  }
}
