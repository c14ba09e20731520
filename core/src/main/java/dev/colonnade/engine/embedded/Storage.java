package dev.colonnade.engine.embedded;

import dev.colonnade.engine.Engine;
import dev.colonnade.errors.StoreUnavailableException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Numbered sorted maps from bytes to bytes, with atomic writes and snapshots. Threads and closing
 * are as for an {@link Engine}.
 */
public interface Storage extends StorageReader, AutoCloseable {
  /** The number of the map that always exists. */
  int META = 0;

  /** Reads that all see one moment. */
  interface Snapshot extends StorageReader, AutoCloseable {
    @Override
    void close();
  }

  /**
   * One atomic write. Its changes come by map, and iterate in the order of their keys; an empty
   * value removes the key. Closing it before {@link #commit} discards them. As a reader it sees
   * what it has staged, over the latest commit. Maps may be created while it is open. Not
   * thread-safe.
   */
  interface Write extends StorageReader, AutoCloseable {
    /**
     * Takes some of the changes ahead of the commit, so that the caller can let go of them. It may
     * go on with them in the background until the next call. If that fails, so does every later
     * call but {@link #close}.
     */
    void stage(Map<Integer, ? extends Map<byte[], byte[]>> changes);

    /** Applies all that was staged, and then these changes. */
    void commit(Map<Integer, ? extends Map<byte[], byte[]>> changes);

    @Override
    void close();
  }

  /** Creates the missing maps of these numbers, and drops all others but {@link #META}. */
  void setMaps(Set<Integer> maps);

  /** See {@link Engine#snapshot}. */
  Snapshot snapshot();

  /** Returns false if the storage can only be read, as on a read-only file system. */
  default boolean isWritable() {
    return true;
  }

  /** Starts a write. */
  Write write();

  /** See {@link Engine#sync}. */
  void sync();

  /** See {@link Engine#compact}. */
  void compact(int map);

  /** See {@link Engine#verifyChecksums}. */
  void verifyChecksums();

  /** See {@link Engine#sizeOf}. */
  Engine.TableSize sizeOf(int map);

  /** See {@link Engine#directory}. */
  Optional<Path> directory();

  @Override
  void close();

  /** Returns what a read throws when its map has been dropped. */
  static RuntimeException dropped() {
    return new StoreUnavailableException(
        "the family or view was dropped or rebuilt during this read", "read again");
  }
}
