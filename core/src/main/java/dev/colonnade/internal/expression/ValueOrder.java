package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a type compare in an expression, which is how they sort in a key. An exact
 * number also compares with any other number, and a time or a TimeUUID with any other time.
 * Durations, which no key holds, compare by their length.
 */
public final class ValueOrder implements Comparator<Object> {
  private enum Family {
    NUMBERS,
    TIMES,
    DURATIONS,
    OWN,
    NONE
  }

  private static final ImmutableList<ColumnComparator<?>> EXACT =
      ImmutableList.of(
          Comparators.LONG,
          Comparators.INT32,
          Comparators.SHORT,
          Comparators.BYTE,
          Comparators.INTEGER,
          Comparators.DECIMAL);

  private final FieldType type;
  private final Family family;

  /** Returns the order of a type. */
  public ValueOrder(FieldType type) {
    this.type = type;
    if (type.kind() == Kind.NUMBER || EXACT.stream().anyMatch(type::sortsAs)) {
      this.family = Family.NUMBERS;
    } else if (type.kind() == Kind.DATETIME
        || type.sortsAs(Comparators.TIMESTAMP)
        || type.sortsAs(Comparators.TIME_UUID)) {
      this.family = Family.TIMES;
    } else if (type.kind() == Kind.INTERVAL) {
      this.family = Family.DURATIONS;
    } else {
      this.family = type.isOrdered() ? Family.OWN : Family.NONE;
    }
  }

  /** Returns the type. */
  public FieldType type() {
    return type;
  }

  /** Returns whether values can be less and greater, rather than just equal or not. */
  public boolean exists() {
    return family != Family.NONE;
  }

  /** Returns whether it takes numbers of any type. */
  public boolean takesAnyNumber() {
    return family == Family.NUMBERS;
  }

  /** Returns whether it takes times of any type. */
  public boolean takesAnyTime() {
    return family == Family.TIMES;
  }

  @Override
  public int compare(Object left, Object right) {
    if (family == Family.NUMBERS) {
      return Numbers.compare((Number) left, (Number) right);
    } else if (family == Family.DURATIONS) {
      return secondsIn(left).compareTo(secondsIn(right));
    } else if (family == Family.TIMES
        && (type.kind() != Kind.UUID || !(left instanceof UUID && right instanceof UUID))) {
      return Bucket.timeOf(left).compareTo(Bucket.timeOf(right));
    }
    return type.order().compare(left, right);
  }

  /** As in PostgreSQL, a month counts as 30 days, and a day as 24 hours. */
  private static BigDecimal secondsIn(Object duration) {
    Interval parts = (Interval) duration;
    long days = (parts.years() * 12 + parts.months()) * 30 + parts.weeks() * 7 + parts.days();
    long seconds = ((days * 24 + parts.hours()) * 60 + parts.minutes()) * 60 + parts.seconds();
    return BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(parts.nanos(), 9));
  }

  /** Returns whether two values are equal. Here, as in GROUP BY, null equals null. */
  public boolean areEqual(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null && right == null;
    } else if (exists()) {
      return compare(left, right) == 0;
    }
    return (left instanceof Number a && right instanceof Number b)
        ? Numbers.compare(a, b) == 0
        : Tuple.of(left).equals(Tuple.of(right));
  }

  /** Returns the value of the type that equals {@code value}, or null if it has none. */
  public @Nullable Object exactly(Object value) {
    try {
      Object exact =
          (type.kind() == Kind.INTEGER
                  && value instanceof Number number
                  && !Numbers.isExact(number)
                  && Numbers.isFinite(number))
              ? Values.toDecimal(number)
              : value;
      Object own = type.accept(requireNonNull(Numbers.narrowFor(type, exact)));
      boolean wasRounded =
          value instanceof Number a && own instanceof Number b && Numbers.compare(a, b) != 0;
      return wasRounded ? null : own;
    } catch (InvalidInputException e) {
      return null;
    }
  }

  /**
   * Writes bytes that sort as a value of the type does; for a type with no order, that are equal as
   * it is.
   */
  public void encode(Object value, Direction direction, KeyWriter out) {
    if (type.isOrdered()) {
      type.order().encode(value, direction, out);
    } else if (family == Family.DURATIONS) {
      direction.encode(Comparators.DECIMAL, secondsIn(value), out);
    } else if (value instanceof Number number) {
      // Minus infinity, what is finite, infinity, NaN.
      boolean finite = Numbers.isFinite(number);
      direction.encode(Comparators.DOUBLE, finite ? 0 : number.doubleValue(), out);
      direction.encode(
          Comparators.DECIMAL, finite ? Values.toDecimal(number) : BigDecimal.ZERO, out);
    } else {
      direction.encode(Comparators.DOUBLE, 1.0, out);
      direction.encode(Comparators.BYTES, Bytes.copyOf(Tuple.of(inOneOrder(value)).toBytes()), out);
    }
  }

  /** Maps are equal whatever the order of their entries. */
  private static @Nullable Object inOneOrder(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> sorted = new LinkedHashMap<>();
      map.keySet().stream()
          .sorted(Comparator.comparing(key -> Values.toLiteral(inOneOrder(key))))
          .forEachOrdered(key -> sorted.put(inOneOrder(key), inOneOrder(map.get(key))));
      return sorted;
    }
    return value instanceof List<?> list
        ? list.stream().map(each -> inOneOrder(each)).toList()
        : value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueOrder that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
