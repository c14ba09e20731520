package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells other processes that this one is writing. It costs a plain write a second, however many
 * records are written. Thread-safe.
 */
final class Heartbeat {
  /** With no grace, past writers are no tombstones for a read to count. */
  static final Keyspace.TableSpec TABLE =
      new Keyspace.TableSpec(
          "colonnade_writers",
          "store int, writer uuid, unleased frozen<set<int>>, updated frozen<set<int>>, PRIMARY KEY"
              + " (store, writer)",
          "gc_grace_seconds = 0 AND ");

  /**
   * The tables that processes write to without leases, and those that they update: see {@link
   * IntentLocks}.
   */
  record Uses(Set<Integer> unleased, Set<Integer> updated) {
    static final Uses NONE = new Uses(Set.of(), Set.of());
  }

  private final Cluster cluster;
  private final String table;
  private final UUID writer = UUID.randomUUID();
  private volatile @Nullable LeaseTerm term;
  private volatile Uses uses = Uses.NONE;

  Heartbeat(Cluster cluster) {
    this.cluster = cluster;
    this.table = cluster.qualify(TABLE.name());
  }

  /** Returns false if it was to prolong a heartbeat, and that has lapsed meanwhile. */
  synchronized boolean announce(boolean prolongs) {
    long started = System.nanoTime();
    write();
    if (prolongs && !holds()) {
      return false;
    }
    term = new LeaseTerm(started);
    return true;
  }

  synchronized void renew() {
    if (term != null) {
      term.renew(
          () -> {
            write();
            return true;
          });
    }
  }

  /** Replaces what this process says of its use of tables. */
  synchronized void declare(Uses present) {
    uses = present;
    if (term != null) {
      write();
    }
  }

  Uses declared() {
    return uses;
  }

  /** Leaves the uses out of the next announcement. */
  void forgetUses() {
    uses = Uses.NONE;
  }

  private void write() {
    Uses present = uses;
    cluster.run(
        "INSERT INTO "
            + table
            + " (store, writer, unleased, updated) VALUES (0, ?, ?, ?) USING TTL "
            + LeaseTerm.TERM_SECONDS,
        writer,
        present.unleased(),
        present.updated());
  }

  synchronized void withdraw() {
    if (term != null) {
      term = null;
      cluster.run("DELETE FROM " + table + " WHERE store = 0 AND writer = ?", writer);
    }
  }

  boolean isAnnounced() {
    return term != null;
  }

  boolean holds() {
    LeaseTerm present = term;
    return present != null && present.holds();
  }

  void check() {
    if (!holds()) {
      throw LeaseTerm.lost();
    }
  }

  boolean isTheOnlyOne() {
    return others().findAny().isEmpty();
  }

  /** Returns the uses of all other processes together. */
  Uses ofOthers() {
    Uses all = new Uses(new HashSet<>(), new HashSet<>());
    others()
        .forEach(
            row -> {
              all.unleased().addAll(requireNonNull(row.getSet("unleased", Integer.class)));
              all.updated().addAll(requireNonNull(row.getSet("updated", Integer.class)));
            });
    return all;
  }

  private Stream<Row> others() {
    Cluster.Purpose purpose = Cluster.Purpose.BOOKKEEPING;
    String cql = "SELECT writer, unleased, updated FROM " + table + " WHERE store = 0";
    return Streams.stream(cluster.rows(cluster.prepare(cql, purpose).bind(), purpose))
        .filter(row -> !writer.equals(row.getUuid("writer")));
  }
}
