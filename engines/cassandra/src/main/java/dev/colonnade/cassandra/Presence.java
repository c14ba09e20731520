package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.cql.Row;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells other processes that this one is writing. It costs a plain write a second, however many
 * records are written. Thread-safe.
 */
final class Presence {
  /** With no grace, past writers are no tombstones for a read to count. */
  static final Keyspace.TableSpec TABLE =
      new Keyspace.TableSpec(
          "colonnade_writers",
          "store int, writer uuid, PRIMARY KEY (store, writer)",
          "gc_grace_seconds = 0 AND ");

  private final Cluster cluster;
  private final String table;
  private final UUID writer = UUID.randomUUID();
  private volatile @Nullable Tenure tenure;

  Presence(Cluster cluster) {
    this.cluster = cluster;
    this.table = cluster.qualify(TABLE.name());
  }

  synchronized void announce() {
    long started = System.nanoTime();
    write();
    tenure = new Tenure(started);
  }

  synchronized void renew() {
    if (tenure != null) {
      tenure.renew(
          () -> {
            write();
            return true;
          });
    }
  }

  private void write() {
    cluster.run(
        "INSERT INTO " + table + " (store, writer) VALUES (0, ?) USING TTL " + Tenure.TERM_SECONDS,
        writer);
  }

  synchronized void withdraw() {
    if (tenure != null) {
      tenure = null;
      cluster.run("DELETE FROM " + table + " WHERE store = 0 AND writer = ?", writer);
    }
  }

  boolean isAnnounced() {
    return tenure != null;
  }

  boolean holds() {
    Tenure present = tenure;
    return present != null && present.holds();
  }

  void check() {
    if (!holds()) {
      throw Tenure.lost();
    }
  }

  boolean isTheOnlyOne() {
    for (Row row :
        cluster.run("SELECT writer FROM " + table + " WHERE store = 0 LIMIT 2").currentPage()) {
      if (!writer.equals(row.getUuid(0))) {
        return false;
      }
    }
    return true;
  }
}
