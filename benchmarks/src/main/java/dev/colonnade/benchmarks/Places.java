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

/** Random places in one long leaderboard. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Places {
  @Param("COLONNADE")
  String store = "";

  @Param("1000000")
  int players;

  @Param("0")
  int changes;

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Standings board;

  @Setup
  public void open() throws Exception {
    board = Standings.open(store, players, changes);
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(board).close();
  }

  @Benchmark
  public long rank() throws Exception {
    return requireNonNull(board).rankOf(random.nextInt(players));
  }

  @Benchmark
  public long count() throws Exception {
    int least = random.nextInt(Standings.MOST_POINTS);
    return requireNonNull(board).countBetween(least, random.nextInt(least, Standings.MOST_POINTS));
  }

  @Benchmark
  public long page() throws Exception {
    return requireNonNull(board).page(random.nextInt(players));
  }

  @Benchmark
  public void update() throws Exception {
    requireNonNull(board).setPoints(random.nextInt(players), random.nextInt(Standings.MOST_POINTS));
  }
}
