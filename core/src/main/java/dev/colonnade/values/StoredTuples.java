package dev.colonnade.values;

import org.jspecify.annotations.Nullable;

/**
 * Tuples as a store holds them. This is no part of the API: it is public for {@code
 * dev.colonnade.internal} alone.
 */
public final class StoredTuples {
  private StoredTuples() {}

  /**
   * Returns the tuple with which {@code payload} starts, unchecked and not copied. The caller
   * vouches that it was written under {@code format}, and never changes the array.
   */
  public static Tuple at(byte[] payload, TupleFormat format) {
    return Tuple.stored(payload, format);
  }

  /** Returns the tuple that follows the first in {@code payload}. */
  public static Tuple second(byte[] payload) {
    return at(payload, TupleFormat.ANY).trailer();
  }

  /** Returns the same tuple with all its fields decoded, to be read many times. */
  public static Tuple decoded(Tuple tuple) {
    return tuple.decoded();
  }

  /**
   * Returns {@code values}, unchecked and not copied, as a tuple whose fields have the names of
   * {@code format}.
   */
  public static Tuple labelled(@Nullable Object[] values, TupleFormat format) {
    return new Tuple(format, values, null, /* trailed= */ false);
  }
}
