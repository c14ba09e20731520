package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The head of a row, by the length of the row. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class LongRows {
  @Param("COLONNADE")
  String store = "";

  @Param("1000")
  int columns;

  private @Nullable Subject subject;

  /** Makes the store with one row of this length, unless it is there. */
  @Setup
  public void open() throws Exception {
    Path directory = Data.ROOT.resolve("row-" + columns);
    if (!Files.exists(directory)) {
      Path csv = Data.ROOT.resolve("row.csv");
      Processes.writeCsv(
          csv,
          IntStream.range(0, columns)
              .mapToObj(n -> new Score(0, Score.pointsOf(n), n, "player-" + n)));
      try (Store loading = Store.open(directory, Ddl.schema(ColonnadeSubject.SCHEMA))) {
        Session.on(loading)
            .allowingFiles()
            .execute("COPY scores FROM " + Values.toLiteral(csv.toString()));
      }
      Files.delete(csv);
    }
    subject = Subject.Kind.valueOf(store).open(directory, /* durable= */ true);
  }

  @TearDown
  public void close() throws IOException {
    requireNonNull(subject).close();
  }

  @Benchmark
  public long topTen() throws Exception {
    return requireNonNull(subject).topTen(0);
  }
}
