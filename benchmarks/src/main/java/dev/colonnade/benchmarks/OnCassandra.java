package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import com.google.common.net.HostAndPort;
import dev.colonnade.Family;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Measures Colonnade beside {@link DriverSubject}. The server's speed drifts with its flushes and
 * its compiler, so the two take turns in one process, and each figure is the median of the rounds.
 */
public final class OnCassandra {
  private static final int GAMES = 2000;
  private static final int READS = 2000;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 7;
  private static final double TARGET = 0.9;

  private interface Work {
    void run() throws IOException;
  }

  private OnCassandra() {}

  /** Takes the host:port of a node, in which it makes a keyspace of its own. */
  public static void main(String[] args) throws IOException {
    HostAndPort node = HostAndPort.fromString(args[0]).withDefaultPort(9042);
    String keyspace = "benchmark_" + Long.toHexString(new SecureRandom().nextLong());
    Path file = writeFile();
    Schema schema = Ddl.schema(ColonnadeSubject.SCHEMA);
    try (Store store =
            Store.open("cassandra://" + node + "/" + keyspace, schema, StoreOptions.defaults());
        DriverSubject driver =
            new DriverSubject(
                new InetSocketAddress(node.getHost(), node.getPort()), keyspace, "scores_1")) {
      Work copy =
          () -> Session.on(store).execute("COPY scores FROM " + Values.toLiteral(file.toString()));
      Family scores = store.family("scores");
      System.out.println(
          "| work | Colonnade | hand-written | speed | target | met |\n|---|--:|--:|--:|---|---|");
      copy.run();
      for (long game = 0; game < GAMES; game++) {
        checkState(
            ColonnadeSubject.topTenOf(scores.row(game)) == driver.topTen(game),
            "the answers differ in game %s",
            game);
      }
      compare(
          "top-10 of a row",
          READS,
          ROUNDS * 3,
          () ->
              LongStream.range(0, READS)
                  .forEach(game -> ColonnadeSubject.topTenOf(scores.row(game))),
          () -> {
            for (long game = 0; game < READS; game++) {
              driver.topTen(game);
            }
          });
      int lines = GAMES * Score.PLAYERS;
      compare(
          "COPY, a line; by hand a batch a row",
          lines,
          ROUNDS,
          copy,
          () -> driver.load(file, /* byRow= */ true));
      compare(
          "COPY, a line; by hand a request a line",
          lines,
          3,
          copy,
          () -> driver.load(file, /* byRow= */ false));
    } finally {
      Files.delete(file);
    }
  }

  private static Path writeFile() throws IOException {
    Path file = Files.createTempFile("scores", ".csv");
    Processes.writeCsv(
        file,
        IntStream.of(Score.shuffled(GAMES * Score.PLAYERS)).mapToObj(n -> Score.number(n, GAMES)));
    return file;
  }

  private static void compare(String name, int operations, int rounds, Work ours, Work theirs)
      throws IOException {
    List<Long> ourTimes = new ArrayList<>();
    List<Long> theirTimes = new ArrayList<>();
    for (int round = -Math.min(WARM_UP_ROUNDS, rounds / 2); round < rounds; round++) {
      long our = nanosOf(ours);
      long their = nanosOf(theirs);
      if (round >= 0) {
        ourTimes.add(our);
        theirTimes.add(their);
      }
    }
    double our = Quantiles.median().compute(ourTimes) / operations / 1000;
    double their = Quantiles.median().compute(theirTimes) / operations / 1000;
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f µs | %.1f µs | %.2f× | %s× | %s |%n",
        name,
        our,
        their,
        their / our,
        TARGET,
        their / our >= TARGET ? "yes" : "no");
  }

  private static long nanosOf(Work work) throws IOException {
    long started = System.nanoTime();
    work.run();
    return System.nanoTime() - started;
  }
}
