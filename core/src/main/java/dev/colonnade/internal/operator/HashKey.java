package dev.colonnade.internal.operator;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row an object that equals that of another row just if their keys are equal. Immutable.
 */
public final class HashKey {
  /** Stands for a null, which here equals a null. */
  private static final Object NULL = false;

  private final Expr[] exprs;
  private final ValueOrder[] orders;

  /** Each key is compared in its own order, which may take values of other types too. */
  public HashKey(List<SortKey> keys) {
    this.exprs = keys.stream().map(SortKey::expr).toArray(Expr[]::new);
    this.orders = keys.stream().map(SortKey::order).toArray(ValueOrder[]::new);
  }

  Object of(Fields row, Context context) {
    if (exprs.length == 1) {
      return canonical(orders[0], exprs[0].evaluate(row, context));
    }
    Object[] values = new Object[exprs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = canonical(orders[i], exprs[i].evaluate(row, context));
    }
    return Arrays.asList(values);
  }

  /** Returns what {@link #of} gives if there is one key, and it is null. */
  static Object ofNull() {
    return NULL;
  }

  static boolean hasNull(Object key) {
    return key instanceof List<?> values ? values.contains(NULL) : key.equals(NULL);
  }

  /** No key's bytes start with those of another. */
  static byte[] toBytes(Object key) {
    return RowCodec.encode(List.of(key));
  }

  private static Object canonical(ValueOrder order, @Nullable Object value) {
    if (value == null) {
      return NULL;
    } else if (order.takesAnyNumber()) {
      return value instanceof Long ? value : canonical((Number) value);
    } else if (order.isIdentity()) {
      return value;
    } else if (order.takesAnyTime() && order.type().kind() != Kind.UUID) {
      return Bucket.timeOf(value);
    }
    KeyWriter out = new KeyWriter();
    order.encode(value, Direction.ASC, out);
    return Bytes.copyOf(out.toByteArray());
  }

  private static Object canonical(Number number) {
    if (!Numbers.isExact(number) && !Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    BigDecimal plain = Values.toDecimal(number).stripTrailingZeros();
    boolean isLong =
        plain.scale() <= 0
            && plain.precision() - plain.scale() <= 19
            && plain.toBigInteger().bitLength() < Long.SIZE;
    return isLong ? (Object) plain.longValue() : plain;
  }
}
