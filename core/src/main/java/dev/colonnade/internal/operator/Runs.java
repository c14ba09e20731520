package dev.colonnade.internal.operator;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether each row of a series has the same keys as the one before. Not thread-safe. */
public final class Runs {
  private final List<SortKey> keys;
  private final Context context;
  private @Nullable List<@Nullable Object> last;

  /** Starts before the first row. */
  public Runs(List<SortKey> keys, Context context) {
    this.keys = keys;
    this.context = context;
  }

  /** Returns whether a row has the keys of the last that was {@linkplain #take taken}. */
  boolean continues(Fields row) {
    return last != null && SortKey.compare(keys, last, SortKey.valuesOf(keys, row, context)) == 0;
  }

  /** As {@link #continues}; and makes it the last. */
  @CanIgnoreReturnValue
  public boolean take(Fields row) {
    List<@Nullable Object> before = last;
    last = SortKey.valuesOf(keys, row, context);
    return before != null && SortKey.compare(keys, before, last) == 0;
  }
}
