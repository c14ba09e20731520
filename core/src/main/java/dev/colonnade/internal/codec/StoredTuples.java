package dev.colonnade.internal.codec;

import com.google.common.base.Throwables;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tuples as a store holds them. The constructors that trust their caller are no part of the API, so
 * they are private to {@link Tuple}'s package, and this reaches them by method handles.
 */
public final class StoredTuples {
  private static final MethodHandle STORED =
      find(Tuple.class, "stored", byte[].class, TupleFormat.class);
  private static final MethodHandle LABELLED =
      find(Tuple.class, "labelled", Object[].class, TupleFormat.class);
  private static final MethodHandle TRAILER = find(Tuple.class, "trailerOf", byte[].class);
  private static final MethodHandle DECODED = find(Tuple.class, "decoded", Tuple.class);
  private static final MethodHandle FIELDS =
      find(IntFunction.class, "fieldsOf", byte[].class, TupleFormat.class);

  private StoredTuples() {}

  private static MethodHandle find(Class<?> result, String factory, Class<?>... parameters) {
    try {
      return MethodHandles.privateLookupIn(Tuple.class, MethodHandles.lookup())
          .findStatic(Tuple.class, factory, MethodType.methodType(result, parameters));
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

  /**
   * Returns what decodes the declared fields of the tuple {@link #at} the start of {@code payload},
   * by position, without a search from the start for each. It is not thread-safe.
   */
  @SuppressWarnings("unchecked") // As Tuple declares it.
  static IntFunction<@Nullable Object> fieldsOf(byte[] payload, TupleFormat format) {
    try {
      return (IntFunction<@Nullable Object>) FIELDS.invokeExact(payload, format);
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
