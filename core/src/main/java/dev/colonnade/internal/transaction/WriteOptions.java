package dev.colonnade.internal.transaction;

import dev.colonnade.errors.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * What a write may set for itself.
 *
 * @param timestamp in microseconds, or null for the store's next
 * @param ttl seconds until expiry, 0 for never, or null for the family's default
 */
public record WriteOptions(@Nullable Long timestamp, @Nullable Integer ttl) {
  /** An automatic timestamp and the family's expiry. */
  public static final WriteOptions DEFAULTS = new WriteOptions(null, null);

  /**
   * Refuses a timestamp for a write that depends on what it reads: it could lose, and yet be
   * reported as made.
   */
  public void checkSuitsCondition() {
    if (timestamp != null) {
      throw new InvalidInputException(
          "a conditional write cannot set its own timestamp", "leave out one or the other");
    }
  }
}
