package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.colonnade.engine.LocalLocks;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A readers-writer lock over all processes, in which ordinary writes are the readers.
 *
 * <p>An ordinary writer announces its {@link Heartbeat} and then looks at the store's {@link
 * Lease}. One that must be alone takes that lease and then looks for heartbeats. All of it goes
 * through quorums, so at least one of the two sees the other.
 */
final class ClusterLocks implements Locks, AutoCloseable {
  private static final String STORE_LEASE = "store";
  private static final String STORE_IS_TAKEN =
      "has the store to itself, for a change of the schema, a clone or a large write";

  private static final int HEARTBEAT_MILLIS = 250;

  private final Cluster cluster;
  private final StoreState state;
  private final Outbox outbox;
  private final Function<Table, CqlTable> tables;
  private final Heartbeat heartbeat;
  private final IntentLocks intents;
  private final LocalLocks threads = new LocalLocks(/* allowsUpkeep= */ false);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("colonnade-leases").build());

  @SuppressWarnings("ThreadLocalUsage") // An entry lives only from a commit to its sync.
  private final ThreadLocal<Outbox.@Nullable Sending> unconfirmed = new ThreadLocal<>();

  private volatile @Nullable Held current;

  /** Since when no other process can have been alone, or null if one may be now. */
  private volatile @Nullable LeaseTerm admitted;

  @SuppressWarnings("FutureReturnValueIgnored") // beat() has no outcome, and close() ends it.
  ClusterLocks(Cluster cluster, StoreState state, Outbox outbox, Function<Table, CqlTable> tables) {
    this.tables = tables;
    this.cluster = cluster;
    this.state = state;
    this.outbox = outbox;

    this.heartbeat = new Heartbeat(cluster);
    this.intents = new IntentLocks(heartbeat, this::settle);
    timer.scheduleWithFixedDelay(
        this::beat, HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public Lock forRows() {
    return forRows(Set.of());
  }

  /**
   * {@code updated} are the tables in which other processes must take leases, which is waited for
   * while nothing is held.
   */
  private Lock forRows(Set<Table> updated) {
    return take(
        /* alone= */ false,
        lock -> {
          if (admitted == null || admitted.isDue()) {
            joinOthers();
          }
          lock.declareUpdates(updated);
        });
  }

  @Override
  public Lock forStore() {
    return take(/* alone= */ true, this::excludeOthers);
  }

  @Override
  public Lock forOpenTransaction() {
    throw new InvalidInputException(
        "BEGIN and Store.transaction are not supported on a Cassandra cluster",
        "there a record with its view entries is atomic, and so is each UPDATE, ON CONFLICT or IF"
            + " on it; transactions run in memory and on disk");
  }

  @Override
  public Optional<Lock> forUpkeep() {
    return threads.forUpkeep();
  }

  private Lock take(boolean alone, Consumer<Held> acquire) {
    Held lock = new Held(alone, threads.forStore());
    synchronized (this) {
      current = lock;
    }
    try {
      acquire.accept(lock);
      return lock;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private void joinOthers() {
    Lease store = new Lease(cluster, STORE_LEASE);
    AtomicBoolean waiting = new AtomicBoolean();
    LeaseTerm.waitFor(
        STORE_IS_TAKEN, () -> (!waiting.getAndSet(true) || store.seemsFree()) && tryToJoin(store));
  }

  private boolean tryToJoin(Lease store) {
    boolean holds = heartbeat.holds();
    if (!holds) {
      // Writes from before a gap must not be repeated after it: the schema may have changed.
      outbox.settle();
      intents.forget();
    }
    LeaseTerm attempt = new LeaseTerm(System.nanoTime());
    if (!heartbeat.announce(holds) || !store.seemsFree()) {
      leave();
      return false;
    }
    state.refresh();
    admitted = attempt;
    return true;
  }

  private void excludeOthers(Held lock) {
    leave();
    Lease store = new Lease(cluster, STORE_LEASE);
    store.take(STORE_IS_TAKEN);
    lock.leases.put(STORE_LEASE, store);
    LeaseTerm.waitFor("is in the middle of a long write", heartbeat::isTheOnlyOne);
    state.refresh();
  }

  private void leave() {
    admitted = null;
    settle();
    intents.forget();
    heartbeat.withdraw();
  }

  /** Whoever writes after this sees all that this process wrote, and has later timestamps. */
  private void settle() {
    outbox.settle();
    state.publishClock();
  }

  /** Renews what is in use, and gives up what is not. */
  private void beat() {
    Held lock = current;
    if (lock != null) {
      lock.leases.values().forEach(lease -> quietly(lease::renew));
    }
    if (lock != null || !outbox.isIdle()) {
      quietly(heartbeat::renew);
    } else {
      quietly(this::leaveIfIdle);
    }
    quietly(intents::review);
  }

  private synchronized void leaveIfIdle() {
    if (current == null
        && outbox.isIdle()
        && heartbeat.isAnnounced()
        && (admitted == null || admitted.isDue())) {
      leave();
    }
  }

  /** For a step whose failure only lets a grant lapse, which its holder checks before it writes. */
  private static void quietly(Runnable step) {
    try {
      step.run();
    } catch (StoreUnavailableException | IllegalStateException lapsing) {
      // See above.
    }
  }

  /** Returns whether this process has the store to itself. */
  boolean isAlone() {
    Held lock = current;
    return lock != null && lock.alone;
  }

  /**
   * Returns the context of a transaction that begins now. Without a lock it waits for its own
   * writes.
   */
  ClusterTransaction.Context context() {
    Held lock = current;
    return lock != null ? lock : new Held(/* alone= */ true, () -> {});
  }

  /** Waits for the last commit of this thread, if it is still under way. */
  void sync() {
    Outbox.Sending sending = unconfirmed.get();
    if (sending != null) {
      unconfirmed.remove();
      sending.finish();
    }
  }

  @Override
  public void close() {
    threads.close();
    timer.shutdown();
    quietly(this::leave);
  }

  private final class Held implements Lock, ClusterTransaction.Context {
    /** Beyond this many rows, having the store alone is cheaper than a lease on each. */
    private static final int MOST_LEASES = 16;

    private final boolean alone;
    private final Lock amongThreads;
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();
    private Set<Table> declared = Set.of();
    private boolean inDoubt;

    Held(boolean alone, Lock amongThreads) {
      this.alone = alone;
      this.amongThreads = amongThreads;
    }

    @Override
    public void lockRow(Table table, byte[] prefix, Intent intent) {
      if (!isFreeTo(table, intent)) {
        if (intent == Intent.UPDATE) {
          declareUpdate(table);
        }
        lease(table, requireNonNull(tables.apply(table).keys().rowFieldsOf(prefix)));
      }
    }

    @Override
    public void lockTable(Table table, Intent intent) {
      if (!isFreeTo(table, intent)) {
        throw new Retry(ClusterLocks.this::forStore);
      }
    }

    private boolean isFreeTo(Table table, Intent intent) {
      return alone || (intent == Intent.OVERWRITE && intents.mayWriteUnleased(table.id()));
    }

    void declareUpdates(Set<Table> updated) {
      declared = updated;
      updated.forEach(this::declareUpdate);
    }

    private void declareUpdate(Table table) {
      if (!intents.barUnleased(table, !leases.isEmpty())) {
        Set<Table> more = ImmutableSet.<Table>builder().addAll(declared).add(table).build();
        throw new Retry(more.equals(declared) ? ClusterLocks.this::forStore : () -> forRows(more));
      }
    }

    /** Only a first lease is waited for, so no two holders can wait for each other. */
    private void lease(Table table, byte[] row) {
      String name = table.id() + "/" + Hashing.farmHashFingerprint64().hashBytes(row);
      if (leases.containsKey(name)) {
        return;
      }
      Lease lease = new Lease(cluster, name);
      if (leases.isEmpty()) {
        // The read that follows must see this process's own plain writes.
        outbox.settle();
        lease.take("keeps writing to the same row of " + table.schema().name());
      } else if (leases.size() == MOST_LEASES || !lease.tryTake()) {
        throw new Retry(ClusterLocks.this::forStore);
      }
      leases.put(name, lease);
      state.readClock();
    }

    @Override
    public void check() {
      if (!alone) {
        heartbeat.check();
      }
      leases.values().forEach(Lease::check);
    }

    /** The clock goes first, so that the next holder has it even if this one dies. */
    @Override
    public void beforeSending(long newest) {
      check();
      state.advance(newest);
      // A timestamp ahead of the time would hide the next writes of processes that do not know it.
      if (waitsForItsWrites() || newest > StoreState.nowMicros()) {
        state.publishClock();
      }
      inDoubt = true;
    }

    @Override
    public void afterSending(Outbox.Sending sending) {
      if (waitsForItsWrites()) {
        sending.finish();
      } else {
        unconfirmed.set(sending);
      }
      inDoubt = false;
    }

    private boolean waitsForItsWrites() {
      return alone || !leases.isEmpty();
    }

    /** A write that failed may still arrive, so its leases are left to run out. */
    @Override
    public void close() {
      if (current == this) {
        try (amongThreads) {
          intents.endHold();
          current = null;
          if (!inDoubt) {
            leases.values().forEach(lease -> quietly(lease::release));
          }
        }
      }
    }
  }
}
