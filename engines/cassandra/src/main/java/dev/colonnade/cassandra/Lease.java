package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A name that one process holds at a time. Leases are the only use of lightweight transactions,
 * which lose writes in a table that also gets timestamps from clients. Thread-safe.
 */
final class Lease {
  static final Keyspace.TableSpec TABLE =
      new Keyspace.TableSpec(
          "colonnade_leases",
          "name text PRIMARY KEY, holder uuid",
          "gc_grace_seconds = 10800 AND ");

  private final Cluster cluster;
  private final String name;
  private final String table;
  private final UUID holder = UUID.randomUUID();
  private volatile @Nullable LeaseTerm term;

  Lease(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
    this.table = cluster.qualify(TABLE.name());
  }

  /** A plain read, which unlike an attempt does not get in the holder's way. */
  boolean seemsFree() {
    return cluster.run("SELECT holder FROM " + table + " WHERE name = ?", name).one() == null;
  }

  boolean tryTake() {
    long started = System.nanoTime();
    AsyncResultSet result = cluster.run(grant() + " IF holder = NULL", holder, name);
    // An attempt that timed out may have been applied all the same.
    if (result.wasApplied() || isOurs(result)) {
      term = new LeaseTerm(started);
    }
    return term != null;
  }

  private boolean isOurs(AsyncResultSet refusal) {
    return refusal.getColumnDefinitions().contains("holder")
        && holder.equals(requireNonNull(refusal.one()).getUuid("holder"));
  }

  /** {@code obstacle} says what its holder is doing. */
  void take(String obstacle) {
    if (!tryTake()) {
      LeaseTerm.waitFor(obstacle, () -> seemsFree() && tryTake());
    }
  }

  void renew() {
    requireNonNull(term)
        .renew(() -> cluster.run(grant() + " IF holder = ?", holder, name, holder).wasApplied());
  }

  private String grant() {
    return "UPDATE "
        + table
        + " USING TTL "
        + LeaseTerm.TERM_SECONDS
        + " SET holder = ? WHERE name = ?";
  }

  void check() {
    if (!requireNonNull(term).holds()) {
      throw LeaseTerm.lost();
    }
  }

  void release() {
    cluster.run("DELETE FROM " + table + " WHERE name = ? IF holder = ?", name, holder);
  }
}
