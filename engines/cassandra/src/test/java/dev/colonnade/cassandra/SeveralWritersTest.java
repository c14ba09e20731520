package dev.colonnade.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Table;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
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

  /** Says when it is connected, and makes 300 updates once its input ends. */
  static final class Updater {
    public static void main(String[] args) throws IOException {
      try (Store store = Store.open(args[0], StoreOptions.defaults())) {
        System.out.println();
        System.in.readAllBytes();
        Stores.run(store, UPDATE.repeat(300));
      }
    }

    private Updater() {}
  }

  /** Dies in the middle of an update. */
  static final class Victim {
    public static void main(String[] args) {
      Store.open(args[0], StoreOptions.defaults())
          .family("scores")
          .row(1)
          .update(
              ColumnKey.of(1),
              old -> {
                Runtime.getRuntime().halt(9);
                return old;
              });
    }

    private Victim() {}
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
      assertEquals("score\n600\n", Stores.run(store, "SELECT score FROM scores WHERE game = 1"));
      assertEquals(
          List.of(ColumnKey.of(600, 1)),
          Lists.transform(store.family("board").row(1).first(9), Column::name));
    }
  }

  /** The other write starts after the update has read, so it must be the one that lasts. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INSERT INTO scores VALUES (1, 1, 50)             | 50
          INSERT INTO scores SELECT 1, 1, 60 FROM scores   | 60
          DELETE FROM scores WHERE game = 1                |
          """)
  void anUpdateOverwritesNoPlainWriteThatRacesIt(String write, Long score) {
    try (Store writer = Stores.open(place, SCORES);
        Store updater = Store.open(place, StoreOptions.defaults())) {
      Stores.run(writer, FIRST);
      Row row = updater.family("scores").row(1);
      List<CompletableFuture<String>> racing = new ArrayList<>();
      row.update(
          ColumnKey.of(1),
          old -> {
            racing.add(CompletableFuture.supplyAsync(() -> Stores.run(writer, write)));
            // Long enough for a write that does not wait to end.
            racing.get(0).copy().completeOnTimeout("", 500, TimeUnit.MILLISECONDS).join();
            return Tuple.of(old.getLong("score") + 1);
          });
      Iterables.getOnlyElement(racing).join();
      assertEquals(
          Optional.ofNullable(score),
          row.get(ColumnKey.of(1)).map(column -> column.value().getLong("score")));
    }
  }

  @Test
  void twoVersionsOfAProgramThatStartTogetherEndWithTheNewerSchema() {
    String schema =
        "CREATE COLUMN FAMILY t (COLUMN (n int), VALUE (v int%s))%s; CREATE VIEW top FROM t (COLUMN"
            + " (v %s, n))";
    Schema first = Ddl.schema(schema.formatted("", " WITH ttl = 3600", "ASC"));
    Schema second = Ddl.schema(schema.formatted(", phone text NULL", "", "DESC"));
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
  void plainWritesTakeLeasesOnlyWhileAnotherStoreUpdatesTheirFamily() {
    try (Store updater = Stores.open(place, SCORES + FIRST);
        Engine engine =
            new CassandraProvider().open(place, new EngineProvider.Settings(false, true, false))) {
      FamilySchema layout = updater.family("scores").schema();
      IntPredicate isFree =
          id -> {
            try (Locks.Lock lock = engine.locks().forRows()) {
              lock.lockTable(new Table(id, layout, false), Locks.Intent.OVERWRITE);
              return true;
            } catch (Locks.Retry e) {
              return false;
            }
          };
      assertTrue(isFree.test(1));
      updater
          .family("scores")
          .row(1)
          .update(
              ColumnKey.of(1),
              old -> {
                assertFalse(isFree.test(1));
                assertTrue(isFree.test(2));
                return old;
              });
      LeaseTerm.waitFor("still claims the family", () -> isFree.test(1));
    }
  }

  /** To have the store alone, it would wait for the third, which waits for it. */
  @Test
  void aBatchThatUpdatesAfterAPlainWriteStopsNoOtherFamily() {
    try (Store batcher =
            Stores.open(
                place,
                SCORES
                    + SCORES.replace("scores", "others")
                    + FIRST
                    + FIRST.replace("scores", "others"));
        Store writer = Store.open(place, StoreOptions.defaults());
        Store third = Store.open(place, StoreOptions.defaults())) {
      Row game = batcher.family("scores").row(1);
      Batch batch = batcher.batch();
      batch.on(game).put(ColumnKey.of(2), Tuple.of(5));
      batch.on(game).update(ColumnKey.of(1), old -> Tuple.of(old.getLong("score") + 1));
      third
          .family("others")
          .row(1)
          .update(
              ColumnKey.of(1),
              old -> {
                Stores.run(writer, FIRST);
                batch.commit();
                return old;
              });
      assertEquals("score\n1\n5\n", Stores.run(writer, "SELECT score FROM scores"));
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
  void theLeaseOfADeadWriterRunsOut() throws IOException, InterruptedException {
    try (Store store = Stores.open(place, SCORES + BOARD + FIRST);
        Cluster cluster = LocalNode.connect(place)) {
      assertEquals(9, start(Victim.class).waitFor());
      String leases = "SELECT * FROM " + cluster.qualify(Lease.TABLE.name());
      Stores.run(store, "INSERT INTO scores VALUES (2, 1, 0)");
      assertThat(LocalNode.cql(cluster, leases)).hasSize(1);
      assertEquals(
          "score\n1\n", Stores.run(store, UPDATE + "SELECT score FROM board WHERE game = 1"));
      assertThat(LocalNode.cql(cluster, leases)).isEmpty();
    }
  }

  @Test
  void aWriterWhoseClockIsBehindStillWins() {
    try (Store early = Stores.open(place, SCORES + BOARD + FIRST);
        Store late =
            Store.open(
                place,
                StoreOptions.defaults()
                    .withClock(Clock.offset(Clock.systemUTC(), Duration.ofSeconds(-50))))) {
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

  /** Each wants both rows, in the opposite order, and at times more rows than it may lease. */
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
