package dev.colonnade.internal.derive;

import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One step in keeping a view: it follows the changes of one table, and changes others.
 *
 * <p>The law: after any series of {@linkplain #apply changes}, once what they deferred is
 * {@linkplain #settle settled}, its tables hold what {@link #rebuild} would put into empty ones.
 * Time plays no part: a record that has expired is there until it is removed. Implementations are
 * immutable.
 */
public interface Derivation {
  /** Takes the changes of derived tables. */
  interface Output {
    /** See {@link Engine.Transaction#expect}. */
    default void expect(Table table, List<byte[]> keys) {}

    /** See {@link Engine.Transaction#readAhead}. */
    default <T> Iterator<T> readAhead(Iterator<T> work, Consumer<List<T>> expect) {
      return work;
    }

    /**
     * Changes one cell, and tells the derivations of that table. Of {@code before} only the key and
     * the expiry matter, unless it has some.
     *
     * @param before null if there was none
     * @param after null if there is none now
     */
    void replace(Layout target, @Nullable Cell before, @Nullable Cell after, long timestamp);

    /** Keeps work for the end of the statement. {@code to} is the caller, or comes after it. */
    void defer(Derivation to, byte[] key, byte[] payload);

    /** See {@link Engine.Transaction#enter}. */
    default void enter(Table view, List<byte[]> keys) {}

    /** Has {@code to} {@linkplain Stepwise#take take} a step after the commit. */
    default void leave(Stepwise to, byte[] key, byte[] item) {
      throw new UnsupportedOperationException();
    }

    /** Has the step that is being taken go on with this item, in a commit that follows its own. */
    default void resume(byte[] item) {
      throw new UnsupportedOperationException();
    }

    /** Returns a reader of all that has been written, to which nothing has expired. */
    RecordReader reader();

    /** Returns the timestamp of what is settled now. */
    long timestamp();

    /**
     * Says that something can have no entry, because the view's SELECT fails for it.
     *
     * @throws InvalidInputException {@code failure}, unless the change is one that cannot be
     *     refused
     */
    void refuse(InvalidInputException failure);
  }

  /** A check of the derived tables, which may share one scan of the source with the others. */
  interface Audit {
    /** Takes each live record of the source. */
    default void expect(StoredRecord record) {}

    /**
     * Reads the derived tables, reports how they differ, and returns how many entries they have.
     */
    long finish(Consumer<String> problems);

    /** Returns, once it has finished, the first few results for which the view's SELECT fails. */
    default List<String> failures() {
      return List.of();
    }
  }

  /** Returns the view that it is there for. */
  QualifiedName view();

  /** Returns the table that it follows. */
  Layout source();

  /** Returns the tables that it changes. */
  List<Layout> targets();

  /**
   * Returns whether a cell of its first target is one that it keeps, and not another derivation.
   */
  default boolean owns(Cell cell) {
    return true;
  }

  /**
   * Follows the change of one record, in the transaction that makes it.
   *
   * @param before null if there was no record
   * @param after null if there is none now
   */
  void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out);

  /**
   * Does the work that was deferred to it, which comes in the order of its keys, and for one key in
   * that of its coming. All derivations before it have settled.
   */
  default void settle(PeekingIterator<EncodedRecord> deferred, Output out) {}

  /** Says which cells {@link #settle} will read for some of the deferred work. */
  default void expect(List<EncodedRecord> deferred, Output out) {}

  /** Starts a check of what {@code reader} sees, with temporary files in {@code scratch}. */
  default Audit audit(RecordReader reader, Supplier<Path> scratch) {
    return new RebuildAudit(this, reader, scratch);
  }

  /** Starts to put into its new tables what they have even while the source is empty. */
  default void begin(Output out) {}

  /** Starts to fill its tables from the source, once it has {@linkplain #begin begun}. */
  default void rebuild(Output out) {
    for (Iterator<Cell> all = out.reader().cells().scan(source().table()); all.hasNext(); ) {
      StoredRecord record = new StoredRecord(source(), all.next());
      apply(null, record, record.cell().timestamp(), out);
    }
  }

  /** Returns a failure as one of this view to take a record. */
  default InvalidInputException blame(InvalidInputException failure, StoredRecord record) {
    Layout layout = record.layout();
    return failure.at(
        "view '"
            + view().name()
            + "' cannot take the record "
            + layout.describe(record.identity())
            + (layout.schema().name().equals(view())
                ? ""
                : " of '" + layout.schema().name().name() + "'"));
  }
}
