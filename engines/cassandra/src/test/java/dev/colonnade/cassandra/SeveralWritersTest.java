package dev.colonnade.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.Transaction;
import dev.colonnade.cassandra.driver.Cluster;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.TransactionConflictException;
import dev.colonnade.health.Verification;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeveralWritersTest {
  private static final String SCORES =
      "CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score integer));";
  private static final String BOARD =
      "CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player));";
  private static final String FIRST = "INSERT INTO scores VALUES (1, 1, 0);";
  private static final String UPDATE =
      "UPDATE scores SET score = score + 1 WHERE game = 1 AND player = 1;";

  private final String place = LocalNode.shared().newPlace();

  /** Says when it is connected, and makes 100 updates once its input ends. */
  static final class Updater {
    public static void main(String[] args) throws IOException {
      try (Store store = Store.open(args[0], StoreOptions.defaults())) {
        System.out.println();
        System.in.readAllBytes();
        Stores.run(store, UPDATE.repeat(100));
      }
    }

    private Updater() {}
  }

  private Process start(Class<?> main) throws IOException {
    return new ProcessBuilder(ChildJvm.command(List.of(), main, place))
        .redirectErrorStream(true)
        .start();
  }

  @Test
  void twoProcessesLoseNoUpdate() throws IOException, InterruptedException {
    try (Store store = Stores.open(place, SCORES + BOARD + FIRST)) {
      assertEquals(ColumnKey.of(0, 1), store.family("board").row(1).first(9).get(0).name());
      List<Process> updaters = List.of(start(Updater.class), start(Updater.class));
      for (Process updater : updaters) {
        assertNotEquals(-1, updater.getInputStream().read());
      }
      for (Process updater : updaters) {
        updater.getOutputStream().close();
      }
      for (Process updater : updaters) {
        String output = new String(updater.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, updater.waitFor(), output);
      }
      assertEquals("score\n200\n", Stores.run(store, "SELECT score FROM scores WHERE game = 1"));
      assertEquals(
          List.of(ColumnKey.of(200, 1)),
          Lists.transform(store.family("board").row(1).first(9), Column::name));
    }
  }

  /** The other write ends after the update has read, so the update has to start again from it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO scores VALUES (1, 1, 50)             | 51
          INSERT INTO scores SELECT 1, 1, 60 FROM scores   | 61
          DELETE FROM scores WHERE game = 1; INSERT INTO scores VALUES (1, 1, 70) | 71
          """)
  void anUpdateOverwritesNoWriteThatRacesIt(String write, long score) {
    try (Store writer = Stores.open(place, SCORES);
        Store updater = Store.open(place, StoreOptions.defaults())) {
      Stores.run(writer, FIRST);
      Row row = updater.family("scores").row(1);
      AtomicBoolean isFirstTry = new AtomicBoolean(true);

      row.update(
          ColumnKey.of(1),
          old -> {
            if (isFirstTry.getAndSet(false)) {
              Stores.run(writer, write);
            }
            return Tuple.of(old.getLong("score") + 1);
          });

      assertEquals(
          Optional.of(score),
          row.get(ColumnKey.of(1)).map(column -> column.value().getLong("score")));
    }
  }

  @Test
  void twoVersionsOfAProgramThatStartTogetherEndWithTheNewerSchema() {
    String schema =
        "CREATE COLUMN FAMILY t (COLUMN (n int), VALUE (v int%s))%s; CREATE VIEW top FROM t (COLUMN"
            + " (v DESC, n))";
    Schema first = Ddl.schema(schema.formatted("", " WITH ttl = 3600"));
    Schema second = Ddl.schema(schema.formatted(", phone text NULL", ""));
    Stores.open(place, "").close();
    List<CompletableFuture<Store>> opening =
        Stream.of(first, second)
            .map(
                each ->
                    CompletableFuture.supplyAsync(
                        () -> Store.open(place, each, StoreOptions.defaults()),
                        task -> new Thread(task).start()))
            .toList();
    try (Store older = opening.get(0).join();
        Store newer = opening.get(1).join()) {
      Stores.run(newer, "INSERT INTO t VALUES (1, 1, '555')");
      Stores.run(older, "INSERT INTO t VALUES (1, 2), (2, 3)");
      assertEquals(second, older.schema());
      assertEquals(
          "n,phone,ttl()\n2,,\n1,555,\n", Stores.run(newer, "SELECT n, phone, ttl() FROM top"));
    }
  }

  @Test
  void anOpenTransactionStopsNobodyAndLosesOnlyToAWriterOfItsRows() {
    try (Store holder = Stores.open(place, SCORES + BOARD + FIRST);
        Store writer = Store.open(place, StoreOptions.defaults())) {
      Session open = Session.on(holder);
      open.execute("BEGIN");
      open.execute(UPDATE);
      Stores.run(
          writer, "INSERT INTO scores VALUES (2, 1, 50); CREATE COLUMN FAMILY other (KEY (k int))");
      open.execute("COMMIT");

      open.execute("BEGIN");
      open.execute("INSERT INTO scores VALUES (3, 1, 0)");
      open.execute(UPDATE);
      Stores.run(writer, UPDATE);
      assertThrows(TransactionConflictException.class, () -> open.execute("COMMIT"));

      assertEquals(
          "score\n2\n50\n", Stores.run(holder, "SELECT score FROM board WHERE game IN (1, 2, 3)"));
    }
  }

  /** Each writes only if the row that the other writes is as it was. */
  @Test
  void aTransactionRunsAgainIfARowThatItOnlyReadHasChanged() {
    try (Store one = Stores.open(place, SCORES + FIRST + "INSERT INTO scores VALUES (2, 1, 0)");
        Store other = Store.open(place, StoreOptions.defaults())) {
      AtomicInteger runs = new AtomicInteger();
      one.transaction(
          transaction -> {
            setUnlessSet(transaction, 1, 2);
            if (runs.incrementAndGet() == 1) {
              other.transaction(inner -> setUnlessSet(inner, 2, 1));
            }
          });

      assertEquals(2, runs.get());
      assertEquals(
          "score\n0\n1\n", Stores.run(one, "SELECT score FROM scores WHERE game IN (1, 2)"));
    }
  }

  private static void setUnlessSet(Transaction transaction, int own, int other) {
    Family scores = transaction.family("scores");
    if (scores.row(other).get(ColumnKey.of(1)).orElseThrow().value().getLong("score") == 0) {
      scores.row(own).put(ColumnKey.of(1), Tuple.of(1));
    }
  }

  @Test
  void aTransactionThatMissedANewViewDoesNotCommit() {
    try (Store holder = Stores.open(place, SCORES + FIRST);
        Store changer = Store.open(place, StoreOptions.defaults())) {
      Session open = Session.on(holder);
      open.execute("BEGIN");
      open.execute(UPDATE);
      Stores.run(changer, BOARD);

      assertThrows(TransactionConflictException.class, () -> open.execute("COMMIT"));
      assertEquals(
          "score\n1\n", Stores.run(holder, UPDATE + "SELECT score FROM board WHERE game = 1"));
    }
  }

  @Test
  void aDeleteFromAClockThatIsAheadHidesNoLaterInsert() {
    try (Store store = Stores.open(place, SCORES + FIRST);
        Store ahead = openWithClock(Clock.offset(Clock.systemUTC(), Duration.ofSeconds(8)))) {
      Stores.run(ahead, "DELETE FROM scores WHERE game = 1");

      assertEquals(
          "score\n5\n",
          Stores.run(
              store,
              """
              INSERT INTO scores VALUES (1, 1, 5) IF NOT EXISTS;
              INSERT INTO scores VALUES (1, 1, 6) IF NOT EXISTS;
              SELECT score FROM scores WHERE game = 1;
              """));
    }
  }

  @Test
  void whatExpiresLeavesATotalThoughNobodyUsesIt() throws InterruptedException {
    Stores.open(
            place,
            SCORES
                + """
                CREATE VIEW total (KEY (game)) AS SELECT game, sum(score) AS points FROM scores GROUP BY game;
                INSERT INTO scores VALUES (1, 1, 5);
                INSERT INTO scores VALUES (1, 2, 70) USING TTL 3600;
                """)
        .close();
    Store idle = openWithClock(Clock.offset(Clock.systemUTC(), Duration.ofHours(2)));
    try (idle;
        Cluster cluster = LocalNode.connect(place)) {
      String points = "SELECT CAST(points AS text) FROM " + cluster.qualify("total");
      for (int waited = 0;
          !"5".equals(LocalNode.cql(cluster, points).get(0).getString(0));
          waited++) {
        assertTrue(waited < 600, "the total still has the record");
        Thread.sleep(100);
      }
      assertThat(LocalNode.cql(cluster, "SELECT player FROM " + cluster.qualify("scores")))
          .hasSize(1);
    }
  }

  @Test
  void verifyReportsAGroupThatCouldNotBeComputed() {
    try (Store store =
        Stores.open(
            place,
            SCORES
                + "CREATE VIEW rates AS SELECT game, 1 / sum(score) AS rate FROM scores GROUP BY"
                + " game;"
                + FIRST)) {
      Verification found = store.verify();

      assertEquals(
          List.of("view 'rates' cannot take the group (game = 1): division by zero"),
          found.problems());
      assertEquals(Verification.Remedy.CORRECT_RECORDS, found.remedy());
      assertEquals(
          "rate\n1\n", Stores.run(store, UPDATE + "SELECT rate FROM rates WHERE game = 1"));
      assertEquals(List.of(), store.verify().problems());
    }
  }

  /** Both would write at the timestamp after the fast clock's, and each win one column. */
  @Test
  void writersWhoseClocksAreBehindNeverMixTheirFields() {
    Stores.open(
            place,
            """
            CREATE COLUMN FAMILY t (KEY (k int), VALUE (a int, b int));
            INSERT INTO t VALUES (0, 0, 0);
            """)
        .close();
    Clock slow = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(-50));
    try (Store one = openWithClock(slow);
        Store other = openWithClock(slow)) {
      Stores.run(one, "INSERT INTO t VALUES (1, 9, 1)");
      Stores.run(other, "INSERT INTO t VALUES (1, 1, 9)");

      assertEquals("a,b\n1,9\n", Stores.run(one, "SELECT a, b FROM t WHERE k = 1"));
    }
  }

  private Store openWithClock(Clock clock) {
    return Store.open(place, StoreOptions.defaults().withClock(clock));
  }

  @Test
  void updatesOfDifferentRecordsOverlapInOneStore() {
    try (Store store =
        Stores.open(place, SCORES + BOARD + FIRST + "INSERT INTO scores VALUES (1, 2, 0)")) {
      Row game = store.family("scores").row(1);

      game.update(
          ColumnKey.of(1),
          old -> {
            CompletableFuture.runAsync(() -> game.put(ColumnKey.of(2), Tuple.of(7))).join();
            return Tuple.of(5);
          });

      assertEquals("score\n7\n5\n", Stores.run(store, "SELECT score FROM board"));
    }
  }

  /** Each resets its own score while the other raises it, and must never see it lower. */
  @Test
  void storesThatBothWriteAndUpdateLoseNothingAndNeverDeadlock() {
    try (Store one = Stores.open(place, SCORES + FIRST + "INSERT INTO scores VALUES (1, 2, 0)");
        Store other = Store.open(place, StoreOptions.defaults())) {
      CompletableFuture<Void> first =
          CompletableFuture.runAsync(() -> resetOwnAndRaiseOther(one, 1));
      resetOwnAndRaiseOther(other, 2);
      first.join();
    }
  }

  private static void resetOwnAndRaiseOther(Store store, int player) {
    Row game = store.family("scores").row(1);
    for (long floor = 1000; floor <= 60_000; floor += 1000) {
      game.put(ColumnKey.of(player), Tuple.of(floor));
      game.update(ColumnKey.of(3 - player), old -> Tuple.of(old.getLong("score") + 1));
      assertThat(game.get(ColumnKey.of(player)).orElseThrow().value().getLong("score"))
          .isGreaterThanOrEqualTo(floor);
    }
  }

  @Test
  void aWriterWhoseClockIsBehindStillWins() {
    try (Store early = Stores.open(place, SCORES + BOARD + FIRST);
        Store late = openWithClock(Clock.offset(Clock.systemUTC(), Duration.ofSeconds(-50)))) {
      Stores.run(late, UPDATE);
      Stores.run(early, "DELETE FROM scores WHERE game = 1");
      Stores.run(late, FIRST + UPDATE);
      assertEquals("score\n1\n", Stores.run(early, "SELECT score FROM board"));
      assertEquals(List.of(), early.verify().problems());
    }
  }

  @Test
  void aViewMadeWhileAnotherStoreWritesMissesNothing() {
    try (Store changer = Stores.open(place, SCORES);
        Store writer = Store.open(place, StoreOptions.defaults())) {
      Stores.run(writer, FIRST);
      CompletableFuture<String> change =
          CompletableFuture.supplyAsync(() -> Stores.run(changer, BOARD));
      int written = 1;
      for (int afterwards = 0; afterwards < 5; afterwards += change.isDone() ? 1 : 0) {
        writer.family("scores").row(1).put(ColumnKey.of(++written), Tuple.of(written % 7));
      }
      change.join();
      assertEquals(written, writer.family("board").scan().count());
      assertEquals(List.of(), changer.verify().problems());
    }
  }

  /** Each wants both rows, in the opposite order. */
  @Test
  void batchesThatCrossDoNotDeadlock() {
    try (Store one =
            Stores.open(place, SCORES + BOARD + FIRST + "INSERT INTO scores VALUES (2, 1, 0)");
        Store other = Store.open(place, StoreOptions.defaults())) {
      CompletableFuture<Void> first = CompletableFuture.runAsync(() -> raise(one, 1, 2));
      raise(other, 2, 1);
      first.join();
      Stores.run(
          one,
          "INSERT INTO scores VALUES "
              + IntStream.range(3, 30)
                  .mapToObj(game -> "(" + game + ", 1, 1)")
                  .collect(joining(", ")));
      assertEquals(
          "count(*),sum(score)\n29,43\n",
          Stores.run(other, "SELECT count(*), sum(score) FROM board"));
    }
  }

  private static void raise(Store store, int... games) {
    for (int i = 0; i < 4; i++) {
      Batch batch = store.batch();
      for (int game : games) {
        batch
            .on(store.family("scores").row(game))
            .update(ColumnKey.of(1), old -> Tuple.of(old.get(0, Long.class) + 1));
      }
      batch.commit();
    }
  }
}
