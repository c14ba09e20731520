package dev.colonnade.internal.operator;

import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.ExactSum;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.internal.expression.TextFunctions;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Computes an aggregate that has to see all its values, in order. */
interface Summary {
  /**
   * Returns the result.
   *
   * @param count how many values there are, with those that DISTINCT leaves out; at least one
   * @param parameter the value of {@link Aggregate#parameter}
   */
  @Nullable Object of(Iterator<Object> sorted, long count, @Nullable Object parameter);

  /** Of an even number of values, the average of the two in the middle. */
  static Object median(Iterator<Object> sorted, long count, @Nullable Object unused) {
    ExactSum middle = new ExactSum();
    middle.add(valueAt((count - 1) / 2, sorted));
    if (count % 2 == 0) {
      middle.add(sorted.next());
    }
    return middle.middle(2 - count % 2);
  }

  /** The value at a fraction of the way from the first to the last, along a straight line. */
  static @Nullable Object interpolated(
      Iterator<Object> sorted, long count, @Nullable Object fraction) {
    if (fraction == null) {
      return null;
    }
    BigDecimal place = share(fraction, count - 1);
    BigDecimal beyond = place.remainder(BigDecimal.ONE).stripTrailingZeros();
    Number low = Numbers.of(valueAt(place.longValue(), sorted));
    Number high = beyond.signum() == 0 ? low : Numbers.of(sorted.next());
    if (!Numbers.isFinite(low) || !Numbers.isFinite(high)) {
      return low.doubleValue() + high.doubleValue();
    }
    BigDecimal from = Values.toDecimal(low);
    BigDecimal rise = Values.toDecimal(high).subtract(from);
    BigDecimal result = from.add(rise.multiply(beyond)).stripTrailingZeros();
    return Numbers.isExact(low) && Numbers.isExact(high)
        ? result.setScale(Ints.max(0, result.scale(), rise.scale()))
        : (Object) result.doubleValue();
  }

  /** The first value up to which there are that fraction of them. */
  static @Nullable Object discrete(Iterator<Object> sorted, long count, @Nullable Object fraction) {
    return fraction == null
        ? null
        : valueAt(share(fraction, count).setScale(0, RoundingMode.CEILING).longValue() - 1, sorted);
  }

  static Object joined(Iterator<Object> sorted, long unused, @Nullable Object separator) {
    return TextFunctions.join(
        separator == null ? "" : Values.toText(separator), (Iterable<Object>) () -> sorted);
  }

  private static Object valueAt(long index, Iterator<Object> values) {
    for (long i = 0; i < index; i++) {
      values.next();
    }
    return values.next();
  }

  private static BigDecimal share(Object fraction, long of) {
    Number number = Numbers.of(fraction);
    BigDecimal exact = Numbers.isFinite(number) ? Values.toDecimal(number) : BigDecimal.TEN;
    if (exact.signum() < 0 || exact.compareTo(BigDecimal.ONE) > 0) {
      throw new InvalidInputException(
          "a percentile is a fraction from 0 to 1, not " + Values.describe(fraction),
          "write 0.9 for the 90th");
    }
    return exact.multiply(BigDecimal.valueOf(of));
  }
}
