package dev.colonnade.testkit.internal;

/** How long a random test runs. */
public final class Rounds {
  private Rounds() {}

  /**
   * Returns what {@code -Dcolonnade.rounds} says; or with {@code -Dcolonnade.slow}, {@code slow}.
   */
  public static int of(int quick, int slow) {
    return Integer.getInteger(
        "colonnade.rounds", Boolean.getBoolean("colonnade.slow") ? slow : quick);
  }
}
