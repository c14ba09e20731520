package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A leaderboard in use. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Boards {
  @Param("COLONNADE")
  String store = "";

  /** How many changes the head of the board has seen before the measurement. */
  @Param("0")
  int changes;

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Leaderboard board;

  @Setup
  public void open() throws Exception {
    board = Leaderboard.open(Subject.Kind.valueOf(store));
    // Falling scores are the worst case: every entry that was replaced lies ahead of the live ones.
    for (int i = 0; i < changes; i++) {
      board.setPoints(i % 10, 2_000_000L + changes - i);
    }
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(board).close();
  }

  @Benchmark
  public long topTen() throws Exception {
    return requireNonNull(board).topTen();
  }

  @Benchmark
  public long changeAndTenReads() throws Exception {
    requireNonNull(board).setPoints(random.nextInt(Leaderboard.PLAYERS), random.nextInt(1_000_000));
    long sum = 0;
    for (int i = 0; i < 10; i++) {
      sum += topTen();
    }
    return sum;
  }
}
