package dev.colonnade.engine;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.OperationInterruptedException;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Lets a caller follow long work on its own thread, and stop it: by throwing from a {@link
 * Watcher}, or by interrupting the thread.
 */
public final class Progress {
  /** What is being counted, in the order in which a load goes through them. */
  public enum Stage {
    /** Columns that were read from a store. */
    READING,
    /** Records that were taken into a sort. */
    SORTING,
    /** Sorted records that were added to a transaction. */
    WRITING
  }

  /** Hears of each step, on the thread that works, and never during a commit. */
  public interface Watcher {
    /**
     * Notes that a stage has done {@code count} more.
     *
     * @throws CancellationException to end the work, whose open transaction is then abandoned
     */
    void advanced(Stage stage, int count);
  }

  /** Work that may throw {@code E}. */
  public interface Work<T, E extends Exception> {
    T run() throws E;
  }

  private static final ThreadLocal<List<Watcher>> WATCHERS = ThreadLocal.withInitial(List::of);

  private static final ThreadLocal<Boolean> MUST_FINISH = ThreadLocal.withInitial(() -> false);

  private Progress() {}

  /** Returns the result of {@code work}, of which watchers further out hear as well. */
  @CanIgnoreReturnValue
  public static <T, E extends Exception> T watch(Watcher watcher, Work<T, E> work) throws E {
    List<Watcher> outer = WATCHERS.get();
    WATCHERS.set(ImmutableList.<Watcher>builder().addAll(outer).add(watcher).build());
    try {
      return work.run();
    } finally {
      WATCHERS.set(outer);
    }
  }

  /** Tells this thread's watchers of a step. Call it only where it is safe to stop. */
  public static void report(Stage stage, int count) {
    for (Watcher watcher : WATCHERS.get()) {
      watcher.advanced(stage, count);
    }
  }

  /**
   * Throws {@link OperationInterruptedException} if this thread has been interrupted. Call it where
   * it is safe to stop, and only in work that has proved long: a thread that is told to end must
   * still be able to save a record.
   */
  public static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted() && !MUST_FINISH.get()) {
      throw new OperationInterruptedException();
    }
  }

  /** Runs the rest of a write that has begun to take effect, which no interrupt may stop. */
  public static void uninterruptibly(Runnable work) {
    boolean outer = MUST_FINISH.get();
    MUST_FINISH.set(true);
    try {
      work.run();
    } finally {
      MUST_FINISH.set(outer);
    }
  }
}
