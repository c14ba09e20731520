package dev.colonnade.rocksdb;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyMetaData;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * {@link Storage} on RocksDB.
 *
 * <p>Using a native object after it is closed kills the JVM. So every native call runs under {@link
 * #inUse}, and iterators and snapshots are released before the end.
 */
final class RocksStorage implements Storage {
  /** Reads must merge every file of level 0, and ingested files that overlap all land there. */
  private static final int MOST_OVERLAPPING_FILES = 4;

  private final Rocks rocks;
  private final StoreDirectory directory;
  private final Path staging;
  private final boolean durable;
  private final Scanners scanners;
  private final Sweeper sweeper = new Sweeper();

  /** Stands for the latest commit, so that iterators can be used again; null during a commit. */
  private volatile @Nullable Object latest = new Object();

  private final Set<Moment> moments = ConcurrentHashMap.newKeySet();

  /** Shared by every native call; exclusive to close, to drop a map and to ingest. */
  private final ReadWriteLock inUse = new ReentrantReadWriteLock();

  /**
   * Held through long calls, so that who needs {@link #inUse} alone waits without holding up reads.
   */
  private final Object maintenance = new Object();

  private final Object syncing = new Object();
  private volatile long committed;
  private volatile long synced;
  private volatile boolean dirty;
  private boolean closed;
  private @Nullable ColonnadeException unfinished;

  private interface NativeCall<T extends @Nullable Object> {
    T call() throws RocksDBException, IOException;
  }

  private interface NativeStep {
    void run() throws RocksDBException, IOException;
  }

  /**
   * Takes ownership of {@code rocks}, even if it fails, and of {@code directory} if it does not.
   */
  RocksStorage(Rocks rocks, StoreDirectory directory, boolean durable) {
    this.rocks = rocks;
    this.directory = directory;
    this.staging = directory.path().resolve(Engine.SCRATCH);
    this.durable = durable;
    this.scanners = new Scanners(rocks);
    try {
      new Staging(rocks, staging).recover();
    } catch (IOException | RocksDBException e) {
      rocks.close();
      throw directory.failure(e);
    }
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    return call(inUse.readLock(), () -> rocks.db().get(rocks.map(map), rocks.readOptions(), key));
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    scan(
        new Scanner.Sight(map, requireNonNullElseGet(latest, Object::new)),
        null,
        from,
        to,
        reversed,
        visitor);
  }

  private void scan(
      Scanner.Sight sight,
      org.rocksdb.@Nullable Snapshot snapshot,
      byte[] from,
      byte[] to,
      boolean reversed,
      Visitor visitor) {
    if (call(inUse.readLock(), () -> scanners.scan(sight, snapshot, from, to, reversed, visitor))) {
      sweeper.offer(() -> compact(sight.map(), from, to));
    }
  }

  /** Runs a step after which the iterators that were made before it show old data, or old files. */
  private void superseding(NativeStep step) throws RocksDBException, IOException {
    latest = null;
    try {
      scanners.blank(null);
      step.run();
    } finally {
      latest = new Object();
    }
  }

  @Override
  public Storage.Snapshot snapshot() {
    return call(inUse.readLock(), Moment::new);
  }

  private final class Moment implements Storage.Snapshot {
    private final org.rocksdb.Snapshot snapshot = rocks.db().getSnapshot();
    private final ReadOptions options = new ReadOptions().setSnapshot(snapshot);

    Moment() {
      moments.add(this);
    }

    @Override
    public synchronized byte @Nullable [] get(int map, byte[] key) {
      return call(inUse.readLock(), () -> rocks.db().get(rocks.map(map), options(), key));
    }

    @Override
    public synchronized void scan(
        int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
      options();
      RocksStorage.this.scan(new Scanner.Sight(map, this), snapshot, from, to, reversed, visitor);
    }

    @CanIgnoreReturnValue
    private ReadOptions options() {
      checkState(options.isOwningHandle(), "the snapshot is closed");
      return options;
    }

    @Override
    public synchronized void close() {
      inUse.readLock().lock();
      try {
        release();
      } finally {
        inUse.readLock().unlock();
      }
    }

    void release() {
      if (moments.remove(this)) {
        scanners.blank(this);
        options.close();
        rocks.db().releaseSnapshot(snapshot);
      }
    }
  }

  @Override
  public Write write() {
    Staging staged = new Staging(rocks, staging);
    return new Write() {
      @Override
      public byte @Nullable [] get(int map, byte[] key) {
        return RocksStorage.this.get(map, key);
      }

      @Override
      public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
        RocksStorage.this.scan(map, from, to, reversed, visitor);
      }

      @Override
      public void stage(Map<Integer, NavigableMap<byte[], byte[]>> changes) {
        shared(() -> staged.add(changes));
      }

      @Override
      public void commit(Map<Integer, NavigableMap<byte[], byte[]>> changes) {
        dirty = true;
        if (staged.isEmpty()) {
          shared(() -> superseding(() -> writeBatch(changes)));
        } else {
          stage(changes);
          shared(staged::prepare);
          ingest(staged);
        }
      }

      @Override
      public void close() {
        staged.discard();
      }
    };
  }

  private void writeBatch(Map<Integer, NavigableMap<byte[], byte[]>> changes)
      throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (Map.Entry<Integer, NavigableMap<byte[], byte[]>> map : changes.entrySet()) {
        ColumnFamilyHandle handle = rocks.map(map.getKey());
        for (Map.Entry<byte[], byte[]> change : map.getValue().entrySet()) {
          if (change.getValue().length == 0) {
            batch.delete(handle, change.getKey());
          } else {
            batch.put(handle, change.getKey(), change.getValue());
          }
        }
      }
      rocks.db().write(rocks.writeOptions(), batch);
      committed = rocks.db().getLatestSequenceNumber();
    }
  }

  private void ingest(Staging staged) {
    synchronized (maintenance) {
      call(inUse.writeLock(), () -> commitOrGiveUp(staged)).forEach(this::tidy);
    }
  }

  private Set<Integer> commitOrGiveUp(Staging staged) {
    scanners.blank(null);
    latest = new Object();
    try {
      return staged.commit();
    } catch (IOException | RocksDBException e) {
      // Some maps may have the write and others not, so nobody may read until it is finished.
      unfinished =
          new StoreUnavailableException(
              "a large write is unfinished: " + directory.failure(e).problem(),
              "remove the cause, and open the store again to finish it",
              e);
      throw unfinished;
    }
  }

  private void tidy(int map) {
    try {
      shared(
          () -> {
            String files = rocks.db().getProperty(rocks.map(map), "rocksdb.num-files-at-level0");
            if (Integer.parseInt(files) > MOST_OVERLAPPING_FILES) {
              rocks.db().compactRange(rocks.map(map));
            }
          });
    } catch (ColonnadeException e) {
      // The write has been made and must not be reported as failed. The next one meets the cause.
    }
  }

  /** Whoever waited while another synced finds its commit covered, or covers the others' too. */
  @Override
  public void sync() {
    long needed = committed;
    if (durable && synced < needed) {
      synchronized (syncing) {
        inUse.readLock().lock();
        try {
          // A close in the meantime has synced.
          if (synced < needed) {
            shared(this::syncLog);
          }
        } finally {
          inUse.readLock().unlock();
        }
      }
    }
  }

  private void syncLog() throws RocksDBException, IOException {
    long covered = committed;
    rocks.db().syncWal();
    synced = covered;
    directory.acknowledge(covered);
  }

  @Override
  public void setMaps(Set<Integer> maps) {
    Set<Integer> present = call(inUse.readLock(), rocks::mapNumbers);
    List<Integer> missing = List.copyOf(Sets.difference(maps, present));
    if (!missing.isEmpty()) {
      shared(() -> rocks.createMaps(missing));
    }
    for (int unwanted : Sets.difference(present, Sets.union(maps, Set.of(META)))) {
      synchronized (maintenance) {
        // Even with relaxed durability, a catalog that lists this map must not come back.
        run(inUse.writeLock(), this::syncLog);
        run(inUse.writeLock(), () -> superseding(() -> rocks.dropMap(unwanted)));
      }
    }
  }

  @Override
  public void compact(int map) {
    compact(map, null, null);
  }

  private void compact(int map, byte @Nullable [] from, byte @Nullable [] to) {
    synchronized (maintenance) {
      shared(
          () -> {
            rocks.compact(map, from, to);
            scanners.blank(null);
          });
    }
  }

  @Override
  public void verifyChecksums() {
    synchronized (maintenance) {
      shared(() -> rocks.db().verifyChecksum());
    }
  }

  @Override
  public Engine.TableSize sizeOf(int map) {
    return call(
        inUse.readLock(),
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

  private void shared(NativeStep step) {
    run(inUse.readLock(), step);
  }

  private void run(Lock lock, NativeStep step) {
    call(
        lock,
        () -> {
          step.run();
          return step;
        });
  }

  @CanIgnoreReturnValue
  private <T extends @Nullable Object> T call(Lock lock, NativeCall<T> call) {
    lock.lock();
    try {
      checkState(!closed, "the store is closed");
      if (unfinished != null) {
        throw unfinished;
      }
      return call.call();
    } catch (RocksDBException | IOException e) {
      throw directory.failure(e);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    synchronized (maintenance) {
      inUse.writeLock().lock();
      try {
        if (!closed) {
          closed = true;
          shutDown();
        }
      } finally {
        inUse.writeLock().unlock();
      }
    }
  }

  private void shutDown() {
    try (directory;
        rocks;
        scanners) {
      List.copyOf(moments).forEach(Moment::release);
      if (synced < committed) {
        syncLog();
      }
      if (dirty) {
        flushIfPossible();
      }
    } catch (RocksDBException | IOException e) {
      throw directory.failure(e);
    }
  }

  private void flushIfPossible() {
    try {
      rocks.flush();
    } catch (RocksDBException e) {
      // The log is synced and has it all; the flush only spares the next open a replay.
    }
  }
}
