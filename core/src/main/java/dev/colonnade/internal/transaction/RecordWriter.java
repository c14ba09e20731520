package dev.colonnade.internal.transaction;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.CommitWatcher;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Leases;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.View;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.read.SpanPlan;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes records, and their entries in views, inside one transaction. Not thread-safe. */
public final class RecordWriter {
  /** Beyond this many changes, listing them costs more than it saves. */
  private static final int MOST_CHANGES = 10_000;

  private static final int READ_AHEAD = 128;

  private final List<CommitWatcher.Change> changes = new ArrayList<>();
  private final Catalog catalog;
  private final Engine.Transaction transaction;
  private final Timestamps timestamps;
  private final long second;
  private final RecordReader reader;

  /** Null unless other processes write too. A write takes its leases before its timestamp. */
  private final @Nullable Leases leases;

  public RecordWriter(
      Database database,
      Engine.Transaction transaction,
      Timestamps timestamps,
      @Nullable Leases leases) {
    this.leases = leases;
    this.catalog = database.catalog();
    this.transaction = transaction;
    this.timestamps = timestamps;
    this.second = database.second();
    this.reader = new RecordReader(database, transaction, second, () -> {});
  }

  /** Returns the record with these accepted identity values, or null, in order to change it. */
  public @Nullable StoredRecord find(Layout layout, List<Object> identity) {
    if (leases != null) {
      leases.beforeReading(layout, layout.rowFieldsOf(layout.keyOf(identity)));
    }
    StoredRecord record = reader.get(layout, identity);
    if (record != null) {
      timestamps.pass(record.cell().timestamp());
    }
    return record;
  }

  /** Prepares for a load, which reads first if it is conditional or the family has views. */
  public Iterator<EncodedRecord> prepareLoad(
      Layout layout, Iterator<EncodedRecord> encodedRecords, boolean conditional) {
    if (leases != null && (conditional || leases.areNeededFor(layout))) {
      leases.onEveryRow();
    }
    if (leases == null || (!conditional && layout.views().isEmpty())) {
      return encodedRecords;
    }
    return Iterators.concat(
        Iterators.transform(
            Iterators.partition(encodedRecords, READ_AHEAD),
            some -> {
              transaction.expect(layout.table(), Lists.transform(some, EncodedRecord::key));
              return some.iterator();
            }));
  }

  /**
   * Returns the present layout of a family, with which its records must be drafted.
   *
   * @throws InvalidInputException if it is a view
   */
  public Layout layout(QualifiedName family) {
    return catalog.writable(family);
  }

  /**
   * Returns the present layout of the family for which records were drafted before the transaction.
   *
   * @throws InvalidInputException if the family has changed since
   */
  public Layout confirm(Layout drafted) {
    Layout present = layout(drafted.schema().name());
    if (present != drafted && !present.table().equals(drafted.table())) {
      throw new InvalidInputException(
          "'" + drafted.schema().name().name() + "' was changed meanwhile",
          "run the statement again");
    }
    return present;
  }

  /** Writes a record, which replaces any that has its key and is not newer. */
  public void put(Layout layout, EncodedRecord encoded, WriteOptions options) {
    if (leases != null && leases.areNeededFor(layout)) {
      leases.onRow(layout, layout.rowFieldsOf(encoded.key()));
    }
    put(layout, encoded.toCell(timestampOf(layout, options), expiryOf(layout, options)));
  }

  public void put(Layout layout, Cell cell) {
    Cell old = layout.views().isEmpty() ? null : transaction.get(layout.table(), cell.key());
    replace(layout, old, cell);
  }

  /** Writes a record unless there is one with its key, and returns whether it did. */
  public boolean putIfAbsent(Layout layout, EncodedRecord encoded, WriteOptions options) {
    checkUnconditional(options);
    if (leases != null) {
      leases.beforeReading(layout, layout.rowFieldsOf(encoded.key()));
    }
    return putIfAbsent(layout, encoded.toCell(timestamps.next(), expiryOf(layout, options)));
  }

  public boolean putIfAbsent(Layout layout, Cell cell) {
    Cell old = transaction.get(layout.table(), cell.key());
    boolean absent = old == null || !old.isLiveAt(second);
    if (absent) {
      replace(layout, old, cell);
    }
    return absent;
  }

  /** An older timestamp could lose to a delete, after the write had been reported as made. */
  public static void checkUnconditional(WriteOptions options) {
    if (options.timestamp() != null) {
      throw new InvalidInputException(
          "a conditional write cannot set its own timestamp", "leave out one or the other");
    }
  }

  /**
   * Changes the value of a record, which keeps its expiry.
   *
   * @param change returns the new value, or null to leave the record as it is
   * @return the new record, or null if it was left
   * @throws InvalidInputException if there is no such record
   */
  public @Nullable StoredRecord update(
      Layout layout, List<Object> identity, Function<StoredRecord, @Nullable Tuple> change) {
    List<Object> accepted = layout.accept(0, identity);
    StoredRecord old = find(layout, accepted);
    if (old == null) {
      throw new InvalidInputException(
          "'" + layout.schema().name().name() + "' has no record " + layout.describe(accepted),
          "an update changes a record that exists; INSERT makes one");
    }
    Tuple value = change.apply(old);
    if (value == null) {
      return null;
    }
    Cell cell =
        layout.encode(old.identity(), value, 0).toCell(timestamps.next(), old.cell().expiresAt());
    replace(layout, old.cell(), cell);
    return new StoredRecord(layout, cell);
  }

  /** Deletes a selection that fixes the row key, and returns how many records that removed. */
  @CanIgnoreReturnValue
  public long delete(Layout layout, Selection selection, WriteOptions options) {
    checkArgument(selection.equalities().size() >= layout.keySize(), "a delete names its rows");
    SpanPlan plan = new SpanPlan(layout, selection);
    boolean byRecord = leases != null && !layout.views().isEmpty();
    if (leases != null && leases.areNeededFor(layout)) {
      plan.namedRows().forEach(row -> requireNonNull(leases).onRow(layout, row));
    }
    Iterator<Span> spans = plan.spans(transaction);
    long timestamp = timestampOf(layout, options);
    long removed = 0;
    while (spans.hasNext()) {
      Span span = spans.next();
      if (span.isEmpty()) {
        continue;
      }
      CellCursor cells =
          new CellCursor(transaction, layout.table(), span, /* reversed= */ false, 64);
      while (cells.hasNext()) {
        Cell cell = cells.next();
        note(layout, cell.key());
        removed += cell.timestamp() <= timestamp && cell.isLiveAt(second) ? 1 : 0;
        if (byRecord) {
          transaction.startRecord();
          transaction.delete(layout.table(), new Tombstone(Span.of(cell.key()), timestamp, second));
        }
        for (View view : layout.views()) {
          removeEntry(view, view.keyOf(new StoredRecord(layout, cell)), timestamp);
        }
        if (byRecord) {
          transaction.endRecord();
        }
      }
      transaction.delete(layout.table(), new Tombstone(span, timestamp, second));
    }
    return removed;
  }

  /** {@code old} may have expired: its entries still go, lest a clock set back revive them. */
  private void replace(Layout layout, @Nullable Cell old, Cell cell) {
    note(layout, cell.key());
    if (layout.views().isEmpty()) {
      transaction.put(layout.table(), cell);
      return;
    }
    transaction.startRecord();
    transaction.put(layout.table(), cell);
    StoredRecord before = old == null ? null : new StoredRecord(layout, old);
    StoredRecord after = new StoredRecord(layout, cell);
    for (View view : layout.views()) {
      byte[] oldKey = before == null ? null : view.keyOf(before);
      Cell entry = view.entryOf(after);
      if (entry == null || !Arrays.equals(oldKey, entry.key())) {
        removeEntry(view, oldKey, cell.timestamp());
      }
      if (entry != null) {
        note(view.layout(), entry.key());
        transaction.put(view.layout().table(), entry);
      }
    }
    transaction.endRecord();
  }

  private void removeEntry(View view, byte @Nullable [] key, long timestamp) {
    if (key != null) {
      note(view.layout(), key);
      transaction.delete(view.layout().table(), new Tombstone(Span.of(key), timestamp, second));
    }
  }

  private void note(Layout layout, byte[] key) {
    if (changes.size() < MOST_CHANGES) {
      changes.add(new CommitWatcher.Change(layout, key));
    }
  }

  /** Returns the cells that were written or removed, or null if they were too many to list. */
  public @Nullable List<CommitWatcher.Change> changes() {
    return changes.size() < MOST_CHANGES ? changes : null;
  }

  public long timestampOf(Layout layout, WriteOptions options) {
    if (options.timestamp() == null) {
      return timestamps.next();
    } else if (!layout.views().isEmpty()) {
      throw new InvalidInputException(
          "'"
              + layout.schema().name().name()
              + "' has views, so a write cannot set its own timestamp",
          "leave out USING TIMESTAMP: writes out of order would make the views drift");
    }
    return timestamps.accept(options.timestamp());
  }

  public long expiryOf(Layout layout, WriteOptions options) {
    int ttl = options.ttl() == null ? layout.schema().ttl() : options.ttl();
    return ttl == 0 ? Cell.NEVER : second + ttl;
  }
}
