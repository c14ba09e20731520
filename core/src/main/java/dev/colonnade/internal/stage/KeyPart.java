package dev.colonnade.internal.stage;

import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.values.Name;

/**
 * One of the values that tell some rows apart. It is never null, and has an order.
 *
 * @param name what a message calls it
 */
public record KeyPart(Expr value, Direction direction, Name name) {
  /** Returns that for a value that a key may not be able to hold as it is. */
  static KeyPart of(Expr value, boolean mayBeNull, Name name) {
    return new KeyPart(
        mayBeNull || !value.type().isOrdered()
            ? KeyFunctions.orderBytes(value, value.type())
            : value,
        Direction.ASC,
        name);
  }

  /** Returns whether two keys may have it although they are equal, as -0.0 and 0.0 are. */
  boolean hasTwoZeros() {
    return hasTwoZeros(value);
  }

  static boolean hasTwoZeros(Expr value) {
    return value.type().sortsAs(Comparators.DOUBLE) || value.type().sortsAs(Comparators.FLOAT);
  }
}
