package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.Elements;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePack;

/**
 * How the values of a type compare in an expression, which is how they sort in a key, except that
 * -0.0 equals 0.0. An exact number also compares with any other number, and a time or a TimeUUID
 * with any other time. Durations, which no key holds, compare by their length.
 */
public final class ValueOrder implements Comparator<Object> {
  private enum Family {
    NUMBERS,
    TIMES,
    DATES,
    DURATIONS,
    PLAIN_TEXT,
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
  private final boolean asStored;

  /** Returns the order of a type. */
  public ValueOrder(FieldType type) {
    this(type, /* asStored= */ false);
  }

  private ValueOrder(FieldType type, boolean asStored) {
    this.type = type;
    this.asStored = asStored;
    if (type.kind() == Kind.NUMBER
        || (type.kind().isNumeric() && Iterables.any(EXACT, type::sortsAs))) {
      this.family = Family.NUMBERS;
    } else if (type.kind() == Kind.DATETIME
        || type.sortsAs(Comparators.TIMESTAMP)
        || type.sortsAs(Comparators.TIME_UUID)) {
      this.family = Family.TIMES;
    } else if (type.kind() == Kind.INTERVAL) {
      this.family = Family.DURATIONS;
    } else if (type.sortsAs(Comparators.DATE)) {
      this.family = Family.DATES;
    } else if (type.isPlainText()) {
      this.family = Family.PLAIN_TEXT;
    } else {
      this.family = type.isOrdered() ? Family.OWN : Family.NONE;
    }
  }

  /** Returns the order in which stored keys come, where -0.0 is just before 0.0. */
  public ValueOrder asStored() {
    return new ValueOrder(type, /* asStored= */ true);
  }

  /** Plain text compares with a time of day or an address, and is refused if it is none. */
  private Object keyOf(Object value) {
    if (type.isParsedText()) {
      return type.accept(value);
    }
    return asStored ? value : Numbers.withoutNegativeZero(value);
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

  /** Returns whether values are equal exactly if {@link Object#equals} says so. */
  public boolean isIdentity() {
    return family == Family.PLAIN_TEXT || family == Family.DATES;
  }

  @Override
  public int compare(Object left, Object right) {
    if (family == Family.NUMBERS) {
      return Numbers.compare((Number) left, (Number) right);
    } else if (family == Family.DATES) {
      return ((LocalDate) left).compareTo((LocalDate) right);
    } else if (family == Family.DURATIONS) {
      return Intervals.length((Interval) left).compareTo(Intervals.length((Interval) right));
    } else if (family == Family.TIMES
        && (type.kind() != Kind.UUID || !(left instanceof UUID && right instanceof UUID))) {
      return Bucket.timeOf(left).compareTo(Bucket.timeOf(right));
    }
    return type.order().compare(keyOf(left), keyOf(right));
  }

  /** Returns whether two values are equal. Here, as in GROUP BY, null equals null. */
  public boolean areEqual(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null && right == null;
    } else if (isIdentity()) {
      return left.equals(right);
    } else if (exists()) {
      return compare(left, right) == 0;
    }
    return (left instanceof Number a && right instanceof Number b)
        ? Numbers.compare(a, b) == 0
        : Arrays.equals(bytesOf(left), bytesOf(right));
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
      return wasRounded(value, own) ? null : own;
    } catch (InvalidInputException e) {
      return null;
    }
  }

  /**
   * Returns the values of {@code exprs} as a key in these orders has them, or null if none could.
   */
  public static @Nullable List<Object> keyOf(
      List<Expr> exprs, List<ValueOrder> orders, Fields row, Context context) {
    List<Object> key = new ArrayList<>(exprs.size());
    for (int i = 0; i < exprs.size(); i++) {
      Object given = exprs.get(i).evaluate(row, context);
      Object value = given == null ? null : orders.get(i).exactly(given);
      if (value == null) {
        return null;
      }
      key.add(value);
    }
    return key;
  }

  private static boolean wasRounded(Object given, Object accepted) {
    if (given instanceof Number a) {
      return accepted instanceof Number b && Numbers.compare(a, b) != 0;
    }
    return accepted instanceof Instant time && !time.equals(Bucket.timeOf(given));
  }

  /**
   * Writes bytes that sort as a value of the type does; for a type with no order, that are equal as
   * it is.
   */
  public void encode(Object value, Direction direction, KeyWriter out) {
    if (type.isOrdered()) {
      type.order().encode(keyOf(value), direction, out);
    } else if (family == Family.DURATIONS) {
      direction.encode(Comparators.DECIMAL, Intervals.length((Interval) value), out);
    } else if (value instanceof Number number) {
      // Minus infinity, what is finite, infinity, NaN.
      boolean finite = Numbers.isFinite(number);
      direction.encode(Comparators.DOUBLE, finite ? 0 : number.doubleValue(), out);
      direction.encode(
          Comparators.DECIMAL, finite ? Values.toDecimal(number) : BigDecimal.ZERO, out);
    } else {
      direction.encode(Comparators.DOUBLE, 1.0, out);
      direction.encode(Comparators.BYTES, Bytes.copyOf(contentOf(value)), out);
    }
  }

  /** Collections are equal if their elements are, and maps whatever the order of their entries. */
  private byte[] contentOf(Object value) {
    Elements elements = type.elements().orElse(null);
    ValueOrder ofValues = new ValueOrder(elements == null ? Types.ANY : elements.values());
    if (value instanceof Map<?, ?> map) {
      ValueOrder ofKeys =
          new ValueOrder(
              elements == null ? Types.ANY : requireNonNullElse(elements.keys(), Types.ANY));
      List<byte[]> entries = new ArrayList<>();
      map.forEach(
          (key, each) -> entries.add(Cut.join(ofKeys.bytesOf(key), ofValues.bytesOf(each))));
      entries.sort(Arrays::compareUnsigned);
      return marked(MessagePack.Code.MAP32, entries);
    }
    return value instanceof List<?> list
        ? marked(MessagePack.Code.ARRAY32, Lists.transform(list, ofValues::bytesOf))
        : Tuple.of(value).toBytes();
  }

  /** No tuple of one field starts with such a mark. */
  private static byte[] marked(byte mark, List<byte[]> parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(mark);
    parts.forEach(out::writeBytes);
    return out.toByteArray();
  }

  private byte[] bytesOf(@Nullable Object value) {
    KeyWriter out = new KeyWriter();
    out.writeByte(value == null ? 0 : 1);
    if (value != null) {
      encode(value, Direction.ASC, out);
    }
    return out.toByteArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueOrder that && type.equals(that.type) && asStored == that.asStored;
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
