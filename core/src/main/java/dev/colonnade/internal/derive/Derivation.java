package dev.colonnade.internal.derive;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Something that a store computes from records, and keeps in a table of its own.
 *
 * <p>The law: after any series of {@linkplain #apply changes}, that table holds what {@link
 * #rebuild} would put into an empty one. Implementations are immutable.
 */
public interface Derivation {
  /** Takes the changes of a derived table. */
  interface Output {
    /** Stores a cell, in place of any with its key. */
    void put(Layout target, Cell cell);

    /** Removes a cell, as of {@code timestamp}. */
    void remove(Layout target, byte[] key, long timestamp);

    /** Counts in a cell that was not there, or counts out one that was. */
    default void count(Layout target, byte[] key, boolean added, long expiresAt) {}
  }

  /** A check of the derived table, which shares one scan of the source with the others. */
  interface Audit {
    /** Takes each live record of the source. */
    void expect(StoredRecord record);

    /** Reads the derived table, reports how it differs, and returns how many cells it has. */
    long finish(Consumer<String> problems);
  }

  /** Returns the family from which it is computed. */
  Layout source();

  /** Returns where it is kept. */
  Layout target();

  /**
   * Follows the change of one record, in the transaction that makes it.
   *
   * @param before null if there was no record. One that has expired is there until it is reclaimed.
   * @param after null if there is none now
   * @throws InvalidInputException if it cannot hold the result
   */
  void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out);

  /** Returns the identity of the record that a cell of the target comes from, and expires with. */
  List<Object> sourceOf(StoredRecord derived);

  /** Starts a check of what {@code reader} sees. */
  Audit audit(RecordReader reader);

  /** Fills an empty target from the source. */
  default void rebuild(CellReader cells, Output out) {
    for (CellCursor all = CellCursor.scan(cells, source().table()); all.hasNext(); ) {
      StoredRecord record = new StoredRecord(source(), all.next());
      try {
        apply(null, record, record.cell().timestamp(), out);
      } catch (InvalidInputException e) {
        throw e.at("record " + source().describe(record.identity()));
      }
    }
  }
}
