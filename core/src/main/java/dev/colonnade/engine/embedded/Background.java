package dev.colonnade.engine.embedded;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/** Work on the common pool. Its failure is thrown as it is, where the pool would throw a copy. */
public final class Background<T> {
  private final ForkJoinTask<Supplier<T>> task;

  private Background(Supplier<T> work) {
    this.task = ForkJoinPool.commonPool().submit(() -> outcomeOf(work));
  }

  /** Starts some work. */
  public static <T> Background<T> start(Supplier<T> work) {
    return new Background<>(work);
  }

  private static <T> Supplier<T> outcomeOf(Supplier<T> work) {
    try {
      T result = work.get();
      return () -> result;
    } catch (RuntimeException e) {
      return () -> {
        throw e;
      };
    }
  }

  /** Waits for the work to end, and returns what it returned or throws what it threw. */
  @CanIgnoreReturnValue
  public T result() {
    return task.join().get();
  }

  /** Waits for the work to end, however it does. */
  public void await() {
    task.quietlyJoin();
  }
}
