package dev.colonnade.engine;

import java.time.Duration;

/**
 * What a delete leaves behind, to hide older writes that arrive after it.
 *
 * @param span keys of one row
 * @param timestamp it hides cells with this timestamp or an earlier one
 * @param second when it was made; it is kept for {@link #GRACE} from then
 */
public record Tombstone(Span span, long timestamp, long second) {
  /** How long a tombstone is kept, at least. */
  public static final Duration GRACE = Duration.ofDays(10);

  /** Returns what an expired cell acts as. */
  public static Tombstone ofExpired(Cell cell) {
    return new Tombstone(Span.of(cell.key()), cell.timestamp(), cell.expiresAt());
  }

  /** Returns whether this may be forgotten at {@code now}, in seconds. */
  public boolean hasLapsedAt(long now) {
    return now - second > GRACE.toSeconds();
  }
}
