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

  /** Takes a key of a table from one payload to another. Null stands for none. */
  static void change(
      Layout table,
      byte[] key,
      byte @Nullable [] before,
      byte @Nullable [] after,
      Derivation.Output out) {
    if (!Arrays.equals(before, after)) {
      long timestamp = out.timestamp();
      out.replace(table, cellOf(key, timestamp, before), cellOf(key, timestamp, after), timestamp);
    }
  }

  private static @Nullable Cell cellOf(byte[] key, long timestamp, byte @Nullable [] payload) {
    return payload == null ? null : new Cell(key, timestamp, Cell.NEVER, payload);
  }
}
