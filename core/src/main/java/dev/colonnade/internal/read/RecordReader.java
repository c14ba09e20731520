package dev.colonnade.internal.read;

import static com.google.common.base.Preconditions.checkState;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads records as they are at one moment, until it is closed. Not thread-safe. */
public final class RecordReader implements AutoCloseable {
  private final Database database;
  private final CellReader cells;
  private final long second;
  private final Runnable release;
  private boolean closed;

  /** What has expired by {@code second} is not there. */
  public RecordReader(Database database, CellReader cells, long second, Runnable release) {
    this.database = database;
    this.cells = cells;
    this.second = second;
    this.release = release;
  }

  /** Returns the record with these accepted identity values, or null. */
  public @Nullable StoredRecord get(Layout layout, List<Object> identity) {
    checkOpen();
    return live(layout, cells.get(layout.table(), layout.keyOf(identity)));
  }

  /**
   * Starts to read a selection.
   *
   * @param expected how many records the caller will probably take, from each row if it skips rows
   * @throws InvalidInputException if a value in the selection is of the wrong type
   */
  public RecordCursor select(Layout layout, Selection selection, long expected) {
    checkOpen();
    return new RecordCursor(this, layout, new SpanPlan(layout, selection), expected);
  }

  /** Starts to read every record, in stored order. */
  public RecordCursor scan(Layout layout) {
    return select(layout, Selection.ALL, Long.MAX_VALUE);
  }

  /** Counts the records of a selection, by reading them. */
  private long count(Layout layout, Selection selection) {
    long count = 0;
    for (RecordCursor records = select(layout, selection, Long.MAX_VALUE);
        records.hasNext();
        records.next()) {
      count++;
    }
    return count;
  }

  /**
   * Returns 1 plus the number of records that a read in this direction meets before any that starts
   * with {@code values}, among those that share the first {@code fixed} of them.
   *
   * @param values accepted values of the row key and of some of the column name
   * @param bucket in a bucketed family, a time in the bucket of those records; otherwise null
   */
  public long rank(
      Layout layout, List<Object> values, int fixed, @Nullable Object bucket, boolean reversed) {
    int keySize = layout.keySize();
    byte[] row = layout.bytesOf(0, values.subList(0, keySize));
    Span among = Span.ALL;
    if (bucket != null) {
      row = Cut.join(row, layout.bucketBytesOf(bucket));
      // Buckets continue each other only in the order of the field that they are made from.
      among = layout.bucketSource() == fixed ? Span.ALL : Span.of(row);
    }
    byte[] tied = Cut.join(row, layout.bytesOf(keySize, values.subList(keySize, values.size())));
    Selection ahead =
        Selection.startingWith(values.subList(0, fixed)).within(among.beyond(tied, !reversed));
    return 1 + count(layout, ahead);
  }

  /** As above, for the records that tie with {@code record} on its first {@code tied} fields. */
  public long rank(StoredRecord record, int fixed, int tied, boolean reversed) {
    Layout layout = record.layout();
    Object bucket = layout.bucketSource() < 0 ? null : record.get(layout.bucketSource());
    return rank(layout, record.identity().subList(0, tied), fixed, bucket, reversed);
  }

  /** Returns how far the rank of {@code later} is from that of {@code earlier}, in one ranking. */
  public long distance(
      StoredRecord earlier, StoredRecord later, int fixed, int tied, boolean reversed) {
    byte[] first = (reversed ? later : earlier).prefix(tied);
    byte[] last = (reversed ? earlier : later).prefix(tied);
    Span between =
        reversed
            ? new Span(Cut.after(first), Cut.after(last))
            : new Span(Cut.before(first), Cut.before(last));
    return count(
        later.layout(), Selection.startingWith(later.identity().subList(0, fixed)).within(between));
  }

  /** Returns the entry that {@code record} has in a view of its family, or null if it has none. */
  public @Nullable StoredRecord entryOf(StoredRecord record, Layout view) {
    return live(view, new View(record.layout().schema(), view).entryOf(record));
  }

  public long second() {
    return second;
  }

  public CellReader cells() {
    return cells;
  }

  public @Nullable StoredRecord live(Layout layout, @Nullable Cell cell) {
    return cell != null && cell.isLiveAt(second) ? new StoredRecord(layout, cell) : null;
  }

  public void checkOpen() {
    database.checkOpen();
    checkState(!closed, "the cursor is closed");
  }

  @Override
  public void close() {
    closed = true;
    release.run();
  }
}
