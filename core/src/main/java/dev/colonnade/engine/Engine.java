package dev.colonnade.engine;

import dev.colonnade.errors.DamagedDataException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a store's cells live. As a {@link CellReader} it sees the latest commit.
 *
 * <p>Reads may come from any number of threads. Transactions and {@link #setTables} need one of its
 * {@link #locks}. Any use after {@link #close} throws {@link IllegalStateException}.
 */
public interface Engine extends CellReader, AutoCloseable {
  /** In an engine's {@link #directory}, the one for temporary files, which opening empties. */
  String SCRATCH = "staging";

  /** The most rows of a table that are in a {@link #sample}. */
  int SAMPLED_ROWS = 1000;

  /** Reads that all see the moment at which the snapshot was taken. */
  interface Snapshot extends CellReader, AutoCloseable {
    @Override
    default CellReader sharedFor(Table table) {
      return this;
    }

    @Override
    void close();
  }

  /** Changes that take effect together, or not at all if it is closed first. It reads its own. */
  interface Transaction extends CellReader, AutoCloseable {
    /** Stores a cell, unless it loses to the one that is there or to a tombstone. */
    void put(Table table, Cell cell);

    /** Removes the cells that a tombstone hides, tells {@code removed} of each, and keeps it. */
    void delete(Table table, Tombstone tombstone, Consumer<Cell> removed);

    /** Removes a cell that is no newer than {@code timestamp}. No tombstone need be kept. */
    void remove(Table table, byte[] key, long timestamp);

    /** Keeps a tombstone that hides none of the stored cells. */
    void putTombstone(Table table, Tombstone tombstone);

    /** Drops one of the {@link #tombstones}. */
    default void removeTombstone(Table table, Tombstone tombstone) {}

    /** Keeps a few bytes beside the tombstones of a table, if the engine reveals those. */
    default void putNote(Table table, byte[] note) {}

    /**
     * Says that any number of records will be written to a family, and whether each is read first.
     */
    default void expectLoad(Table family, boolean reads) {}

    /**
     * Says that a timestamp was chosen by the store. To follow another writer's, a shared engine
     * may commit all such with later ones.
     */
    default void noteAutomatic(long timestamp) {}

    /**
     * On a shared engine, makes some keys of a view rows of this transaction, before it reads them.
     * It commits only if no other has been committed to one of its rows since it came there. The
     * rows of families need no such call; but in a {@link Step} only what is entered is a row.
     */
    default void enter(Table view, List<byte[]> keys) {}

    /** Has a shared engine take a step once this is committed. */
    default void leave(Step step) {
      throw new UnsupportedOperationException();
    }

    /**
     * Says that it has no rows. A shared engine then checks nothing that it reads, and makes its
     * changes one by one, at the timestamps that they have.
     */
    default void makeBlind() {}

    /**
     * For work that has failed: throws {@link Locks.Retry} if that could be because it saw another
     * writer's changes in part.
     */
    default void checkReads() {}

    /** Says which keys {@link #get} will be asked for next, so that they can be fetched at once. */
    default void expect(Table table, List<byte[]> keys) {}

    /**
     * Returns the same work. Where reads are far, {@code announce} sees each batch of it first, and
     * says what to {@link #expect}.
     */
    default <T> Iterator<T> readAhead(Iterator<T> work, Consumer<List<T>> announce) {
      return work;
    }

    /**
     * Replaces the catalog. On a shared engine, once one that is {@code preparing} another has been
     * committed, every write is either in the tables or goes by it.
     */
    void putCatalog(byte[] catalog);

    /** Makes the changes visible. They are durable once {@link Engine#sync} has returned. */
    void commit();

    @Override
    void close();
  }

  /** The bytes that a table takes in memory and in files. */
  record TableSize(long memtableBytes, long sstableBytes, long sstables) {
    /** From an engine that cannot tell. */
    public static final TableSize UNKNOWN = new TableSize(-1, -1, -1);

    /** Returns the size of two tables together. */
    public TableSize plus(TableSize other) {
      return equals(UNKNOWN)
          ? this
          : new TableSize(
              memtableBytes + other.memtableBytes,
              sstableBytes + other.sstableBytes,
              sstables + other.sstables);
    }
  }

  /**
   * Returns the catalog, or null if none was ever stored. It is the same array until it changes.
   */
  byte @Nullable [] catalog();

  /**
   * As {@link #catalog}, but quick: without a lock, a shared engine may give that of a moment ago.
   */
  default byte @Nullable [] recentCatalog() {
    return catalog();
  }

  /** Returns the greatest timestamp that was ever committed, or {@code Long.MIN_VALUE}. */
  long lastTimestamp();

  /**
   * Returns the first of {@code count} ids in a row, from {@code least} on, for new tables. A
   * shared engine gives none twice: a writer that seems dead may yet use those that it was given.
   */
  default int reserveIds(int least, int count) {
    return least;
  }

  /** Creates those of {@code tables} that are missing, and drops all others. */
  void setTables(Collection<Table> tables);

  /** Fixes the present moment for reading. */
  Snapshot snapshot();

  /**
   * As {@link #snapshot}, but a scan gives only some whole rows of a large table, and goes slowly,
   * if the engine is one that others depend on.
   */
  default Snapshot sample() {
    return snapshot();
  }

  /**
   * As {@link #snapshot}, for a copy of all that the catalog lists afterwards. {@code losses} is
   * told, in sentences, where the cells fall short of data that Colonnade did not write.
   */
  default Snapshot snapshotToClone(Consumer<String> losses) {
    return snapshot();
  }

  /** Returns the locks under which it is written. */
  Locks locks();

  /** Returns what follows its commits. */
  default Upkeep upkeep() {
    return Upkeep.NONE;
  }

  /** Starts a transaction, of any size, under the lock that this thread holds. */
  Transaction begin();

  /** Returns once every earlier commit is as durable as the engine was opened to make it. */
  void sync();

  /** Rewrites a table's files, to give back the space of what was removed. */
  void compact(Table table);

  /**
   * Reads every stored byte.
   *
   * @throws DamagedDataException if one is not what was written
   */
  void verifyChecksums();

  /** Measures a table. */
  TableSize sizeOf(Table table);

  /**
   * Returns whether other processes write to the same data. Then a snapshot sees their later
   * commits, perhaps in part, and the servers reclaim space themselves.
   */
  default boolean isShared() {
    return false;
  }

  /** Returns how others read its tables, if any can. */
  default Optional<PlainTables> plainTables() {
    return Optional.empty();
  }

  /** Returns false if it is known that every write would be refused. */
  default boolean isWritable() {
    return true;
  }

  /** Returns the real path of the directory that holds the data, if one does. */
  Optional<Path> directory();

  /** Waits for the write under way, if any. A second call does nothing. */
  @Override
  void close();
}
