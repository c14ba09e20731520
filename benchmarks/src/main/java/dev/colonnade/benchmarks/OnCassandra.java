package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import com.google.common.net.HostAndPort;
import dev.colonnade.Family;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures Colonnade beside {@link DriverSubject}. The server's speed drifts with its flushes and
 * its compiler, so the two take turns in one process, and each figure is the median of the rounds.
 */
public final class OnCassandra {
  private static final int GAMES = 2000;
  private static final int READS = 2000;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ROUNDS = 7;
  private static final int WRITES = 800;
  private static final double TARGET = 0.9;
  private static final double CONDITIONAL_TARGET = 0.5;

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
                new InetSocketAddress(node.getHost(), node.getPort()), keyspace, "scores")) {
      Work copy =
          () ->
              Session.on(store)
                  .allowingFiles()
                  .execute("COPY scores FROM " + Values.toLiteral(file.toString()));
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
          TARGET,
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
          TARGET,
          lines,
          ROUNDS,
          copy,
          () -> driver.load(file, /* byRow= */ true));
      compare(
          "COPY, a line; by hand a request a line",
          TARGET,
          lines,
          3,
          copy,
          () -> driver.load(file, /* byRow= */ false));
      compareWrites(store, new DriverBoard(driver.session(), keyspace + ".by_hand"));
    } finally {
      Files.delete(file);
    }
  }

  private static void compareWrites(Store store, DriverBoard board) throws IOException {
    Session.on(store)
        .run(
            Source.of(
                "schema",
                """
                CREATE COLUMN FAMILY best (KEY (game bigint), COLUMN (player bigint), VALUE (points bigint));
                CREATE VIEW board FROM best (KEY (game), COLUMN (points DESC, player));
                """));
    String insert = "INSERT INTO best VALUES (?, ?, 0)";
    String update = "UPDATE best SET points = points + 1 WHERE game = ? AND player = ?";
    ThreadLocal<Session> sessions = ThreadLocal.withInitial(() -> Session.on(store));
    AtomicLong ourPlayer = new AtomicLong();
    AtomicLong theirPlayer = new AtomicLong();
    for (int threads : List.of(1, 16)) {
      ExecutorService pool = Executors.newFixedThreadPool(threads);
      String from = " with a view, " + Wording.count(threads, "thread") + "; by hand a read and ";
      Work raise = inEachGame(pool, game -> sessions.get().execute(update, game, 0));
      compare(
          "INSERT" + from + "a logged batch",
          null,
          WRITES,
          ROUNDS,
          inEachGame(
              pool,
              game -> sessions.get().execute(insert, game, ourPlayer.getAndIncrement() / WRITES)),
          inEachGame(
              pool, game -> board.raiseInBatch(game, theirPlayer.getAndIncrement() / WRITES)));
      compare(
          "UPDATE" + from + "a logged batch",
          null,
          WRITES,
          ROUNDS,
          raise,
          inEachGame(pool, game -> board.raiseInBatch(game, 0)));
      compare(
          "UPDATE" + from + "a lightweight transaction",
          CONDITIONAL_TARGET,
          WRITES,
          ROUNDS,
          raise,
          inEachGame(pool, game -> board.raiseConditionally(game, 0)));
      pool.shutdown();
    }
  }

  private static Work inEachGame(ExecutorService pool, LongConsumer write) {
    return () ->
        CompletableFuture.allOf(
                LongStream.range(0, WRITES)
                    .mapToObj(game -> CompletableFuture.runAsync(() -> write.accept(game), pool))
                    .toArray(CompletableFuture<?>[]::new))
            .join();
  }

  private static Path writeFile() throws IOException {
    Path file = Files.createTempFile("scores", ".csv");
    Processes.writeCsv(
        file,
        IntStream.of(Score.shuffled(GAMES * Score.PLAYERS)).mapToObj(n -> Score.number(n, GAMES)));
    return file;
  }

  private static void compare(
      String name, @Nullable Double target, int operations, int rounds, Work ours, Work theirs)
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
        "| %s | %.1f µs | %.1f µs | %.2f× | %s |%n",
        name,
        our,
        their,
        their / our,
        target == null ? " |" : target + "× | " + (their / our >= target ? "yes" : "no"));
  }

  private static long nanosOf(Work work) throws IOException {
    long started = System.nanoTime();
    work.run();
    return System.nanoTime() - started;
  }
}
