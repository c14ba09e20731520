package dev.colonnade.engine;

import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a store's cells live. As a {@link CellReader} it sees the latest commit.
 *
 * <p>Reads may come from any number of threads. The caller runs one transaction at a time, and none
 * during {@link #setTables} and {@link #purge}. Any use after {@link #close} throws {@link
 * IllegalStateException}.
 */
public interface Engine extends CellReader, AutoCloseable {
  /** In an engine's {@link #directory}, the one for temporary files, which opening empties. */
  String SCRATCH = "staging";

  /** Reads that all see the moment at which the snapshot was taken. */
  interface Snapshot extends CellReader, AutoCloseable {
    /** Returns the remembered deletes of a table. */
    Iterator<Tombstone> tombstones(Table table);

    @Override
    void close();
  }

  /** Changes that take effect together, or not at all if it is closed first. It reads its own. */
  interface Transaction extends CellReader, AutoCloseable {
    /** Stores a cell, unless it loses to the one that is there or to a remembered delete. */
    void put(Table table, Cell cell);

    /** Removes the cells that are no newer than the delete. In a view, its span is a single key. */
    void delete(Table table, Tombstone tombstone);

    /**
     * Says that the changes up to {@link #endRecord} are those of one record and then of its
     * entries in views, which even a {@linkplain Sharing shared} engine makes together.
     */
    default void startRecord() {}

    /**
     * Ends what {@link #startRecord} began.
     *
     * @throws InvalidInputException if the changes are too large to be made together
     */
    default void endRecord() {}

    /** Says which keys {@link #get} will be asked for next, so that they can be fetched at once. */
    default void expect(Table table, List<byte[]> keys) {}

    /** Replaces the catalog. */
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
  }

  /** Returns the catalog, or null if none was ever stored. */
  byte @Nullable [] catalog();

  /** Returns the greatest timestamp that was ever committed, or {@code Long.MIN_VALUE}. */
  long lastTimestamp();

  /** Creates those of {@code tables} that are missing, and drops all others. */
  void setTables(Collection<Table> tables);

  /** Fixes the present moment for reading. */
  Snapshot snapshot();

  /**
   * Starts a transaction.
   *
   * @param large whether it may outgrow memory. The caller then never reads or writes a key that it
   *     has already written.
   */
  Transaction begin(boolean large);

  /** Returns once every earlier commit is as durable as the engine was opened to make it. */
  void sync();

  /** Removes the cells that have expired and the deletes that have lapsed by {@code second}. */
  void purge(Table table, long second);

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

  /** Returns how to take turns with other processes, if they can use this engine's data too. */
  default Optional<Sharing> sharing() {
    return Optional.empty();
  }

  /** Returns the real path of the directory that holds the data, if one does. */
  Optional<Path> directory();

  @Override
  void close();
}
