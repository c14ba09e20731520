package dev.colonnade.internal.transaction;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.read.SpanPlan;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes records for one statement: reads what it must, and gives them timestamps. Not
 * thread-safe.
 */
public final class RecordWriter {
  private final WriteTransaction transaction;

  private final CellWriter cells;
  private final Timestamps timestamps;
  private final long second;

  /** The family that it was last asked for. */
  private @Nullable FamilySchema previous;

  RecordWriter(WriteTransaction transaction) {
    this.transaction = transaction;

    this.cells = transaction.cells();
    this.timestamps = transaction.context().timestamps();
    this.second = transaction.second();
  }

  /**
   * Returns the present layout of a family, with which its records must be encoded.
   *
   * @throws InvalidInputException if it is a view, or {@link BlindWrites} forbids the write
   */
  public Layout layout(QualifiedName family) {
    Layout layout = transaction.catalog().program().writable(family);
    if (transaction.isExplicit()) {
      BlindWrites.checkMayTransact(layout.schema());
    } else if (previous != null) {
      BlindWrites.checkMayBatch(previous, layout.schema());
    }
    previous = layout.schema();
    transaction.use(layout.table().schema().name());
    return layout;
  }

  /**
   * Returns the present layout of a family whose records were encoded before the lock was taken.
   *
   * @throws OutdatedLayoutException if the family has changed since
   */
  public Layout confirm(Layout earlier) {
    Layout present = layout(earlier.schema().name());
    boolean isSame =
        present == earlier
            || (present.table().id() == earlier.table().id()
                && present.schema().equals(earlier.schema())
                && present.storage().equals(earlier.storage()));
    if (!isSame) {
      throw new OutdatedLayoutException(earlier.schema().name().name());
    }
    return present;
  }

  /**
   * Starts to write records. With no {@code onConflict}, each replaces any that has its key and is
   * not newer.
   */
  public Insertion insertInto(
      Layout layout, WriteOptions options, @Nullable OnConflict onConflict) {
    return new Insertion(this, transaction, layout, options, onConflict);
  }

  /** Writes a record, which replaces any that has its key and is not newer. */
  public void put(Layout layout, EncodedRecord record, WriteOptions options) {
    insertInto(layout, options, null).add(record);
  }

  /**
   * Returns the record with these accepted identity values, or null, in order to {@link #update}
   * it.
   */
  public @Nullable StoredRecord find(Layout layout, List<Object> identity) {
    BlindWrites.checkMayRead(layout.schema());
    byte[] key = layout.keyOf(identity);
    Cell cell = read(layout, key);
    return cell != null && cell.isLiveAt(second) ? new StoredRecord(layout, cell) : null;
  }

  /** As {@link #find}, but refuses a record that is not there. */
  public StoredRecord require(Layout layout, List<Object> identity) {
    StoredRecord record = find(layout, identity);
    if (record == null) {
      throw missing(layout, identity);
    }
    return record;
  }

  /** Returns the error for an update of a record that is not there. */
  public static InvalidInputException missing(Layout layout, List<Object> identity) {
    return new InvalidInputException(
        "'" + layout.schema().name().name() + "' has no record " + layout.describe(identity),
        "an update changes a record that exists; INSERT makes one");
  }

  /**
   * As {@link #find}, for the records of a selection that fixes the row key. Each may be changed
   * once it is taken.
   */
  public Iterator<StoredRecord> findAll(Layout layout, Selection selection) {
    BlindWrites.checkMayRead(layout.schema());
    return Iterators.transform(
        transaction.read(List.of(layout)).select(layout, selection, Long.MAX_VALUE),
        record -> {
          timestamps.pass(record.cell().timestamp());
          return record;
        });
  }

  /** Changes the value of a record that was found. It keeps its expiry. */
  public void update(StoredRecord found, Tuple value) {
    Layout layout = found.layout();
    EncodedRecord record =
        transaction
            .knownFieldsOf(layout)
            .complete(layout.encode(found.identity(), value, 0), found);
    cells.put(layout, found.cell(), record.toCell(cells.stamp(), found.cell().expiresAt()));
  }

  static Cell withValue(StoredRecord record, Tuple value, long timestamp) {
    return record
        .layout()
        .encode(record.identity(), value, 0)
        .toCell(timestamp, record.cell().expiresAt());
  }

  /** Deletes a record that was found. */
  public void delete(StoredRecord found) {
    cells.delete(found.layout(), new Tombstone(Span.of(found.cell().key()), cells.stamp(), second));
  }

  /** Deletes a selection that fixes the row key, and returns how many records that removed. */
  @CanIgnoreReturnValue
  public long delete(Layout layout, Selection selection, WriteOptions options) {
    Iterator<Span> spans = new SpanPlan(layout, selection).spans(cells.transaction());
    long timestamp = timestampOf(layout, options);
    long removed = 0;
    while (spans.hasNext()) {
      Span span = spans.next();
      removed += span.isEmpty() ? 0 : cells.delete(layout, new Tombstone(span, timestamp, second));
    }
    return removed;
  }

  /** Returns a cell, expired or not. The next timestamp is later than its own. */
  @Nullable Cell read(Layout layout, byte[] key) {
    Cell cell = cells.transaction().get(layout.table(), key);
    if (cell != null) {
      timestamps.pass(cell.timestamp());
    }
    return cell;
  }

  /**
   * As {@link #timestampOf}, but refuses one that records which have been reclaimed might have
   * hidden.
   */
  long timestampOfPut(Layout layout, WriteOptions options) {
    long timestamp = timestampOf(layout, options);
    if (options.timestamp() != null) {
      TableNote note = TableNote.of(layout.table(), cells.transaction());
      Tombstone horizon = note.horizon();
      if (horizon != null && timestamp <= horizon.timestamp() && !horizon.hasLapsedAt(second)) {
        throw new InvalidInputException(
            "timestamp "
                + timestamp
                + " is older than expired or deleted records of '"
                + layout.schema().name().name()
                + "' that have been reclaimed, so the write could bring back what one of them"
                + " replaced",
            "leave the timestamp out, give one after "
                + horizon.timestamp()
                + ", or wait until "
                + Instant.ofEpochSecond(horizon.second() + 1).plus(Tombstone.GRACE));
      }
      note.takingTimestamps().replace(note, layout.table(), cells.transaction());
    }
    return timestamp;
  }

  private long timestampOf(Layout layout, WriteOptions options) {
    if (options.timestamp() == null) {
      return cells.stamp();
    } else if (cells.hasDerivations(layout)) {
      throw new InvalidInputException(
          "'"
              + layout.schema().name().name()
              + "' has views, so a write cannot set its own timestamp",
          "leave out USING TIMESTAMP: writes out of order would make the views drift");
    }
    return timestamps.accept(options.timestamp());
  }

  long second() {
    return second;
  }
}
