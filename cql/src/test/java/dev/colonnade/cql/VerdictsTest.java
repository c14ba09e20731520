package dev.colonnade.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code check} says of random CQL what a real node says. */
class VerdictsTest {
  private static final int STATEMENTS = Boolean.getBoolean("colonnade.slow") ? 5000 : 750;

  @Test
  void theCheckerAgreesWithTheNode() {
    try (VerdictComparison comparison = new VerdictComparison()) {
      comparison.run(Long.getLong("colonnade.seed", 0), STATEMENTS);

      assertThat(comparison.disagreements).hasSizeLessThanOrEqualTo(STATEMENTS / 200);
      assertThat(comparison.outcomes.count(Verdict.Outcome.ACCEPTED))
          .isBetween(STATEMENTS / 4, 3 * STATEMENTS / 4);
      assertThat(comparison.outcomes.count(Verdict.Outcome.NEEDS_FILTERING))
          .isGreaterThan(STATEMENTS / 100);
    }
  }
}
