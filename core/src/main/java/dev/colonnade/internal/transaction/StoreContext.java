package dev.colonnade.internal.transaction;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogCache;
import dev.colonnade.internal.read.CommitWatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all the transactions of one open store share. Thread-safe. */
public final class StoreContext {
  private final Engine engine;
  private final Clock clock;
  private final CatalogCache catalogs;
  private final List<CommitWatcher> watchers = new CopyOnWriteArrayList<>();

  private final Timestamps timestamps;
  private final ExpiryGuard expiry;
  private final StepTaker views = new StepTaker(this);
  private final Supplier<Bytes> ownSecret = Suppliers.memoize(StoreContext::newSecret);
  private volatile boolean closed;

  /** Takes ownership of {@code engine}. */
  public StoreContext(Engine engine, Clock clock) {
    this.engine = engine;
    this.clock = clock;
    this.catalogs = new CatalogCache(engine);
    this.timestamps = new Timestamps(clock, engine::lastTimestamp);
    this.expiry = engine.isShared() ? new SharedExpiry(this) : new LocalExpiry(this);
  }

  /** Returns where the cells are. */
  public Engine engine() {
    return engine;
  }

  /** Returns the clock by which records are stamped and expire. */
  public Clock clock() {
    return clock;
  }

  /** Returns the present second, by which cells expire. */
  public long second() {
    return Math.floorDiv(clock.millis(), 1000);
  }

  /** Returns what keeps expired records out of the views. */
  public ExpiryGuard expiry() {
    return expiry;
  }

  /** Returns what keeps the views that follow a commit. */
  public StepTaker views() {
    return views;
  }

  /** Returns the engine's catalog, decoded. */
  public CatalogCache catalogs() {
    return catalogs;
  }

  /**
   * Returns the key that seals page tokens. A store that outlives the process keeps one in its
   * catalog; any other, and one that cannot be written, has one for as long as it is open.
   */
  public Bytes secret() {
    return catalogs.recent().secret().orElseGet(ownSecret);
  }

  /** Returns whether the store outlives the process. */
  public boolean isLasting() {
    return engine.isShared() || engine.directory().isPresent();
  }

  private static Bytes newSecret() {
    byte[] key = new byte[Catalog.SECRET_BYTES];
    new SecureRandom().nextBytes(key);
    return Bytes.copyOf(key);
  }

  Timestamps timestamps() {
    return timestamps;
  }

  /**
   * Returns where temporary files go: beside the data if that is on this machine and can be
   * written.
   */
  public Path scratchDirectory() {
    return engine
        .directory()
        .map(own -> own.resolve(Engine.SCRATCH))
        .filter(own -> engine.isWritable() && Files.isWritable(own))
        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Returns whether {@code file}, which need not exist, is among the engine's own. */
  public boolean owns(Path file) throws IOException {
    Path real = file.toFile().getCanonicalFile().toPath();
    return engine.directory().filter(real::startsWith).isPresent();
  }

  /** Adds a watcher of all later commits. */
  public void watch(CommitWatcher watcher) {
    watchers.add(watcher);
  }

  /** Commits a transaction that makes {@code changes}, or with null any changes. */
  void commit(Engine.Transaction transaction, @Nullable List<CommitWatcher.Change> changes) {
    watchers.forEach(watcher -> watcher.before(changes));
    try {
      transaction.commit();
    } finally {
      watchers.forEach(CommitWatcher::after);
    }
  }

  /** Throws {@link IllegalStateException} if the store has been closed. */
  public void checkOpen() {
    checkState(!closed, "the store is closed");
  }

  /** See {@link Engine#close}. */
  public void close() {
    engine.close();
    closed = true;
  }
}
