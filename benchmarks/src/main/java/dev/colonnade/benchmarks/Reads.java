package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads of random rows of the shared data. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Reads {
  @Param("COLONNADE")
  String store = "";

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Subject subject;

  @Setup
  public void open() throws Exception {
    Subject.Kind kind = Subject.Kind.valueOf(store);
    subject = kind.open(Data.of(kind), /* durable= */ true);
  }

  private ColonnadeSubject ours() {
    return (ColonnadeSubject) requireNonNull(subject);
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(subject).close();
  }

  @Benchmark
  public long topTen() throws Exception {
    return requireNonNull(subject).topTen(random.nextInt(Score.GAMES));
  }

  @Benchmark
  public long topTenRanked() throws Exception {
    return ours().topTenRanked(random.nextInt(Score.GAMES));
  }

  @Benchmark
  public long topTenBySelect() throws Exception {
    return ours().topTenBy(ColonnadeSubject.TOP_TEN, random.nextInt(Score.GAMES));
  }

  @Benchmark
  public long topTenByExecute() throws Exception {
    return ours().topTenBy("EXECUTE top_ten (?)", random.nextInt(Score.GAMES));
  }

  @Benchmark
  public long oneBySelect() throws Exception {
    long n = random.nextInt(Score.COUNT);
    return ours().getBySelect(n % Score.GAMES, Score.pointsOf(n), n / Score.GAMES);
  }

  @Benchmark
  public long oneColumn() throws Exception {
    long n = random.nextInt(Score.COUNT);
    return requireNonNull(subject).get(n % Score.GAMES, Score.pointsOf(n), n / Score.GAMES);
  }

  @Benchmark
  @OperationsPerInvocation(Score.COUNT)
  public long scan() throws Exception {
    return requireNonNull(subject).scan();
  }
}
