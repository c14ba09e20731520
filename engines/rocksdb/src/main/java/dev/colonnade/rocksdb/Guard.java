package dev.colonnade.rocksdb;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.ColonnadeException;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/**
 * The lock around every native call, since using a native object after it is closed kills the JVM.
 * It also translates what the calls throw. A shared call must not make a lengthy or exclusive one.
 */
final class Guard {
  interface Call<T extends @Nullable Object> {
    T call() throws RocksDBException, IOException;
  }

  interface Step {
    void run() throws RocksDBException, IOException;
  }

  private final Failures failures;
  private final ReadWriteLock inUse = new ReentrantReadWriteLock();

  /**
   * Held through long calls, so that who needs {@link #inUse} alone waits without holding up reads.
   */
  private final Object maintenance = new Object();

  private boolean closed;
  private @Nullable ColonnadeException refusal;

  Guard(Failures failures) {
    this.failures = failures;
  }

  Failures failures() {
    return failures;
  }

  <T extends @Nullable Object> T get(Call<T> call) {
    return under(inUse.readLock(), call);
  }

  void shared(Step step) {
    under(inUse.readLock(), asCall(step));
  }

  /** Runs a shared step that may take minutes. */
  void lengthy(Step step) {
    synchronized (maintenance) {
      shared(step);
    }
  }

  /** Runs a step while nothing else is in use. */
  void exclusive(Step step) {
    synchronized (maintenance) {
      under(inUse.writeLock(), asCall(step));
    }
  }

  /** Runs a shared step even after a refusal, and does nothing once the store is closed. */
  void unlessClosed(Runnable step) {
    inUse.readLock().lock();
    try {
      if (!closed) {
        step.run();
      }
    } finally {
      inUse.readLock().unlock();
    }
  }

  /** Makes every later call throw {@code reason}, which it returns. For an exclusive step. */
  ColonnadeException refuseFromNowOn(ColonnadeException reason) {
    refusal = reason;
    return reason;
  }

  /** Runs the last exclusive step. A second call does nothing. */
  void close(Step last) {
    synchronized (maintenance) {
      inUse.writeLock().lock();
      try {
        if (!closed) {
          closed = true;
          last.run();
        }
      } catch (RocksDBException | IOException e) {
        throw failures.of(e);
      } finally {
        inUse.writeLock().unlock();
      }
    }
  }

  private static Call<Step> asCall(Step step) {
    return () -> {
      step.run();
      return step;
    };
  }

  @CanIgnoreReturnValue
  private <T extends @Nullable Object> T under(Lock lock, Call<T> call) {
    lock.lock();
    try {
      checkState(!closed, "the store is closed");
      if (refusal != null) {
        throw refusal;
      }
      return call.call();
    } catch (RocksDBException | IOException e) {
      throw failures.of(e);
    } finally {
      lock.unlock();
    }
  }
}
