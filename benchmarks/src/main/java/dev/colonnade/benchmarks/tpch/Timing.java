package dev.colonnade.benchmarks.tpch;

import com.google.common.math.Quantiles;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The median of some runs of a query, and what it answered.
 *
 * @param cpuSeconds the mean time that all the threads of the process took
 */
record Timing(double seconds, double cpuSeconds, Answer answer) {
  private static final int LEAST_RUNS = 3;

  /** Runs a query once, and then measures it again and again for {@code span}. */
  static Timing of(Database database, Query query, Duration span) throws SQLException {
    Answer answer = database.answer(query);
    List<Double> seconds = new ArrayList<>();
    Duration cpuBefore = cpuTime();
    long end = System.nanoTime() + span.toNanos();
    while (seconds.size() < LEAST_RUNS || System.nanoTime() - end < 0) {
      long start = System.nanoTime();
      answer = database.answer(query);
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    double cpu = cpuTime().minus(cpuBefore).toNanos() / 1e9;
    return new Timing(Quantiles.median().compute(seconds), cpu / seconds.size(), answer);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
