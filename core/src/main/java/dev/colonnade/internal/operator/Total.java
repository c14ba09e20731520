package dev.colonnade.internal.operator;

import dev.colonnade.values.FieldType;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of an aggregate that can take a value out again. It depends only on which values it has
 * now, and not on their order nor on those that have left. Not thread-safe.
 */
public interface Total {
  /** Makes the total of no values of a type. */
  interface Factory {
    /** Returns a new one. */
    Total of(FieldType type);
  }

  /** Adds a value, or with a {@code sign} of -1 takes out one that was added. */
  void change(Object value, int sign);

  /** Returns the aggregate of the values that it has. */
  @Nullable Object result();

  /** Appends its state, which a view stores. That form must never change. */
  void write(List<@Nullable Object> out);

  /** Takes over what {@link #write} wrote. */
  void read(Iterator<@Nullable Object> in);

  /** Returns whether the result of a single value is null. */
  default boolean needsTwo() {
    return false;
  }
}
