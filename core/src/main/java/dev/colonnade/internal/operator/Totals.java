package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.ExactSum;
import dev.colonnade.internal.expression.Intervals;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of {@link Total}. Each is exact, and rounds only its result. */
final class Totals {
  private Totals() {}

  static Total count(FieldType unused) {
    return new Count();
  }

  static Total sum(FieldType type) {
    return type.kind() == Kind.INTERVAL ? new IntervalSum(false) : new Sum(false);
  }

  static Total mean(FieldType type) {
    return type.kind() == Kind.INTERVAL ? new IntervalSum(true) : new Sum(true);
  }

  static Total all(FieldType unused) {
    return new Votes(/* decisive= */ false);
  }

  static Total any(FieldType unused) {
    return new Votes(/* decisive= */ true);
  }

  /** The divisor is the count less {@code correction}: 1 for a sample, and 0 for a population. */
  static Total.Factory variance(int correction) {
    return type -> new Spread(correction, /* isRoot= */ false);
  }

  /** The square root of the {@link #variance}. */
  static Total.Factory deviation(int correction) {
    return type -> new Spread(correction, /* isRoot= */ true);
  }

  private static long longIn(Iterator<@Nullable Object> in) {
    return (Long) requireNonNull(in.next());
  }

  private static class Count implements Total {
    long count;

    @Override
    public void change(Object value, int sign) {
      count += sign;
    }

    @Override
    public @Nullable Object result() {
      return count;
    }

    @Override
    public void write(List<@Nullable Object> out) {
      out.add(count);
    }

    @Override
    public void read(Iterator<@Nullable Object> in) {
      count = longIn(in);
    }
  }

  private static class Sum extends Count {
    private final boolean isMean;
    ExactSum sum = new ExactSum();

    Sum(boolean isMean) {
      this.isMean = isMean;
    }

    @Override
    public void change(Object value, int sign) {
      sum.change(value, sign);
      count += sign;
    }

    @Override
    public @Nullable Object result() {
      return count == 0 ? null : isMean ? sum.mean(count) : sum.total();
    }

    @Override
    public void write(List<@Nullable Object> out) {
      super.write(out);
      sum.write(out);
    }

    @Override
    public void read(Iterator<@Nullable Object> in) {
      super.read(in);
      sum = ExactSum.read(in);
    }
  }

  /** The sum of squares loses nothing to cancellation, since no digit of it is ever dropped. */
  private static final class Spread extends Sum {
    private final int correction;
    private final boolean isRoot;
    private BigDecimal squares = BigDecimal.ZERO;

    Spread(int correction, boolean isRoot) {
      super(/* isMean= */ false);
      this.correction = correction;
      this.isRoot = isRoot;
    }

    @Override
    public void change(Object value, int sign) {
      super.change(value, sign);
      if (Numbers.isFinite((Number) value)) {
        BigDecimal square = Numbers.exactly((Number) value).pow(2);
        squares = sign > 0 ? squares.add(square) : squares.subtract(square);
      }
    }

    @Override
    public @Nullable Object result() {
      if (count <= correction || !sum.isFinite()) {
        return count <= correction ? null : Double.NaN;
      }
      BigDecimal n = BigDecimal.valueOf(count);
      BigDecimal variance =
          squares
              .multiply(n)
              .subtract(sum.exact().pow(2))
              .divide(n.multiply(BigDecimal.valueOf(count - correction)), MathContext.DECIMAL128);
      double rounded = variance.doubleValue();
      if (!isRoot) {
        return Types.DOUBLE.accept(variance);
      }
      return Double.isFinite(rounded) && rounded >= Double.MIN_NORMAL
          ? Math.sqrt(rounded)
          : Types.DOUBLE.accept(variance.sqrt(MathContext.DECIMAL128));
    }

    @Override
    public boolean needsTwo() {
      return correction > 0;
    }

    @Override
    public void write(List<@Nullable Object> out) {
      super.write(out);
      out.add(squares.stripTrailingZeros());
    }

    @Override
    public void read(Iterator<@Nullable Object> in) {
      super.read(in);
      squares = (BigDecimal) requireNonNull(in.next());
    }
  }

  private static final class Votes extends Count {
    private final boolean decisive;
    private long deciding;

    Votes(boolean decisive) {
      this.decisive = decisive;
    }

    @Override
    public void change(Object value, int sign) {
      count += sign;
      deciding += value.equals(decisive) ? sign : 0;
    }

    @Override
    public @Nullable Object result() {
      return count == 0 ? null : (deciding > 0) == decisive;
    }

    @Override
    public void write(List<@Nullable Object> out) {
      Collections.addAll(out, count, deciding);
    }

    @Override
    public void read(Iterator<@Nullable Object> in) {
      super.read(in);
      deciding = longIn(in);
    }
  }

  private static final class IntervalSum extends Count {
    private final boolean isMean;
    private long months;
    private long days;
    private Duration time = Duration.ZERO;

    IntervalSum(boolean isMean) {
      this.isMean = isMean;
    }

    @Override
    public void change(Object value, int sign) {
      Interval term = (Interval) value;
      count += sign;
      months += sign * Intervals.months(term);
      days += sign * Intervals.days(term);
      time = sign > 0 ? time.plus(Intervals.time(term)) : time.minus(Intervals.time(term));
    }

    @Override
    public @Nullable Object result() {
      try {
        Interval sum = Intervals.of(months, days, time, Interval.Adjust.NONE);
        return count == 0
            ? null
            : isMean ? Intervals.scaled(sum, BigDecimal.ONE, BigDecimal.valueOf(count)) : sum;
      } catch (IllegalArgumentException e) {
        throw new InvalidInputException("the sum is too long for an interval");
      }
    }

    @Override
    public void write(List<@Nullable Object> out) {
      Collections.addAll(out, count, months, days, time.getSeconds(), (long) time.getNano());
    }

    @Override
    public void read(Iterator<@Nullable Object> in) {
      super.read(in);
      months = longIn(in);
      days = longIn(in);
      time = Duration.ofSeconds(longIn(in), longIn(in));
    }
  }
}
