package dev.colonnade.internal.operator;

import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.read.RecordCursor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one selection of one table, in its order. It reads nothing until it is asked. Not
 * thread-safe.
 */
public final class SliceReader {
  private final RecordCursor records;
  private final Function<StoredRecord, Fields> fields;
  private final Function<StoredRecord, byte[]> partitionOf;
  private @Nullable StoredRecord last;

  /** {@code partitionOf} gives the start of the keys that {@link #skipPartition} passes. */
  public SliceReader(
      RecordCursor records,
      Function<StoredRecord, Fields> fields,
      Function<StoredRecord, byte[]> partitionOf) {
    this.records = records;
    this.fields = fields;
    this.partitionOf = partitionOf;
  }

  /** Returns the next row, or null at the end. */
  @Nullable Fields poll() {
    last = records.hasNext() ? records.next() : null;
    return last == null ? null : fields.apply(last);
  }

  /** See {@link RecordCursor#advance}. */
  long advance(long most) {
    return records.advance(most);
  }

  /** Passes, unread, the rest of the partition of the last row. */
  void skipPartition() {
    if (last != null) {
      records.skip(partitionOf.apply(last));
    }
  }
}
