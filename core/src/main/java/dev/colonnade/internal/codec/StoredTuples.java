package dev.colonnade.internal.codec;

import com.google.common.base.Throwables;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Tuples as a store holds them. The constructors that trust their caller are no part of the API, so
 * they are private to {@link Tuple}'s package, and this reaches them by method handles.
 */
public final class StoredTuples {
  private static final MethodHandle STORED = find("stored", byte[].class, TupleFormat.class);
  private static final MethodHandle LABELLED = find("labelled", Object[].class, TupleFormat.class);
  private static final MethodHandle TRAILER = find("trailerOf", byte[].class);
  private static final MethodHandle DECODED = find("decoded", Tuple.class);

  private StoredTuples() {}

  private static MethodHandle find(String factory, Class<?>... parameters) {
    try {
      return MethodHandles.privateLookupIn(Tuple.class, MethodHandles.lookup())
          .findStatic(Tuple.class, factory, MethodType.methodType(Tuple.class, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Tuple lacks " + factory, e);
    }
  }

  /**
   * Returns the tuple with which {@code payload} starts, unchecked and not copied. The caller
   * vouches that it was written under {@code format}, and never changes the array.
   */
  public static Tuple at(byte[] payload, TupleFormat format) {
    try {
      return (Tuple) STORED.invokeExact(payload, format);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns the tuple that follows the first in {@code payload}. */
  public static Tuple second(byte[] payload) {
    try {
      return (Tuple) TRAILER.invokeExact(payload);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns the same tuple with all its fields decoded, to be read many times. */
  public static Tuple decoded(Tuple tuple) {
    try {
      return (Tuple) DECODED.invokeExact(tuple);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /**
   * Returns {@code values}, unchecked and not copied, as a tuple whose fields have the names of
   * {@code format}.
   */
  public static Tuple labelled(@Nullable Object[] values, TupleFormat format) {
    try {
      return (Tuple) LABELLED.invokeExact(values, format);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static AssertionError unchecked(Throwable thrown) {
    Throwables.throwIfUnchecked(thrown);
    return new AssertionError("none of them throws a checked exception", thrown);
  }
}
