package dev.colonnade.internal.transaction;

import dev.colonnade.errors.InvalidInputException;
import java.time.Clock;
import java.time.Instant;
import java.util.function.LongSupplier;

/** Hands out timestamps that strictly increase, whatever the clock does. Thread-safe. */
final class Timestamps {
  private static final long MAX_LEAD_MICROS = 60_000_000;

  private final Clock clock;
  private final LongSupplier committed;
  private long last = Long.MIN_VALUE;

  /** {@code committed} gives the greatest that the store is known to hold. */
  Timestamps(Clock clock, LongSupplier committed) {
    this.clock = clock;
    this.committed = committed;
  }

  /** Returns {@code now}, unless that would not be the greatest so far. */
  synchronized long next(long now) {
    pass(committed.getAsLong());
    last = Math.max(last + 1, now);
    return last;
  }

  /** Sees to it that automatic timestamps will be greater than one that another process used. */
  synchronized void pass(long timestamp) {
    last = Math.max(last, timestamp);
  }

  /** Accepts a caller's own timestamp, and sees to it that automatic ones will be greater. */
  synchronized long accept(long timestamp) {
    pass(committed.getAsLong());
    if (timestamp == Long.MIN_VALUE) {
      throw new InvalidInputException("timestamp " + timestamp + " is out of range");
    } else if (timestamp > last && timestamp > now() + MAX_LEAD_MICROS) {
      throw new InvalidInputException(
          "timestamp "
              + timestamp
              + " is over a minute ahead of the clock, and would hide later writes",
          "a timestamp counts microseconds since 1970; it is now " + now());
    }
    last = Math.max(last, timestamp);
    return timestamp;
  }

  long now() {
    Instant now = clock.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }
}
