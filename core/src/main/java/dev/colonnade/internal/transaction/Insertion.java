package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.values.Tuple;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes records to one family, and counts what became of them. Not thread-safe. */
public final class Insertion {
  /** From this many records on, it pays to tell the engine of a load. */
  private static final int FEWEST_IN_LOAD = 64;

  /**
   * What became of the records.
   *
   * @param written those that were stored as they were given
   * @param updated those that changed a record that existed
   * @param skipped those that gave way to one
   */
  public record Counts(long written, long updated, long skipped) {}

  private final RecordWriter writer;
  private final CellWriter cells;
  private final Layout layout;
  private final WriteOptions options;
  private final @Nullable OnConflict onConflict;

  /** Null unless the family has fields that this program does not know of, and may be read. */
  private final @Nullable KnownFields known;

  /** Whether each record is read first. Derivations are told of the one that was there. */
  private final boolean reads;

  private final long expiry;
  private long written;
  private long updated;
  private long skipped;

  Insertion(
      RecordWriter writer,
      WriteTransaction transaction,
      Layout layout,
      WriteOptions options,
      @Nullable OnConflict onConflict) {
    if (onConflict != null) {
      BlindWrites.checkMayRead(layout.schema());
      options.checkSuitsCondition();
    }
    KnownFields fields = transaction.knownFieldsOf(layout);
    int ttl = requireNonNullElse(options.ttl(), layout.schema().ttl());
    this.writer = writer;
    this.cells = transaction.cells();
    this.layout = layout;
    this.options = options;
    this.onConflict = onConflict;
    this.known =
        !layout.schema().blindWrites() && fields.lacksSomeOf(layout.schema()) ? fields : null;
    this.reads = onConflict != null || known != null || cells.needsReplaced(layout);
    this.expiry = ttl == 0 ? Cell.NEVER : writer.second() + ttl;
  }

  /** Writes one record, at a timestamp of its own. */
  public void add(EncodedRecord record) {

    Cell before = read(record);
    store(before, resolve(before, record, writer.timestampOfPut(layout, options)));
  }

  /** Writes records in any order, as {@link #add} does each. */
  public void addAll(List<EncodedRecord> records) {
    if (reads && records.size() >= FEWEST_IN_LOAD) {
      cells.transaction().expectLoad(layout.table(), reads);
    }
    (reads ? readingAhead(records.iterator()) : records.iterator()).forEachRemaining(this::add);
  }

  /**
   * Writes any number of records, in stored order, at one timestamp. Only with an {@link
   * OnConflict} may several have one key.
   *
   * @param unit what their origins count, for messages
   */
  public void addSorted(Iterator<EncodedRecord> records, String unit) {
    cells.transaction().expectLoad(layout.table(), reads);
    long timestamp = writer.timestampOfPut(layout, options);
    PeekingIterator<EncodedRecord> sorted =
        Iterators.peekingIterator(reads ? readingAhead(records) : records);
    while (sorted.hasNext()) {
      EncodedRecord record = sorted.peek();
      Cell before = read(record);
      Cell after = before;
      boolean keyGoesOn = true;
      while (keyGoesOn) {
        Progress.report(Progress.Stage.WRITING, 1);
        record = sorted.next();
        keyGoesOn =
            onConflict != null
                && sorted.hasNext()
                && Arrays.equals(sorted.peek().key(), record.key());
        try {
          after = resolve(after, record, timestamp);
          if (!keyGoesOn) {
            store(before, after);
          }
        } catch (InvalidInputException e) {
          throw e.at(unit + " " + record.origin());
        }
      }
    }
  }

  private Iterator<EncodedRecord> readingAhead(Iterator<EncodedRecord> records) {
    return cells
        .transaction()
        .readAhead(
            records,
            some ->
                cells
                    .transaction()
                    .expect(layout.table(), Lists.transform(some, EncodedRecord::key)));
  }

  private @Nullable Cell read(EncodedRecord record) {
    return reads ? writer.read(layout, record.key()) : null;
  }

  /** Returns what takes the place of {@code present}, which may be that itself. */
  private Cell resolve(@Nullable Cell present, EncodedRecord record, long timestamp) {
    StoredRecord live =
        present != null && present.isLiveAt(writer.second())
            ? new StoredRecord(layout, present)
            : null;
    if (live == null || onConflict == null) {
      written++;
      return (live == null || known == null ? record : known.complete(record, live))
          .toCell(timestamp, expiry);
    }
    Tuple value = onConflict.resolve(live, record.toRecord(layout));
    if (value == null) {
      skipped++;
      return live.cell();
    }
    updated++;
    return RecordWriter.withValue(live, value, timestamp);
  }

  private void store(@Nullable Cell before, Cell after) {
    if (after != before) {
      cells.put(layout, before, after);
    }
  }

  /** Returns what became of the records so far. */
  public Counts counts() {
    return new Counts(written, updated, skipped);
  }
}
