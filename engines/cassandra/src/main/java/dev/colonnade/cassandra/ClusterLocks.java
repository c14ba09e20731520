package dev.colonnade.cassandra;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Sharing;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A readers-writer lock over all processes, in which ordinary writes are the readers.
 *
 * <p>An ordinary writer announces its {@link Heartbeat} and then looks at the store's {@link
 * Lease}. One that must be alone takes that lease and then looks for presences. All of it goes
 * through quorums, so at least one of the two sees the other.
 */
final class ClusterLocks implements AutoCloseable {
  private static final String STORE_LEASE = "store";
  private static final String STORE_IS_TAKEN =
      "has the store to itself, for a change of the schema, a clone or a large write";

  /** Beyond this many rows, having the store alone is cheaper than a lease on each. */
  private static final int MOST_LEASES = 16;

  private static final int HEARTBEAT_MILLIS = 250;

  private final Cluster cluster;
  private final StoreState state;
  private final Outbox outbox;
  private final Heartbeat heartbeat;
  private final IntentLocks intents;
  private final BiFunction<ClusterTransaction.Context, Boolean, Engine.Transaction> transactions;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("colonnade-leases").build());

  @SuppressWarnings("ThreadLocalUsage") // An entry lives only from a commit to its sync.
  private final ThreadLocal<Outbox.@Nullable Sending> unconfirmed = new ThreadLocal<>();

  private volatile @Nullable Turn current;

  /** Since when no other process can have been alone, or null if one may be now. */
  private volatile @Nullable LeaseTerm admitted;

  @SuppressWarnings("FutureReturnValueIgnored") // beat() has no outcome, and close() ends it.
  ClusterLocks(
      Cluster cluster,
      StoreState state,
      Outbox outbox,
      BiFunction<ClusterTransaction.Context, Boolean, Engine.Transaction> transactions) {
    this.cluster = cluster;
    this.state = state;
    this.outbox = outbox;
    this.transactions = transactions;
    this.heartbeat = new Heartbeat(cluster);
    this.intents = new IntentLocks(heartbeat, this::settle);
    timer.scheduleWithFixedDelay(
        this::beat, HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
  }

  Sharing.Turn take(boolean alone) {
    cluster.checkOpen();
    Turn turn = new Turn(alone);
    synchronized (this) {
      checkState(current == null, "a process has one turn at a time");
      current = turn;
    }
    try {
      if (alone) {
        excludeOthers(turn);
      } else if (admitted == null || admitted.isDue()) {
        joinOthers();
      }
      return turn;
    } catch (RuntimeException e) {
      turn.close();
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

  private void excludeOthers(Turn turn) {
    leave();
    Lease store = new Lease(cluster, STORE_LEASE);
    store.take(STORE_IS_TAKEN);
    turn.leases.put(STORE_LEASE, store);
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
    Turn turn = current;
    if (turn != null) {
      turn.leases.values().forEach(lease -> quietly(lease::renew));
    }
    if (turn != null || !outbox.isIdle()) {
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
    Turn turn = current;
    return turn != null && turn.alone;
  }

  /** Returns the context of a transaction that is not begun by a turn, but may be within one. */
  ClusterTransaction.Context ambient() {
    Turn turn = current;
    return turn != null && turn.alone ? turn : new Turn(/* alone= */ true);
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
    timer.shutdown();
    quietly(this::leave);
  }

  private final class Turn implements Sharing.Turn, ClusterTransaction.Context {
    private final boolean alone;
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();
    private boolean inDoubt;

    Turn(boolean alone) {
      this.alone = alone;
    }

    @Override
    public boolean isAlone() {
      return alone;
    }

    /** Only a first lease is waited for, so no two turns can wait for each other. */
    @Override
    public boolean lease(Table table, byte[] row) {
      String name = table.id() + "/" + Hashing.farmHashFingerprint64().hashBytes(row);
      if (alone || leases.containsKey(name)) {
        return true;
      }
      Lease lease = new Lease(cluster, name);
      if (leases.isEmpty()) {
        // The read that follows must see this process's own plain writes.
        outbox.settle();
        lease.take("keeps writing to the same row of " + table.schema().name());
      } else if (leases.size() == MOST_LEASES || !lease.tryTake()) {
        return false;
      }
      leases.put(name, lease);
      state.readClock();
      return true;
    }

    @Override
    public boolean mayWriteUnleased(Table table) {
      return alone || intents.mayWriteUnleased(table.id());
    }

    @Override
    public boolean barUnleased(Table table) {
      return alone || intents.barUnleased(table, !leases.isEmpty());
    }

    @Override
    public Engine.Transaction begin(boolean large) {
      return transactions.apply(this, large);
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
      intents.endTurn();
      current = null;
      if (!inDoubt) {
        leases.values().forEach(lease -> quietly(lease::release));
      }
    }
  }
}
