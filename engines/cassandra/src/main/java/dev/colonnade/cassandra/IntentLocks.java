package dev.colonnade.cassandra;

import com.google.common.collect.Sets;
import dev.colonnade.engine.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Keeps writes that take no lease out of a table while another process updates it. An update would
 * otherwise overwrite one that came between its read and its write. Thread-safe.
 *
 * <p>A process declares either use of a table in its {@link Heartbeat}, and then looks at those of
 * the others, so at least one of two sees the other. The writer gives way: it takes leases from
 * then on, and gives up its claim once the writes under it have ended. The updater waits for that.
 */
final class IntentLocks {
  /** A table stays claimed this long after an update, so that the next one need not wait again. */
  private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(LeaseTerm.TERM_SECONDS);

  private final Heartbeat heartbeat;
  private final Runnable settle;

  /** The tables in which a write without a lease may be under way. */
  private final Set<Integer> unleased = new HashSet<>();

  /** Those of them in which another may start. */
  private final Set<Integer> granted = new HashSet<>();

  /** Those of them that the present holder has written to. */
  private final Set<Integer> inUse = new HashSet<>();

  /** The tables that others were updating at the last look. */
  private Set<Integer> contested = Set.of();

  /** The tables that this process updates, each with the time of its last update. */
  private final Map<Integer, Long> updated = new HashMap<>();

  /** Those of them in which no other process writes without a lease. */
  private final Set<Integer> cleared = new HashSet<>();

  /**
   * {@code settle} returns once the writes that were sent have ended, and others can follow them.
   */
  IntentLocks(Heartbeat heartbeat, Runnable settle) {
    this.heartbeat = heartbeat;
    this.settle = settle;
  }

  /** Returns whether the present holder may write to a table without a lease. */
  synchronized boolean mayWriteUnleased(int table) {
    if (!granted.contains(table) && !contested.contains(table)) {
      unleased.add(table);
      heartbeat.declare(own());
      heed(heartbeat.ofOthers());
      if (!contested.contains(table)) {
        granted.add(table);
      }
    }
    if (granted.contains(table)) {
      inUse.add(table);
    }
    return inUse.contains(table);
  }

  /**
   * Sees to it that other processes take leases for all their writes to a table.
   *
   * @return false if that takes a wait, and others could be waiting for this holder
   */
  boolean barUnleased(Table table, boolean holdsLeases) {
    int id = table.id();
    boolean mayWait;
    synchronized (this) {
      updated.put(id, System.nanoTime());
      if (cleared.contains(id)) {
        return true;
      }
      heartbeat.declare(own());
      mayWait = !holdsLeases && inUse.isEmpty();
    }
    BooleanSupplier isClear = () -> !heartbeat.ofOthers().unleased().contains(id);
    if (mayWait) {
      LeaseTerm.waitFor("is in the middle of a long write to " + table.schema().name(), isClear);
    } else if (!isClear.getAsBoolean()) {
      return false;
    }
    synchronized (this) {
      cleared.add(id);
    }
    return true;
  }

  synchronized void endHold() {
    inUse.clear();
    updated.values().removeIf(last -> System.nanoTime() - last > LINGER_NANOS);
    cleared.retainAll(updated.keySet());
  }

  /** Looks for new updaters, and gives up the claims that they wait for. */
  void review() {
    synchronized (this) {
      if (own().equals(Heartbeat.Uses.NONE)
          && heartbeat.declared().equals(own())
          && contested.isEmpty()) {
        return;
      }
    }
    Heartbeat.Uses others = heartbeat.ofOthers();
    synchronized (this) {
      heed(others);
      Set<Integer> needed = Sets.union(granted, inUse);
      if (!needed.containsAll(unleased)) {
        settle.run();
        unleased.retainAll(needed);
      }
      if (!heartbeat.declared().equals(own())) {
        heartbeat.declare(own());
      }
    }
  }

  /** For when the heartbeat has ended or lapsed, and the claims with it. */
  synchronized void forget() {
    List.of(unleased, granted, inUse, cleared, updated.keySet()).forEach(Set::clear);
    contested = Set.of();
    heartbeat.forgetUses();
  }

  private void heed(Heartbeat.Uses others) {
    contested = others.updated();
    granted.removeAll(contested);
  }

  private Heartbeat.Uses own() {
    return new Heartbeat.Uses(Set.copyOf(unleased), Set.copyOf(updated.keySet()));
  }
}
