package dev.colonnade.internal.derive;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.values.Tuple;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stage keeps what it computes: the view's results, or a {@link StateTable} of rows. */
record ResultTable(Layout layout) {
  /** Returns the key of the result that has these identity values. */
  byte[] keyOf(List<? extends @Nullable Object> identity) {
    return layout.keyOf(layout.accept(0, identity));
  }

  /** Returns what some values of the identity, from {@code first} on, add to a key. */
  byte[] bytesOf(int first, List<? extends @Nullable Object> values) {
    return layout.bytesOf(first, layout.accept(first, values));
  }

  /** Returns the payload of a result; or null if it has a null where format 2 kept none. */
  byte @Nullable [] payloadOf(List<@Nullable Object> fields) {
    boolean isPacked = StateTable.is(layout);
    for (int i = 0; !isPacked && i < fields.size(); i++) {
      if (fields.get(i) == null && !layout.fields().get(i).nullable()) {
        return null;
      }
    }
    List<@Nullable Object> values = fields.subList(layout.identitySize(), fields.size());
    return layout.payloadOf(
        layout.accept(0, fields.subList(0, layout.identitySize())),
        isPacked
            ? Tuple.of(Bytes.copyOf(RowCodec.encode(values)))
            : layout.schema().format().tupleOf(values));
  }

  /** Returns the payload that a key has, or null. */
  byte @Nullable [] read(byte[] key, Derivation.Output out) {
    Cell cell = out.reader().cells().get(layout.table(), key);
    return cell == null ? null : cell.payload();
  }

  /** Takes a key from one payload to another. Null stands for none. */
  void change(
      byte[] key, byte @Nullable [] before, byte @Nullable [] after, Derivation.Output out) {
    if (!Arrays.equals(before, after)) {
      long timestamp = out.timestamp();
      out.replace(layout, cellOf(key, timestamp, before), cellOf(key, timestamp, after), timestamp);
    }
  }

  private static @Nullable Cell cellOf(byte[] key, long timestamp, byte @Nullable [] payload) {
    return payload == null ? null : new Cell(key, timestamp, Cell.NEVER, payload);
  }
}
