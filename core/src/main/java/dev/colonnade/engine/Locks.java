package dev.colonnade.engine;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps writers out of each other's way: the threads of this process and, on a cluster, those of
 * others. Readers take no lock. Thread-safe.
 */
public interface Locks {
  /** What a holder means to do with a row. */
  enum Intent {
    /** Write it without reading it. */
    OVERWRITE,
    /** Read it and then write it, in a table where other writers may only overwrite. */
    UPDATE,
    /** Read it and then write it, as every writer of its table does. */
    MAINTAIN
  }

  /**
   * The right to write, while which the catalog does not change. A process has one at a time.
   *
   * <p>The holder locks each row before it touches it. After that, {@link Engine#lastTimestamp}
   * covers what earlier holders wrote there. A lock on the whole store covers every row already.
   */
  interface Lock extends AutoCloseable {
    /**
     * Locks the row of the keys that start with {@code prefix}, in all its time buckets.
     *
     * @throws Retry if waiting for it could deadlock
     */
    default void lockRow(Table table, byte[] prefix, Intent intent) {}

    /** As {@link #lockRow}, for every row. */
    default void lockTable(Table table, Intent intent) {}

    /** Releases it. A second call does nothing. */
    @Override
    void close();
  }

  /** Ends work that has changed nothing yet, so that it can run again under a stronger lock. */
  final class Retry extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Supplier<Lock> stronger;

    /** {@code stronger} waits for the lock under which the work will get further. */
    public Retry(Supplier<Lock> stronger) {
      super(null, null, /* enableSuppression= */ true, /* writableStackTrace= */ false);
      this.stronger = stronger;
    }

    /** Waits for the stronger lock. The weaker one has been closed. */
    public Lock lock() {
      return stronger.get();
    }
  }

  /**
   * Waits for a lock under which rows can be locked.
   *
   * @throws StoreUnavailableException if another holder keeps it waiting too long
   * @throws IllegalStateException if this thread holds a lock already
   */
  Lock forRows();

  /**
   * As {@link #forRows}, but nothing else writes meanwhile. Only this may change the catalog or the
   * tables.
   */
  Lock forStore();

  /**
   * As {@link #forStore}, for a holder that keeps it for as long as a user likes.
   *
   * @throws InvalidInputException if the engine has no such transactions
   */
  Lock forOpenTransaction();

  /**
   * Returns a lock on the store if that takes no wait and troubles nobody, for upkeep that can be
   * put off.
   */
  Optional<Lock> forUpkeep();
}
