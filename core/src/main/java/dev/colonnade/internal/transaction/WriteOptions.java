package dev.colonnade.internal.transaction;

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
}
