package dev.colonnade.internal.operator;

import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of an order. Nulls come last in both directions, unless {@code nullsFirst}. */
public record SortKey(Expr expr, Direction direction, boolean nullsFirst, ValueOrder order) {
  /** In the order of the expression's type. */
  public SortKey(Expr expr, Direction direction, boolean nullsFirst) {
    this(expr, direction, nullsFirst, new ValueOrder(expr.type()));
  }

  /** Returns the same order of another expression of the same type. */
  public SortKey of(Expr other) {
    return new SortKey(other, direction, nullsFirst, order);
  }

  /** With nulls last. */
  public SortKey(Expr expr, Direction direction) {
    this(expr, direction, /* nullsFirst= */ false);
  }

  /** Returns the keys by which equal values come together. */
  public static List<SortKey> ascending(List<Expr> exprs) {
    return exprs.stream().map(each -> new SortKey(each, Direction.ASC)).toList();
  }

  /** Returns the same keys, for rows that come in the order in which they are stored. */
  public static List<SortKey> asStored(List<SortKey> keys) {
    return keys.stream()
        .map(key -> new SortKey(key.expr, key.direction, key.nullsFirst, key.order.asStored()))
        .toList();
  }

  /** Returns the value of each key for a row. */
  public static List<@Nullable Object> valuesOf(List<SortKey> keys, Fields row, Context context) {
    List<@Nullable Object> values = new ArrayList<>(keys.size());
    for (SortKey key : keys) {
      values.add(key.expr.evaluate(row, context));
    }
    return values;
  }

  /** Compares what {@link #valuesOf} gave for two rows. */
  public static int compare(
      List<SortKey> keys, List<@Nullable Object> left, List<@Nullable Object> right) {
    for (int i = 0; i < keys.size(); i++) {
      int sign = keys.get(i).compare(left.get(i), right.get(i));
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  private int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null) * (nullsFirst ? -1 : 1);
    } else if (!order.exists()) {
      return Arrays.compareUnsigned(
          encode(List.of(this), List.of(left)), encode(List.of(this), List.of(right)));
    }
    return direction == Direction.ASC ? order.compare(left, right) : order.compare(right, left);
  }

  /** Returns bytes that sort as {@link #compare} does. */
  static byte[] encode(List<SortKey> keys, List<? extends @Nullable Object> values) {
    KeyWriter out = new KeyWriter();
    for (int i = 0; i < keys.size(); i++) {
      Object value = values.get(i);
      out.writeByte((value == null) == keys.get(i).nullsFirst ? 0 : 1);
      if (value != null) {
        keys.get(i).order.encode(value, keys.get(i).direction, out);
      }
    }
    return out.toByteArray();
  }
}
