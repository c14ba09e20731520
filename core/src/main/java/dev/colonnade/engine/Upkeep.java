package dev.colonnade.engine;

import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;

/**
 * The work that follows commits on a {@linkplain Engine#isShared shared} engine, which keeps it
 * durable and gives it threads. Thread-safe.
 */
public interface Upkeep {
  /** That of an engine whose commits leave nothing to do. */
  Upkeep NONE = new Upkeep() {};

  /** What core does on the engine's threads. */
  interface Worker {
    /**
     * Takes steps that share a derivation and a key, in a transaction of their own. If that cannot
     * do all their work, it returns steps at the same key for the rest.
     */
    List<Step> take(List<Step> steps);

    /** Removes the expired records that views must hear of. It is called every few seconds. */
    void removeExpired();
  }

  /** Comes once, when the store has been opened. */
  default void start(Worker worker) {}

  /**
   * Waits for the steps of some derivations that this process has, and for all that they leave. Of
   * a long fan-out that another thread's write has begun, it waits only for the start.
   */
  default void await(LongPredicate derivations) {}

  /**
   * Runs tasks, of which each may take a lock, in any order and perhaps several at once. Their
   * writes count as this thread's. After a failure it starts no more, and throws that once the
   * others have ended.
   */
  default void runAll(Iterator<Runnable> tasks) {
    tasks.forEachRemaining(Runnable::run);
  }

  /**
   * Finishes what every process has committed so far. Returns a sentence for each commit that
   * cannot be finished, because the servers refuse one of its changes.
   */
  default List<String> finishAll() {
    return List.of();
  }

  /** Gives up the changes that the servers refuse, and returns whether there were any. */
  default boolean discardRefused() {
    return false;
  }

  /** Returns what tells whether anything may have been written since this call. */
  default BooleanSupplier watchForWrites() {
    return () -> false;
  }

  /** Measures the steps that all processes have yet to take. */
  default Lag lag() {
    return Lag.NONE;
  }
}
