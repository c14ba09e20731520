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
import org.openjdk.jmh.infra.BenchmarkParams;

/** Rankings by what the grades of each student come to. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Totals {
  @Param("COLONNADE")
  String store = "";

  /** How many grades a student has. */
  @Param("10")
  int group;

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Gradebook book;
  private int students;

  /** For each student, how often the best grade has been made the worst. */
  private int[] turns = {};

  @Setup
  public void open(BenchmarkParams run) throws Exception {
    Gradebook.Kept kept =
        run.getBenchmark().endsWith("topTen")
            ? Gradebook.Kept.AVERAGE
            : run.getBenchmark().endsWith("update")
                ? Gradebook.Kept.TOTAL
                : Gradebook.Kept.TOTAL_AND_BEST;
    students = (kept == Gradebook.Kept.AVERAGE ? 10_000 : 1_000_000) / group;
    turns = new int[students];
    book = Gradebook.load(store, kept, students, group);
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(book).close();
  }

  @Benchmark
  public long topTen() throws Exception {
    return requireNonNull(book).topTen();
  }

  @Benchmark
  public void update() throws Exception {
    requireNonNull(book).set(random.nextInt(students), random.nextInt(group), random.nextInt(1000));
  }

  @Benchmark
  public void lowerTheBest() throws Exception {
    int student = random.nextInt(students);
    int turn = turns[student]++;
    requireNonNull(book).set(student, turn % group, Gradebook.scoreOf(student, turn + group));
  }
}
