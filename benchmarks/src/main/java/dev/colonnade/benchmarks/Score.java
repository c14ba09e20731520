package dev.colonnade.benchmarks;

import com.google.common.primitives.Ints;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One record of the data: in the row of a game, a column named by points and player. */
record Score(long game, long points, long player, String nick) {
  static final int GAMES = 20_000;
  static final int PLAYERS = 100;
  static final int COUNT = GAMES * PLAYERS;

  /**
   * Returns the record with this number. Numbers from {@link #COUNT} on add players to every game.
   */
  static Score number(long n) {
    return number(n, GAMES);
  }

  /** Returns score number {@code n}, where there are that many {@code games}. */
  static Score number(long n, int games) {
    long player = n / games;
    return new Score(n % games, pointsOf(n), player, "player-" + player);
  }

  static long pointsOf(long n) {
    return new SplittableRandom(n).nextInt(1_000_000);
  }

  /** Returns the numbers below {@code count} in a seeded random order. */
  static int[] shuffled(int count) {
    int[] numbers = IntStream.range(0, count).toArray();
    Collections.shuffle(Ints.asList(numbers), new Random(1));
    return numbers;
  }

  /** Folds the fields that a read gave into a checksum, which every store must agree on. */
  static long fold(long sum, long points, long player, String nick) {
    return 31 * sum + points + 7 * player + nick.length() + nick.charAt(nick.length() - 1);
  }
}
