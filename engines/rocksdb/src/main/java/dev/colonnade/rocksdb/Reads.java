package dev.colonnade.rocksdb;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElseGet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.engine.embedded.StorageReader;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.Snapshot;

/** Reads the latest commit or a snapshot, and owns the iterators and snapshots. Thread-safe. */
final class Reads implements StorageReader, AutoCloseable {
  private final Rocks rocks;
  private final Guard guard;
  private final Scanners scanners;
  private final RangeCompactor sweeper = new RangeCompactor();
  private final Set<Moment> moments = ConcurrentHashMap.newKeySet();

  /** Stands for the latest commit, so that iterators can be used again; null during a commit. */
  private volatile @Nullable Object latest = new Object();

  /**
   * The snapshot that readers share until the next commit, and with it their iterators. Guarded by
   * this.
   */
  private @Nullable Moment present;

  Reads(Rocks rocks, Guard guard) {
    this.rocks = rocks;
    this.guard = guard;
    this.scanners = new Scanners(rocks);
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    return guard.get(() -> rocks.db().get(rocks.map(map), rocks.options().read(), key));
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    guard.shared(
        () -> {
          Scanner.Sight sight = new Scanner.Sight(map, requireNonNullElseGet(latest, Object::new));
          sweep(map, scanners.scan(sight, null, from, to, reversed, visitor));
        });
  }

  private void sweep(int map, @Nullable KeyRange littered) {
    if (littered != null && rocks.isWritable()) {
      sweeper.offer(() -> compact(map, littered.first(), littered.last()));
    }
  }

  /** Compacts a range, or with null bounds everything, and lets go of the old files. */
  void compact(int map, byte @Nullable [] from, byte @Nullable [] to) {
    guard.lengthy(
        () -> {
          rocks.compact(map, from, to);
          scanners.blank(null);
        });
  }

  /** Runs a step after which the iterators that were made before it show old data, or old files. */
  void superseding(Guard.Step step) throws RocksDBException, IOException {
    latest = null;
    try {
      forgetPresent();
      scanners.blank(null);
      step.run();
    } finally {
      latest = new Object();
    }
  }

  Storage.Snapshot snapshot() {
    return guard.get(() -> new Share(joinPresent()));
  }

  private synchronized Moment joinPresent() {
    Object commit = latest;
    if (present == null || commit == null || present.commit != commit) {
      forgetPresent();
      present = new Moment(commit);
    }
    present.holders.incrementAndGet();
    return present;
  }

  private synchronized void forgetPresent() {
    if (present != null) {
      present.leave();
      present = null;
    }
  }

  /** Ends every snapshot and iterator, as the database is about to close. For an exclusive step. */
  @Override
  public void close() {
    forgetPresent();
    List.copyOf(moments).forEach(Moment::release);
    scanners.close();
  }

  /** A snapshot of RocksDB's, which is released when its last holder leaves. */
  private final class Moment {
    final @Nullable Object commit;
    final AtomicInteger holders = new AtomicInteger(1);
    final Snapshot snapshot = rocks.db().getSnapshot();
    final ReadOptions options = new ReadOptions().setSnapshot(snapshot);

    Moment(@Nullable Object commit) {
      this.commit = commit;
      moments.add(this);
    }

    /** Returns false if the last holder has left. */
    boolean join() {
      return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void leave() {
      if (holders.decrementAndGet() == 0) {
        release();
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

  /** One reader's hold on a moment. */
  private final class Share implements Storage.Snapshot {
    private final Moment moment;
    private final AtomicBoolean closed = new AtomicBoolean();

    Share(Moment moment) {
      this.moment = moment;
    }

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
      return holding(() -> rocks.db().get(rocks.map(map), moment.options, key));
    }

    @Override
    public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
      Scanner.Sight sight = new Scanner.Sight(map, moment);
      holding(
          () -> {
            sweep(map, scanners.scan(sight, moment.snapshot, from, to, reversed, visitor));
            return sight;
          });
    }

    @Override
    public long estimateKeys(int map) {
      return holding(() -> rocks.db().getLongProperty(rocks.map(map), "rocksdb.estimate-num-keys"));
    }

    /** Each read holds the moment itself, so that reads overlap and a close cannot end one. */
    @CanIgnoreReturnValue
    private <T extends @Nullable Object> T holding(Guard.Call<T> read) {
      return guard.get(
          () -> {
            checkState(!closed.get() && moment.join(), "the snapshot is closed");
            try {
              if (!moment.options.isOwningHandle()) {
                throw new StoreUnavailableException(
                    "the store recovered from a full disk during this read", "read again");
              }
              return read.call();
            } finally {
              moment.leave();
            }
          });
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        guard.unlessClosed(moment::leave);
      }
    }
  }
}
