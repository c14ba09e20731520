package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import java.math.BigInteger;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A comparator, applied to values that a {@link FieldType} has accepted. Thread-safe. */
public final class Order implements Comparator<Object> {
  private final ColumnComparator<?> comparator;

  Order(ColumnComparator<?> comparator) {
    this.comparator = comparator;
  }

  /** Returns the comparator, whose name and version a store records. */
  public ColumnComparator<?> comparator() {
    return comparator;
  }

  /** Returns whether {@link #decode} gives values back. */
  public boolean isDecodable() {
    return comparator instanceof ColumnComparator.Decodable<?>;
  }

  @Override
  public int compare(Object left, Object right) {
    return compare(comparator, left, right);
  }

  private static <T> int compare(ColumnComparator<T> by, Object left, Object right) {
    return by.compare(cast(by, left), cast(by, right));
  }

  /** Writes the bytes by which {@code value} sorts in {@code direction}. */
  public void encode(Object value, Direction direction, KeyWriter out) {
    encode(comparator, value, direction, out);
  }

  private static <T> void encode(
      ColumnComparator<T> by, Object value, Direction direction, KeyWriter out) {
    direction.encode(by, cast(by, value), out);
  }

  /** Moves past one value's bytes, and returns the value if this order is decodable. */
  public @Nullable Object decode(Direction direction, KeyReader in) {
    Object value = direction.decode(comparator, in);
    return value instanceof BigInteger n ? Values.narrow(n) : value;
  }

  void validate(Object value) {
    validate(comparator, value);
  }

  private static <T> void validate(ColumnComparator<T> by, Object value) {
    checkArgument(
        by.valueType() != Long.class || value instanceof Long,
        "it is outside the range of a 64-bit integer");
    by.validate(cast(by, value));
  }

  private static <T> T cast(ColumnComparator<T> by, Object value) {
    Class<T> type = by.valueType();
    return type.cast(
        type == BigInteger.class && value instanceof Long n ? BigInteger.valueOf(n) : value);
  }
}
