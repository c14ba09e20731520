package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** Durable writes of new columns into random rows of a copy of the shared data. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Writes {
  static final int THREADS = 8;

  private static final int BATCH = 1000;

  @Param("COLONNADE")
  String store = "";

  private final AtomicLong written = new AtomicLong();
  private @Nullable Subject subject;

  @Setup
  public void open() throws Exception {
    Subject.Kind kind = Subject.Kind.valueOf(store);
    subject = kind.open(Data.copyOf(kind), /* durable= */ true);
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(subject).close();
  }

  private Score next() {
    long n = written.getAndIncrement();
    return Score.number(Score.COUNT + n - n % Score.GAMES + n * 7919 % Score.GAMES);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void batch() throws Exception {
    requireNonNull(subject).put(Stream.generate(this::next).limit(BATCH).toList());
  }

  @Benchmark
  @Threads(THREADS)
  public void single() throws Exception {
    requireNonNull(subject).put(List.of(next()));
  }
}
