package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The catalog, and the greatest timestamp that this process knows of. Thread-safe. */
final class StoreState {
  /** How long a reader may go by a catalog that another process has replaced. */
  private static final Duration CATALOG_AGE = Duration.ofSeconds(1);

  /** One version of the catalog. */
  static final class Version {
    final long number;
    final byte @Nullable [] bytes;
    private final Supplier<Lineage> lineage;

    private Version(long number, byte @Nullable [] bytes) {
      this.number = number;
      this.bytes = bytes;
      this.lineage = Suppliers.memoize(() -> Lineage.of(bytes));
    }

    Lineage lineage() {
      return lineage.get();
    }

    /** Returns the version that would follow it. */
    Version next(byte[] catalog) {
      return new Version(Math.max(number, 0) + 1, catalog);
    }

    Replicas.StoredCatalog stored() {
      return new Replicas.StoredCatalog(number, requireNonNull(bytes));
    }
  }

  private final Replicas replicas;
  private final Pace pace;
  private final AtomicReference<Version> catalog =
      new AtomicReference<>(new Version(Long.MIN_VALUE, null));
  private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);
  private final AtomicLong published = new AtomicLong(Long.MIN_VALUE);
  private final AtomicLong foreign = new AtomicLong(Long.MIN_VALUE);
  private volatile long readAt;

  StoreState(Replicas replicas, Pace pace) {
    this.replicas = replicas;
    this.pace = pace;
    present();
    readClock();
  }

  Version recent() {
    return pace.hasPassed(CATALOG_AGE, readAt) ? present() : known();
  }

  Version known() {
    return requireNonNull(catalog.get());
  }

  @CanIgnoreReturnValue
  Version atLeast(long version) {
    return known().number < version ? present() : known();
  }

  /** A new catalog may put a table in another group, whose stripes do not know its timestamps. */
  @CanIgnoreReturnValue
  Version present() {
    long started = pace.nanoTime();
    Replicas.StoredCatalog newer = replicas.catalogAfter(known().number);
    if (newer != null) {
      readClock();
      learn(newer);
    }
    readAt = started;
    return known();
  }

  void store(Replicas.StoredCatalog next) {
    Cluster.await(publishClock());
    replicas.putCatalog(next);
    learn(next);
  }

  private void learn(Replicas.StoredCatalog next) {
    catalog.updateAndGet(
        known -> known.number < next.version() ? new Version(next.version(), next.bytes()) : known);
  }

  long lastTimestamp() {
    return last.get();
  }

  /** Returns the last timestamp of another process's that was ahead of all this one's. */
  long foreignClock() {
    return foreign.get();
  }

  /** Hears of a timestamp of this process's. */
  void advance(long timestamp) {
    last.accumulateAndGet(timestamp, Math::max);
  }

  /** Hears of a timestamp that may be another's. */
  void follow(long timestamp) {
    if (timestamp > last.get()) {
      foreign.accumulateAndGet(timestamp, Math::max);
      advance(timestamp);
    }
  }

  /** Catches up with notices that were read after {@code since}. */
  void hear(Replicas.Notices notices, long since) {
    learnClock(notices.clock());
    atLeast(notices.catalog());
    readAt = since;
  }

  private void readClock() {
    learnClock(replicas.clock());
  }

  private void learnClock(long stored) {
    published.accumulateAndGet(stored, Math::max);
    follow(stored);
  }

  /** Tells other processes of this one's timestamps, unless they can know them already. */
  CompletableFuture<?> publishClock() {
    long timestamp = last.get();
    return timestamp <= published.get()
        ? CompletableFuture.completedFuture(timestamp)
        : replicas
            .raiseClock(timestamp)
            .thenRun(() -> published.accumulateAndGet(timestamp, Math::max));
  }
}
