package dev.colonnade.engine;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Monitor;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One lock for all the threads of a process, which makes their transactions serial. */
public final class LocalLocks implements Locks, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final boolean allowsUpkeep;
  private final Duration patience;
  private final Monitor monitor = new Monitor();
  private volatile @Nullable Held held;
  private boolean closed;
  private final Monitor.Guard settled = monitor.newGuard(() -> held == null || closed);
  private final Monitor.Guard noWriteUnderWay =
      monitor.newGuard(() -> held == null || held.openEnded);

  /** Unless it {@code allowsUpkeep}, {@link #forUpkeep} gives no lock. */
  public LocalLocks(boolean allowsUpkeep) {
    this(allowsUpkeep, PATIENCE);
  }

  LocalLocks(boolean allowsUpkeep, Duration patience) {
    this.allowsUpkeep = allowsUpkeep;
    this.patience = patience;
  }

  @Override
  public Lock forStatement() {
    return forStore();
  }

  @Override
  public Lock forStore() {
    return acquire(/* openEnded= */ false);
  }

  @Override
  public Lock forOpenTransaction() {
    return acquire(/* openEnded= */ true);
  }

  @Override
  public Optional<Lock> forUpkeep() {
    monitor.enter();
    try {
      return allowsUpkeep && held == null && !closed
          ? Optional.of(new Held(/* openEnded= */ false).take())
          : Optional.empty();
    } finally {
      monitor.leave();
    }
  }

  /**
   * A statement ends by itself, so it is waited for. An open transaction may have been forgotten.
   */
  private Lock acquire(boolean openEnded) {
    Held before = held;
    checkState(
        before == null || before.thread != Thread.currentThread(),
        "a write cannot start inside another; within a transaction, write through it");
    monitor.enter();
    try {
      while (!monitor.waitFor(settled, patience)) {
        Held now = held;
        if (now != null && now.openEnded && now == before) {
          throw new StoreUnavailableException(
              "gave up after "
                  + patience.toSeconds()
                  + " seconds, because the thread '"
                  + now.thread.getName()
                  + "' has a transaction open",
              "nothing was changed; commit that transaction, or roll it back");
        }
        before = now;
      }
      checkState(!closed, "the store is closed");
      return new Held(openEnded).take();
    } catch (InterruptedException e) {
      throw new OperationInterruptedException();
    } finally {
      monitor.leave();
    }
  }

  /**
   * Waits for the statement under way, but not for an open transaction, and gives no more locks.
   */
  @Override
  public void close() {
    Held now = held;
    checkState(
        now == null || now.openEnded || now.thread != Thread.currentThread(),
        "a store cannot be closed inside a write");
    monitor.enterWhenUninterruptibly(noWriteUnderWay);
    closed = true;
    held = null;
    monitor.leave();
  }

  private final class Held implements Lock {
    private final Thread thread = Thread.currentThread();
    private final boolean openEnded;

    Held(boolean openEnded) {
      this.openEnded = openEnded;
    }

    Lock take() {
      held = this;
      return this;
    }

    @Override
    public void close() {
      monitor.enter();
      held = held == this ? null : held;
      monitor.leave();
    }
  }
}
