package dev.colonnade.internal.derive;

import dev.colonnade.engine.Cell;
import dev.colonnade.internal.codec.Layout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the results of a view's SELECT are kept, by their identity. */
record ResultTable(Layout layout) {
  /** Returns the key of the result that has these identity values. */
  byte[] keyOf(List<? extends @Nullable Object> identity) {
    return layout.keyOf(layout.accept(0, identity));
  }

  /** Returns the payload of a result; or null if it has a null in the view's key or name. */
  byte @Nullable [] payloadOf(List<@Nullable Object> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i) == null && !layout.fields().get(i).nullable()) {
        return null;
      }
    }
    return layout.encode(fields, 0).payload();
  }

  /**
   * Makes a key of a table have a payload, or none, unless it has that already.
   *
   * @param isNew whether it is known to have none so far
   */
  static void set(
      Layout table, byte[] key, byte @Nullable [] payload, boolean isNew, Derivation.Output out) {
    Cell before = isNew ? null : out.reader().cells().get(table.table(), key);
    if (!Arrays.equals(before == null ? null : before.payload(), payload)) {
      Cell after = payload == null ? null : new Cell(key, out.timestamp(), Cell.NEVER, payload);
      out.replace(table, before, after, out.timestamp());
    }
  }
}
