package dev.colonnade.internal.operator;

import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import org.jspecify.annotations.Nullable;

/** Picks the least or the greatest of values, and of equal ones the same whichever came first. */
record Extreme(ValueOrder order, Direction direction) {
  Object of(@Nullable Object one, Object other) {
    int sign = one == null ? 0 : order.compare(one, other);
    if (one == null || sign == 0) {
      return Types.plainer(one, other);
    }
    return (sign < 0) == (direction == Direction.ASC) ? one : other;
  }
}
