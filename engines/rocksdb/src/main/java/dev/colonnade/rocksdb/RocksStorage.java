package dev.colonnade.rocksdb;

import com.google.common.collect.Sets;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyMetaData;
import org.rocksdb.RocksDBException;

/** {@link Storage} on RocksDB: puts the parts together, and takes them down in order. */
final class RocksStorage implements Storage {
  private final Rocks rocks;
  private final StoreDirectory directory;
  private final boolean durable;
  private final Guard guard;
  private final Reads reads;
  private final CommitLog log;
  private final WriteAccess access;
  private final Writes writes;

  /**
   * Takes ownership of {@code rocks}, even if it fails, and of {@code directory} if it does not.
   */
  RocksStorage(Rocks rocks, StoreDirectory directory, boolean durable) {
    Staging staging = new Staging(rocks, directory.nativePath().resolve(Engine.SCRATCH));
    this.rocks = rocks;
    this.directory = directory;
    this.durable = durable;
    this.guard = new Guard(directory.failures());
    this.reads = new Reads(rocks, guard);
    this.log = new CommitLog(rocks, directory);
    this.access = new WriteAccess(rocks, guard, reads, log, staging, directory);
    this.writes = new Writes(rocks, guard, reads, log, staging, access);
    try {
      recover(staging);
    } catch (RuntimeException e) {
      rocks.close();
      throw e;
    }
  }

  /** Completes the write that a crash interrupted if it was committed, and else discards it. */
  private void recover(Staging staging) {
    if (staging.isUnfinished()) {
      if (!directory.isWritable()) {
        throw directory.failures().readOnlyAndUnfinished();
      }
      access.write(() -> guard.shared(staging::finish));
    }
    if (directory.isWritable()) {
      guard.shared(staging::clear);
    }
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    return reads.get(map, key);
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    reads.scan(map, from, to, reversed, visitor);
  }

  @Override
  public Snapshot snapshot() {
    return reads.snapshot();
  }

  @Override
  public boolean isWritable() {
    return directory.isWritable();
  }

  @Override
  public Write write() {
    return writes.begin();
  }

  @Override
  public void sync() {
    if (durable && !log.isSynced()) {
      try {
        guard.shared(log::sync);
      } catch (IllegalStateException closed) {
        // A close in the meantime has synced, unless it failed to.
        if (!log.isSynced()) {
          throw closed;
        }
      }
    }
  }

  /** A store that cannot be written only hides the maps that it should drop. */
  @Override
  public void setMaps(Set<Integer> maps) {
    Set<Integer> present = guard.get(() -> rocks.maps().numbers());
    if (!present.containsAll(maps)) {
      access.write(() -> guard.shared(() -> rocks.maps().create(maps)));
    }
    Set<Integer> unwanted =
        Sets.difference(present, Sets.union(maps, Set.of(META))).immutableCopy();
    if (!unwanted.isEmpty()) {
      if (!log.isSynced()) {
        // Even with relaxed durability, a catalog that lists these maps must not come back.
        access.write(() -> guard.shared(log::sync));
      }
      guard.exclusive(
          () -> {
            reads.superseding(() -> rocks.maps().retire(unwanted));
            writes.forget(unwanted);
          });
      if (guard.get(rocks::isWritable)) {
        access.write(() -> guard.lengthy(() -> rocks.maps().dropRetiredIfWorthwhile()));
      }
    }
  }

  @Override
  public void compact(int map) {
    access.write(() -> reads.compact(map, null, null));
  }

  @Override
  public void verifyChecksums() {
    // RocksDB's own check opens each file again by its name, which a checkpoint's no longer have.
    guard.lengthy(directory.isCheckpoint() ? rocks::readAll : () -> rocks.db().verifyChecksum());
  }

  @Override
  public Engine.TableSize sizeOf(int map) {
    return guard.get(
        () -> {
          ColumnFamilyHandle handle = rocks.map(map);
          ColumnFamilyMetaData files = rocks.db().getColumnFamilyMetaData(handle);
          boolean unflushed =
              rocks.db().getLongProperty(handle, "rocksdb.num-entries-active-mem-table") > 0;
          long memtables =
              unflushed ? rocks.db().getLongProperty(handle, "rocksdb.cur-size-all-mem-tables") : 0;
          return new Engine.TableSize(memtables, files.size(), files.fileCount());
        });
  }

  @Override
  public Optional<Path> directory() {
    return Optional.of(directory.path());
  }

  @Override
  public void close() {
    guard.close(this::shutDown);
  }

  private void shutDown() throws RocksDBException, IOException {
    try (directory;
        rocks) {
      writes.close();
      reads.close();
      if (rocks.isWritable()) {
        syncAtLast();
        tidyIfPossible();
      }
    }
  }

  private void syncAtLast() throws IOException {
    try {
      log.sync();
    } catch (RocksDBException e) {
      // After a failed write RocksDB will not touch the log, though the earlier ones are in it.
      if (!access.isStalled()) {
        throw directory.failures().of(e);
      }
      directory.syncLogs();
      log.markSynced();
    }
  }

  private void tidyIfPossible() {
    try {
      rocks.maps().dropUnused();
      if (access.wasUsed()) {
        rocks.flush();
      }
    } catch (RocksDBException e) {
      // The log is synced and has it all; this only spares the next open some work.
    }
  }
}
