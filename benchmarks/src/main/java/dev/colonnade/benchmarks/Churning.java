package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.Churn;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The head of a ttl family or of a queue, by the number of writes that it has seen. Nothing calls
 * {@code compact}.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Churning {
  /** A {@link Churn}, and DISK or MEMORY. */
  @Param("TTL DISK")
  String store = "";

  @Param("100000")
  int writes;

  private @Nullable Store opened;

  /** Returns the file in which a run leaves the most bytes that its store took. */
  static Path sizeFile(String store, int writes) {
    return Data.ROOT.resolve(store + " " + writes);
  }

  @Setup
  public void open() throws IOException {
    Churn churn = Churn.valueOf(store.substring(0, store.indexOf(' ')));
    TestClock clock = new TestClock();
    StoreOptions options =
        StoreOptions.defaults().withClock(clock).withRelaxedDurability().withCacheBytes(0);
    Path directory = Data.fresh("churn");
    opened =
        store.endsWith("DISK")
            ? Store.open(directory.toString(), churn.schema(), options)
            : Store.inMemory(churn.schema(), options);
    long most = 0;
    for (int done = 0; done < writes; done += 10_000) {
      churn.run(opened, clock::advance, done, done + 10_000L);
      most =
          Math.max(
              most,
              store.endsWith("DISK")
                  ? bytesIn(directory)
                  : opened.stats().get(0).size().memtableBytes());
    }
    Files.writeString(sizeFile(store, writes), Long.toString(most));
  }

  private static long bytesIn(Path directory) {
    return Stream.of(requireNonNull(directory.toFile().listFiles())).mapToLong(File::length).sum();
  }

  @TearDown
  public void close() {
    requireNonNull(opened).close();
  }

  @Benchmark
  public Object first() {
    return requireNonNull(opened).family("events").row().first(1);
  }
}
