package dev.colonnade.query.plan;

import org.jspecify.annotations.Nullable;

/**
 * Why the work of a SELECT is not bounded by what it returns, skips, ranks or aggregates.
 *
 * @param request the read that no table serves, if that is why
 * @param isFinal whether ALLOW FILTERING does not help
 */
record Obstacle(String reason, @Nullable Request request, boolean isFinal) {
  Obstacle(String reason, @Nullable Request request) {
    this(reason, request, /* isFinal= */ false);
  }
}
