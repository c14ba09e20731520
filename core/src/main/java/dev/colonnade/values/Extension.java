package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;

/**
 * A MessagePack extension that Colonnade does not interpret, which {@code any} keeps as it came.
 *
 * @param type from 0 to 127, but not one of decimal (1), uuid (2), datetime (4) and interval (6)
 */
public record Extension(int type, Bytes payload) {
  /**
   * Checks the type.
   *
   * @throws IllegalArgumentException if the type is reserved or has a class of its own
   */
  public Extension {
    checkArgument(
        type >= 0 && type <= Byte.MAX_VALUE && !Extensions.isInterpreted(type),
        "MessagePack extension %s is not supported here",
        type);
  }
}
