package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A sum that depends only on which terms it has now, not on their order, nor on those that were
 * taken out again: doubles are added exactly too, and rounded once. Not thread-safe.
 */
public final class ExactSum {
  // The kinds of term that are not exact, as they are stored.
  private static final int FINITE = 0;
  private static final int INFINITY = 1;
  private static final int MINUS_INFINITY = 2;
  private static final int NAN = 3;

  private long small;
  private BigDecimal large = BigDecimal.ZERO;

  /** How many decimal terms have each scale. The sum is written with the greatest. */
  private final NavigableMap<Integer, Long> scales = new TreeMap<>();

  /** How many terms are of each inexact kind. */
  private final NavigableMap<Integer, Long> inexact = new TreeMap<>();

  /**
   * Short decimals of one scale, as a column has, are gathered here with no allocation: their
   * count, and the sum of their digits. {@link #settle} moves them to {@link #large} and {@link
   * #scales}.
   */
  private long gathered;

  private long gatheredDigits;
  private int gatheredScale;

  /** Starts at 0. */
  public ExactSum() {}

  /** Adds a term, which must be a number. */
  public void add(Object term) {
    change(term, 1);
  }

  /** Adds a term, or with a {@code sign} of -1 takes out one that was added. */
  public void change(Object term, int sign) {
    Number number = Numbers.of(term);
    if (number instanceof Long n && Math.abs(n / 2) + Math.abs(small / 2) < Long.MAX_VALUE / 4) {
      small += sign * n;
      return;
    } else if (number instanceof BigDecimal decimal && decimal.precision() < 18) {
      if (decimal.scale() != gatheredScale || Math.abs(gatheredDigits) > Long.MAX_VALUE / 2) {
        settle();
        gatheredScale = decimal.scale();
      }
      gathered += sign;
      gatheredDigits += sign * decimal.scaleByPowerOfTen(gatheredScale).longValue();
      return;
    }
    if (number instanceof BigDecimal decimal) {
      count(scales, decimal.scale(), sign);
    } else if (!Numbers.isExact(number)) {
      count(inexact, kindOf(number.doubleValue()), sign);
    }
    if (Numbers.isFinite(number)) {
      BigDecimal exact = Numbers.exactly(number);
      large = sign > 0 ? large.add(exact) : large.subtract(exact);
    }
  }

  private void settle() {
    if (gathered != 0) {
      count(scales, gatheredScale, gathered);
    }
    if (gatheredDigits != 0) {
      large = large.add(BigDecimal.valueOf(gatheredDigits, gatheredScale));
    }
    gathered = 0;
    gatheredDigits = 0;
  }

  private static int kindOf(double term) {
    return Double.isFinite(term)
        ? FINITE
        : Double.isNaN(term) ? NAN : term > 0 ? INFINITY : MINUS_INFINITY;
  }

  private static void count(Map<Integer, Long> counts, int kind, long by) {
    counts.merge(kind, by, (a, b) -> a + b == 0 ? null : a + b);
  }

  /** Returns the sum of the finite terms, with no rounding. */
  public BigDecimal exact() {
    settle();
    return large.add(BigDecimal.valueOf(small));
  }

  /** Returns whether no term is NaN or an infinity. */
  public boolean isFinite() {
    return inexact.isEmpty() || inexact.lastKey() == FINITE;
  }

  /** Returns the sum: a double if a term is one, or else a decimal if a term is one. */
  public Number total() {
    settle();
    if (!inexact.isEmpty()) {
      return toDouble(exact());
    } else if (!scales.isEmpty()) {
      return exact().setScale(Math.max(0, scales.lastKey()));
    }
    return large.signum() == 0 ? (Number) small : (Number) Values.of(exact().toBigIntegerExact());
  }

  /** Returns the average of {@code count} terms. */
  public Number mean(long count) {
    return inexact.isEmpty()
        ? Numbers.apply(total(), '/', count)
        : toDouble(exact().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128));
  }

  /** As {@link #mean}, of one term or two, which takes no rounding. */
  public Number middle(long count) {
    return inexact.isEmpty()
        ? Values.toDecimal(total()).divide(BigDecimal.valueOf(count))
        : mean(count);
  }

  private Number toDouble(BigDecimal exact) {
    double unbounded =
        (inexact.containsKey(INFINITY) ? Double.POSITIVE_INFINITY : 0)
            + (inexact.containsKey(MINUS_INFINITY) ? Double.NEGATIVE_INFINITY : 0)
            + (inexact.containsKey(NAN) ? Double.NaN : 0);
    double rounded = unbounded != 0 ? unbounded : exact.doubleValue();
    if (Double.isInfinite(rounded) && unbounded == 0) {
      throw new InvalidInputException("the sum is too large for a double");
    }
    return rounded + 0.0;
  }

  /** Appends values that are the same for all sums of the same terms. */
  public void write(List<@Nullable Object> out) {
    BigDecimal plain = exact().stripTrailingZeros();
    boolean isLong = plain.scale() <= 0 && plain.precision() - plain.scale() < 19;
    out.add(isLong ? (Object) plain.longValueExact() : plain);
    for (Map<Integer, Long> counts : List.of(scales, inexact)) {
      out.add((long) counts.size());
      counts.forEach((kind, count) -> Collections.addAll(out, (long) kind, count));
    }
  }

  /** Reads what {@link #write} wrote. */
  public static ExactSum read(Iterator<@Nullable Object> in) {
    ExactSum sum = new ExactSum();
    Object total = requireNonNull(in.next());
    sum.small = total instanceof Long n ? n : 0;
    sum.large = total instanceof BigDecimal decimal ? decimal : BigDecimal.ZERO;
    for (Map<Integer, Long> counts : List.of(sum.scales, sum.inexact)) {
      for (long left = (Long) requireNonNull(in.next()); left > 0; left--) {
        count(
            counts,
            ((Long) requireNonNull(in.next())).intValue(),
            (Long) requireNonNull(in.next()));
      }
    }
    return sum;
  }
}
