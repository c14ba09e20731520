package dev.colonnade.rocksdb;

import dev.colonnade.errors.ColonnadeException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Compacts, in the background, a range in which a read met many dead keys. Every change of a score
 * leaves one in a view, and a top ten behind 200,000 of them takes thousands of times as long.
 */
final class RangeCompactor {
  /**
   * An old snapshot can keep the keys, so a sweep is followed by this many times its length of
   * rest.
   */
  private static final int REST = 4;

  private final AtomicBoolean busy = new AtomicBoolean();
  private volatile long restUntil = System.nanoTime();

  /** Starts {@code sweep} on a thread of its own, unless one is running or has just run. */
  void offer(Runnable sweep) {
    if (System.nanoTime() - restUntil >= 0 && busy.compareAndSet(false, true)) {
      Thread thread = new Thread(() -> run(sweep), "colonnade-sweeper");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void run(Runnable sweep) {
    long start = System.nanoTime();
    try {
      sweep.run();
    } catch (ColonnadeException | IllegalStateException e) {
      // The store was closed, the map dropped, or the disk failed, which its next use will report.
    } finally {
      long end = System.nanoTime();
      restUntil = end + REST * (end - start);
      busy.set(false);
    }
  }
}
