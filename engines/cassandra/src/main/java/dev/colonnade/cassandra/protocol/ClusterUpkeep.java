package dev.colonnade.cassandra.protocol;

import com.google.common.collect.Iterators;
import dev.colonnade.engine.Lag;
import dev.colonnade.engine.Upkeep;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/** All that a process does of its own accord, for as long as it has the store open. Thread-safe. */
final class ClusterUpkeep implements Upkeep, AutoCloseable {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration ROUND = Duration.ofSeconds(4);

  /** A sweep makes the writes that are under way run again. */
  private static final Duration BETWEEN_SWEEPS = Duration.ofSeconds(30);

  private static final Duration LAST_REQUESTS = Duration.ofSeconds(20);
  private static final int TASKS_AT_ONCE = 128;

  private final Protocol protocol;
  private final Pace pace;
  private final Healer healer;
  private final ClusterLocks locks;
  private final TombstoneSweeper sweeper;
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  /** Until then its segments must turn over, or they grow, and others take it for dead. */
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

  ClusterUpkeep(Protocol protocol, Healer healer, ClusterLocks locks, TombstoneSweeper sweeper) {
    this.protocol = protocol;
    this.pace = protocol.pace();
    this.healer = healer;
    this.locks = locks;
    this.sweeper = sweeper;
  }

  /**
   * Comes before core has looked at the catalog, which an unfinished commit may be about to
   * replace.
   */
  void open() {
    repeat(
        drained,
        TICK,
        () -> {
          protocol.notes().turnOver();
          locks.renewClaim();
        });
    Futures.putOff(
        () -> {
          if (protocol.state().known().mayHaveStripes()) {
            Stripes.finish(protocol);
          }
          protocol.journals().finish(protocol.states().read(RowId.CATALOG));
        });
  }

  @Override
  public void start(Worker worker) {
    protocol
        .steps()
        .start(steps -> protocol.steps().follow(protocol.journals().pass(worker.take(steps))));
    Futures.putOff(healer::healOld);
    repeat(closed, ROUND, healer::heal);
    repeat(closed, ROUND, worker::removeExpired);
    repeat(closed, ROUND, this::healCatalog);
    repeat(closed, BETWEEN_SWEEPS, sweeper::sweep);
  }

  private void repeat(CompletableFuture<?> until, Duration pause, Runnable round) {
    pace.spawn(
        () -> {
          while (!pace.await(until, pause)) {
            Futures.putOff(round);
          }
        });
  }

  /** Whoever takes the claim on the catalog finishes or undoes what its last holder has left. */
  private void healCatalog() {
    RowState state = protocol.states().read(RowId.CATALOG);
    if (state.claim() != null || protocol.state().recent().isPreparing()) {
      pace.await(closed, ROUND);
      RowState later = protocol.states().read(RowId.CATALOG);
      if (later.sequence() == state.sequence() && later.wanted() == 0 && !closed.isDone()) {
        locks.forStore().close();
      }
    }
  }

  @Override
  public void await(LongPredicate derivations) {
    protocol.steps().await(protocol.steps().awaitedOf(derivations));
  }

  @Override
  public void runAll(Iterator<Runnable> tasks) {
    Futures.runAll(Iterators.transform(tasks, protocol.steps()::asOwn), TASKS_AT_ONCE, pace);
  }

  @Override
  public List<String> finishAll() {
    return healer.finishAll();
  }

  @Override
  public boolean discardRefused() {
    return healer.discardRefused();
  }

  /** A process has a segment for as long as it writes, and a moment longer. */
  @Override
  public BooleanSupplier watchForWrites() {
    Optional<UUID> own = protocol.notes().lastId();
    boolean wereOthers = hasOtherWriters();
    return () -> wereOthers || hasOtherWriters() || !own.equals(protocol.notes().lastId());
  }

  private boolean hasOtherWriters() {
    return protocol.replicas().segments().stream()
        .anyMatch(each -> each.process() != protocol.notes().process());
  }

  @Override
  public Lag lag() {
    return healer.lag();
  }

  /** Finishes this process's work. What the cluster does not let it finish stays in its notes. */
  @Override
  public void close() {
    if (closed.complete(true)) {
      protocol.steps().drain();
      drained.complete(true);
      Futures.putOff(sweeper::sweep);
      Futures.putOff(protocol.state()::publishClock);
      pace.await(protocol.notes().turnOver(), LAST_REQUESTS);
    }
  }
}
