package dev.colonnade.engine;

import java.time.Duration;

/**
 * A delete that is remembered, to hide older writes that arrive after it.
 *
 * @param span keys of one row
 * @param timestamp it hides cells with this timestamp or an earlier one
 * @param second when it was made; it is remembered for {@link #GRACE} from then
 */
public record Tombstone(Span span, long timestamp, long second) {
  /** How long a delete is remembered, at least. */
  public static final Duration GRACE = Duration.ofDays(10);

  /** Returns whether this may be forgotten at {@code now}, in seconds. */
  public boolean hasLapsedAt(long now) {
    return now - second > GRACE.toSeconds();
  }
}
