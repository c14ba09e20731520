package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The catalog, and the greatest timestamp that the processes have told each other of. Thread-safe.
 */
final class StoreState {
  static final Keyspace.TableSpec TABLE =
      new Keyspace.TableSpec("colonnade_store", "name text PRIMARY KEY, value blob", "");

  /** How long a reader may go by a catalog that another process has replaced. */
  private static final Duration CATALOG_AGE = Duration.ofSeconds(1);

  private static final Cluster.Purpose CHANGING =
      new Cluster.Purpose("the catalog", /* writes= */ true);

  private final Cluster cluster;
  private final String table;
  private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);
  private final AtomicLong published = new AtomicLong(Long.MIN_VALUE);
  private byte @Nullable [] catalog;
  private long version = Long.MIN_VALUE;
  private long readAt;

  StoreState(Cluster cluster) {
    this.cluster = cluster;
    this.table = cluster.qualify(TABLE.name());
    refresh();
  }

  /** Reads the clock and the catalog anew. */
  void refresh() {
    readClock();
    readCatalog();
  }

  synchronized byte @Nullable [] recentCatalog() {
    return System.nanoTime() - readAt < CATALOG_AGE.toNanos() ? catalog : readCatalog();
  }

  /** The catalog's timestamp is its version, so it is fetched only when it has changed. */
  @CanIgnoreReturnValue
  synchronized byte @Nullable [] readCatalog() {
    long started = System.nanoTime();
    if (timestampOf("catalog") > version) {
      Row row =
          requireNonNull(
              cluster
                  .run("SELECT value, writetime(value) FROM " + table + " WHERE name = 'catalog'")
                  .one());
      catalog = ByteUtils.getArray(requireNonNull(row.getByteBuffer(0)));
      version = row.getLong(1);
    }
    readAt = started;
    return catalog;
  }

  synchronized void storeCatalog(byte[] newCatalog, Runnable guard) {
    long next = Math.max(timestampOf("catalog") + 1, nowMicros());
    String cql = "UPDATE " + table + " USING TIMESTAMP ? SET value = ? WHERE name = 'catalog'";
    Cluster.await(
        cluster.send(
            cluster.prepare(cql, CHANGING).bind(next, ByteBuffer.wrap(newCatalog)),
            CHANGING,
            guard));
    catalog = newCatalog;
    version = next;
  }

  long lastTimestamp() {
    return last.get();
  }

  /** Notes a timestamp of this process. */
  void advance(long timestamp) {
    last.accumulateAndGet(timestamp, Math::max);
  }

  void readClock() {
    long stored = timestampOf("clock");
    published.accumulateAndGet(stored, Math::max);
    advance(stored);
  }

  /** The clock is the timestamp of a cell, so of two writes Cassandra itself keeps the greater. */
  void publishClock() {
    long timestamp = last.get();
    if (timestamp > published.get()) {
      cluster.run(
          "UPDATE " + table + " USING TIMESTAMP ? SET value = 0x WHERE name = 'clock'", timestamp);
      published.accumulateAndGet(timestamp, Math::max);
    }
  }

  private long timestampOf(String name) {
    Row row = cluster.run("SELECT writetime(value) FROM " + table + " WHERE name = ?", name).one();
    return row == null ? Long.MIN_VALUE : row.getLong(0);
  }

  /** Returns the end of the present millisecond. */
  static long nowMicros() {
    return TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis() + 1);
  }
}
