package dev.colonnade.cassandra;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * How long a process may rely on something that the cluster grants for a while. Only this process's
 * monotonic clock is used, from before the request, and half of the term is left for the writes
 * that are under way when it ends. Thread-safe.
 */
final class LeaseTerm {
  /** The time to live of a grant, and so the longest that a dead process keeps others waiting. */
  static final int TERM_SECONDS = 10;

  private static final long TRUSTED = TimeUnit.SECONDS.toNanos(TERM_SECONDS) / 2;
  private static final long RENEWED_AFTER = TimeUnit.SECONDS.toNanos(1);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int LONGEST_PAUSE_MILLIS = 40;

  private volatile long since;

  /** {@code since} is the {@link System#nanoTime} just before the grant was asked for. */
  LeaseTerm(long since) {
    this.since = since;
  }

  boolean isDue() {
    return System.nanoTime() - since > RENEWED_AFTER;
  }

  boolean holds() {
    return System.nanoTime() - since < TRUSTED;
  }

  /** Extends the term if that is due, and {@code request} succeeds while it is surely unbroken. */
  void renew(BooleanSupplier request) {
    long started = System.nanoTime();
    if (isDue()
        && request.getAsBoolean()
        && System.nanoTime() - since < 2 * TRUSTED - RENEWED_AFTER) {
      since = started;
    }
  }

  static StoreUnavailableException lost() {
    return new StoreUnavailableException(
        "a write lost its lock, because this process could not renew it with the cluster in time",
        "some of its records may have been written; run it again");
  }

  /** Tries {@code attempt} at random intervals until it succeeds. */
  static void waitFor(String obstacle, BooleanSupplier attempt) {
    long started = System.nanoTime();
    for (int tries = 1; !attempt.getAsBoolean(); tries++) {
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        throw new StoreUnavailableException(
            "gave up after "
                + PATIENCE.toSeconds()
                + " seconds, because another process "
                + obstacle,
            "nothing was changed; try again when it has finished");
      }
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofMillis(
              1 + ThreadLocalRandom.current().nextInt(Math.min(2 * tries, LONGEST_PAUSE_MILLIS))));
    }
  }
}
