package dev.colonnade.internal.derive;

import com.google.common.hash.Hashing;
import dev.colonnade.engine.Cell;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sums of hashes show in two scans whether a view is right; only a wrong one costs lookups. */
final class SortedViewAudit implements Derivation.Audit {
  private final SortedView view;
  private final RecordReader reader;
  private final boolean comparesTimestamps;
  private long balance;

  SortedViewAudit(SortedView view, RecordReader reader, boolean comparesTimestamps) {
    this.comparesTimestamps = comparesTimestamps;
    this.view = view;
    this.reader = reader;
  }

  @Override
  public void expect(StoredRecord record) {
    balance += hash(view.entryOf(record));
  }

  @Override
  public long finish(Consumer<String> problems) {
    long entries = 0;
    for (RecordCursor all = reader.scan(view.target()); all.hasNext(); entries++) {
      balance -= hash(all.next());
    }
    if (balance != 0) {
      reader.scan(view.source()).forEachRemaining(record -> checkHasEntry(record, problems));
      reader.scan(view.target()).forEachRemaining(entry -> checkHasRecord(entry, problems));
    }

    return entries;
  }

  private void checkHasEntry(StoredRecord record, Consumer<String> problems) {
    StoredRecord expected = view.entryOf(record);
    Cell actual =
        expected == null ? null : reader.cells().get(view.target().table(), expected.cell().key());
    if (hash(actual == null ? null : new StoredRecord(view.target(), actual)) != hash(expected)) {
      problems.accept(
          "the entry for "
              + view.source().describe(record.identity())
              + (actual == null ? " is missing" : " is out of date"));
    }
  }

  private void checkHasRecord(StoredRecord entry, Consumer<String> problems) {
    StoredRecord record = reader.get(view.source(), view.sourceOf(entry));
    if (record == null || !Arrays.equals(view.keyOf(record), entry.cell().key())) {
      problems.accept(
          "the entry " + view.target().describe(entry.identity()) + " belongs to no record");
    }
  }

  private long hash(@Nullable StoredRecord entry) {
    if (entry == null) {
      return 0;
    }
    // An entry that is older than a change of its fields has other bytes for the same values.
    Layout layout = entry.layout();
    boolean isCurrent =
        layout.storage().slots().isEmpty()
            && entry.value().size() >= layout.schema().format().fields().size();
    Cell cell = isCurrent ? entry.cell() : entry.cellIn(layout);
    ByteBuffer bytes = ByteBuffer.allocate(16 + cell.key().length + cell.payload().length);
    bytes
        .putLong(comparesTimestamps ? cell.timestamp() : 0)
        .putLong(cell.expiresAt())
        .put(cell.key())
        .put(cell.payload());
    return Hashing.farmHashFingerprint64().hashBytes(bytes.array()).asLong();
  }
}
