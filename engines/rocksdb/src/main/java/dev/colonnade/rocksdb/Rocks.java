package dev.colonnade.rocksdb;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * A store's open RocksDB database with its options, both of which it owns. The caller sees to it
 * that nothing is in use when this is reopened or closed.
 */
final class Rocks implements AutoCloseable {
  private final Recovery recovery;
  private Recovery.Opened opened;

  private Rocks(Recovery recovery, Recovery.Opened opened) {
    this.recovery = recovery;
    this.opened = opened;
  }

  /** Opens the database. A directory that cannot be written cannot be salvaged either. */
  static Rocks open(StoreDirectory directory, boolean salvage) {
    RocksOptions options = new RocksOptions();
    Recovery recovery = new Recovery(directory, options);
    try {
      if (!directory.isWritable()) {
        return new Rocks(recovery, recovery.openReadOnly());
      }
      return new Rocks(recovery, salvage ? recovery.salvage() : recovery.open());
    } catch (RocksDBException | IOException e) {
      options.close();
      throw directory.failures().of(e);
    } catch (RuntimeException e) {
      options.close();
      throw e;
    }
  }

  /** Opens the database anew, with the same maps. If this fails, it can only be closed. */
  void reopen() throws RocksDBException, IOException {
    Set<Integer> maps = maps().numbers();
    db().close();
    opened = recovery.openInLittleRoom();
    maps().retire(Sets.difference(maps().numbers(), maps));
  }

  RocksDB db() {
    return opened.db();
  }

  /** Returns whether the database is open for writing. */
  boolean isWritable() {
    return opened.writable() && db().isOwningHandle();
  }

  RocksOptions options() {
    return recovery.options();
  }

  ColumnFamilies maps() {
    return opened.maps();
  }

  ColumnFamilyHandle map(int number) {
    return maps().get(number);
  }

  /** Writes the memtable of every map out. */
  void flush() throws RocksDBException {
    try (FlushOptions options = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
      db().flush(options, maps().handles());
    }
  }

  /** Reads every block of data, which checks its checksum. */
  void readAll() throws RocksDBException {
    for (ColumnFamilyHandle map : maps().handles()) {
      try (RocksIterator keys = db().newIterator(map)) {
        keys.seekToFirst();
        while (keys.isValid()) {
          keys.next();
        }
        keys.status();
      }
    }
  }

  /** Compacts a range, or with null bounds everything. */
  void compact(int map, byte @Nullable [] from, byte @Nullable [] to) throws RocksDBException {
    // Unless it is forced, the last level is left alone, and with it the dead keys there.
    try (CompactRangeOptions options =
        new CompactRangeOptions()
            .setBottommostLevelCompaction(
                CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)) {
      db().compactRange(map(map), from, to, options);
    }
  }

  @Override
  public void close() {
    db().close();
    options().close();
  }
}
