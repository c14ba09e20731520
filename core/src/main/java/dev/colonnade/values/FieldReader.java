package dev.colonnade.values;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the declared fields of a stored tuple, one at a time and in any order. It steps over the
 * others, each once, and checks only their lengths. Not thread-safe.
 */
final class FieldReader implements IntFunction<@Nullable Object> {
  private final ValueReader in;
  private final List<Field> fields;

  /** Where each field starts, for the first {@link #found} of them. */
  private final int[] starts;

  private int found;

  /** {@code payload} starts with a tuple that was written under {@code format}. */
  FieldReader(byte[] payload, TupleFormat format) {
    this.in = new ValueReader(payload, 0, payload.length);
    this.fields = format.fields();
    try {
      this.starts = new int[Math.min(in.readSize(), fields.size())];
    } catch (IllegalArgumentException e) {
      throw Tuple.damaged(e);
    }
    if (starts.length > 0) {
      starts[found++] = in.position();
    }
  }

  /** Returns a declared field, which is null if it was left out. */
  @Override
  public @Nullable Object apply(int index) {
    if (index >= starts.length) {
      return null;
    }
    try {
      for (; found <= index; found++) {
        starts[found] = in.endOf(starts[found - 1]);
      }
      in.moveTo(starts[index]);
      return in.read(fields.get(index).type());
    } catch (IllegalArgumentException e) {
      throw Tuple.damaged(e);
    }
  }
}
