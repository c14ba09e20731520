package dev.colonnade.rocksdb;

import java.io.IOException;
import java.util.Map;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Commits writes that fit in memory, and makes them durable. For use under the {@link Guard}. */
final class CommitLog {
  private final Rocks rocks;
  private final StoreDirectory directory;
  private volatile long committed;
  private volatile long synced;

  CommitLog(Rocks rocks, StoreDirectory directory) {
    this.rocks = rocks;
    this.directory = directory;
  }

  void commit(Map<Integer, ? extends Map<byte[], byte[]>> changes) throws RocksDBException {
    PackedBatch packed = new PackedBatch();
    changes.forEach(
        (map, values) -> {
          int family = rocks.map(map).getID();
          values.forEach((key, value) -> packed.add(family, key, value));
        });
    try (WriteBatch batch = packed.toBatch()) {
      rocks.db().write(rocks.options().write(), batch);
      committed = rocks.db().getLatestSequenceNumber();
    }
  }

  /** Returns whether every commit is durable. This needs no guard. */
  boolean isSynced() {
    return synced >= committed;
  }

  /** Whoever waited while another synced finds its commit covered, or covers the others' too. */
  void sync() throws RocksDBException, IOException {
    long needed = committed;
    synchronized (this) {
      if (synced < needed) {
        long covered = committed;
        rocks.db().syncWal();
        acknowledge(covered);
      }
    }
  }

  /** Notes that every commit has been made durable by other means. */
  synchronized void markSynced() throws IOException {
    if (!isSynced()) {
      acknowledge(committed);
    }
  }

  private void acknowledge(long sequence) throws IOException {
    synced = sequence;
    directory.acknowledge(sequence);
  }
}
