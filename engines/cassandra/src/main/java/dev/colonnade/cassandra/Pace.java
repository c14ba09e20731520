package dev.colonnade.cassandra;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Time as the protocol sees it: a clock that only measures, and a way to wait. */
interface Pace {
  Pace REAL =
      new Pace() {
        @Override
        public long nanoTime() {
          return System.nanoTime();
        }

        @Override
        public void sleep(Duration time) {
          Uninterruptibles.sleepUninterruptibly(time);
        }

        @Override
        public void backOff(int attempt) {
          sleep(
              Duration.ofMillis(
                  1 + ThreadLocalRandom.current().nextInt(Math.min(2 * attempt, 40))));
        }
      };

  long nanoTime();

  void sleep(Duration time);

  /** Waits a short, random time, before another attempt. They count from 1. */
  void backOff(int attempt);

  default boolean hasPassed(Duration time, long since) {
    return nanoTime() - since >= time.toNanos();
  }
}
