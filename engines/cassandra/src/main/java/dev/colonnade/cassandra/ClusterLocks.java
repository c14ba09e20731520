package dev.colonnade.cassandra;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.Monitor;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.derive.Schedule;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the locks of one process. None of them waits for another by itself: a lock only says
 * how its transactions get their {@linkplain Stripe stripes}. Thread-safe.
 */
final class ClusterLocks implements Locks, AutoCloseable {
  /** How a transaction gets its stripes. */
  enum Mode {
    /** At its commit, after which it may have to run again. */
    OPTIMISTIC,

    /** A whole group, before it first reads or writes there. */
    LOCKING,

    /** The same, for a user who may take them in any order and keep them for any time. */
    OPEN
  }

  private final Stripes stripes;
  private final StoreState state;
  private final Guards guards;
  private final Map<Thread, Held> held = new ConcurrentHashMap<>();
  private final Monitor monitor = new Monitor();
  private final Monitor.Guard noStatementUnderWay =
      monitor.newGuard(() -> held.values().stream().allMatch(each -> each.isOpenEnded));
  private boolean closed;

  ClusterLocks(Stripes stripes, StoreState state, Guards guards) {
    this.stripes = stripes;
    this.state = state;
    this.guards = guards;
  }

  @Override
  public Lock forStatement() {
    return take(Mode.OPTIMISTIC, List.of());
  }

  @Override
  public Lock forStore() {
    return take(Mode.LOCKING, List.of(Stripe.Id.CATALOG));
  }

  @Override
  public Lock forOpenTransaction() {
    return take(Mode.OPEN, List.of());
  }

  /** The servers reclaim space themselves. */
  @Override
  public Optional<Lock> forUpkeep() {
    return Optional.empty();
  }

  private Held take(Mode mode, Collection<Stripe.Id> first) {
    Held lock = new Held(mode, first);
    monitor.enter();
    try {
      checkState(!closed, "the store is closed");
      checkState(
          held.putIfAbsent(lock.thread, lock) == null,
          "a write cannot start inside another; within a transaction, write through it");
    } finally {
      monitor.leave();
    }
    try {
      long needed = lock.hold().catalog();
      lock.catalog =
          mode == Mode.OPTIMISTIC && state.recent().number >= needed
              ? state.known()
              : state.present();
      return lock;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Returns the lock of this thread, or null. */
  @Nullable Held current() {
    return held.get(Thread.currentThread());
  }

  /** Keeps guarded the families that are in use, without waiting. */
  CompletableFuture<?> renewGuards() {
    return CompletableFuture.allOf(
        held.values().stream()
            .flatMap(lock -> lock.guarded.stream())
            .distinct()
            .map(guards::renew)
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Waits for the statements under way, and frees what open transactions hold. */
  @Override
  public void close() {
    Held own = current();
    checkState(own == null || own.isOpenEnded, "a store cannot be closed inside a write");
    monitor.enter();
    try {
      closed = true;
      monitor.waitForUninterruptibly(noStatementUnderWay);
    } finally {
      monitor.leave();
    }
    held.values().forEach(Held::close);
  }

  /** One thread's right to write, by one version of the catalog. */
  final class Held implements Lock {
    private final Thread thread = Thread.currentThread();
    private final boolean isOpenEnded;
    private final Mode mode;
    private final Set<Stripe.Id> first;
    private final Set<Integer> guarded = ConcurrentHashMap.newKeySet();
    private StoreState.Version catalog = state.known();
    private @Nullable Hold hold;
    private boolean makesTables;
    private boolean makesSchedule;

    private Held(Mode mode, Collection<Stripe.Id> first) {
      this.mode = mode;
      this.isOpenEnded = mode == Mode.OPEN;
      this.first = Set.copyOf(first);
    }

    Mode mode() {
      return mode;
    }

    StoreState.Version catalog() {
      return catalog;
    }

    /** Says that it has stored a catalog itself. */
    void advance(StoreState.Version next) {
      catalog = next;
    }

    /** Returns its stripes, which after a commit are again only those that it starts with. */
    synchronized Hold hold() {
      if (hold == null) {
        hold = stripes.newHold();
        hold.take(first, Stripes.PATIENCE);
      }
      return hold;
    }

    synchronized void release() {
      if (hold != null) {
        hold.close();
        hold = null;
      }
    }

    /** See {@link Guards#guard}. */
    void guard(Collection<Table> families) {
      List<Table> plain =
          families.stream()
              .filter(each -> catalog.lineage().isPlain(each) && !guarded.contains(each.id()))
              .toList();
      guards.guard(plain);
      plain.forEach(family -> guarded.add(family.id()));
    }

    /** Takes the catalog's stripe, and returns false if the catalog is no longer this lock's. */
    boolean takeCatalog() {
      hold().take(List.of(Stripe.Id.CATALOG), Stripes.PATIENCE);
      makesTables = true;
      return state.present().number == catalog.number;
    }

    /** Returns whether a table that its catalog lacks can be one that it has made itself. */
    boolean makesTables() {
      return makesTables;
    }

    void noteTables(Collection<Table> tables) {
      makesSchedule = tables.stream().anyMatch(table -> table.schema().equals(Schedule.SCHEMA));
    }

    /** Returns whether the tables that it has set include the {@link Schedule}. */
    boolean makesSchedule() {
      return makesSchedule;
    }

    /** Returns what has its work run again, with these stripes locked from the start. */
    Retry retry(Collection<Stripe.Id> needed) {
      Set<Stripe.Id> all = ImmutableSet.<Stripe.Id>builder().addAll(first).addAll(needed).build();
      return new Retry(() -> take(mode, all));
    }

    @Override
    public void close() {
      try {
        release();
      } finally {
        monitor.enter();
        held.remove(thread, this);
        monitor.leave();
      }
    }
  }
}
