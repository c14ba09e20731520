package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Batch;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.health.Verification;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Verifier;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountsTest {
  private static final int PLAYERS = 20_000;

  private final Store store =
      Store.inMemory(
          Ddl.schema(
              """
              CREATE COLUMN FAMILY scores (KEY (player int), VALUE (score int NULL));
              CREATE VIEW board FROM scores (COLUMN (score DESC, player));
              """));
  private final Session session = Session.on(store);

  /** Two players share each score, and one has none. */
  @BeforeEach
  void fill() {
    Batch batch = store.batch();
    IntStream.range(0, PLAYERS)
        .forEach(i -> batch.on(store.family("scores").row(i)).put(Tuple.of(i / 2)));
    batch.commit();
    session.execute("INSERT INTO scores VALUES (-1, NULL)");
  }

  private static int readsOf(Runnable read) {
    int[] cells = {0};
    return Progress.watch(
        (stage, count) -> cells[0] += stage == Progress.Stage.READING ? count : 0,
        () -> {
          read.run();
          return cells[0];
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT rank(board) FROM scores WHERE player = 100                                    | [[19899]]
          SELECT rank() FROM scores WHERE player = 10000 ORDER BY score                        | [[10001]]
          SELECT round(percent_rank(board), 2) FROM scores WHERE player = 5000                 | [[0.75]]
          SELECT count(*), median(score) FROM scores WHERE score >= 5000                       | [[10000, 7499.5]]
          SELECT count(*) FROM scores                                                          | [[20001]]
          SELECT rank(), player FROM scores ORDER BY score DESC LIMIT 2 OFFSET 19999           | [[19999, 1], [NULL, -1]]
          SELECT rank() FROM scores WHERE score < 10 ORDER BY score DESC LIMIT 1               | [[19981]]
          SELECT rank(), player FROM scores ORDER BY score LIMIT 1 EACH SIDE OF player = 9000  | [[9001, 9001], [9001, 9000], [9003, 9003]]
          """)
  void aPlaceAnywhereInALongRowTakesFewReads(String select, String answer) {
    assertThat(readsOf(() -> assertEquals(answer, session.query(select).toList().toString())))
        .isLessThan(120);
    assertThat(((Result.Text) session.execute("EXPLAIN " + select)).text())
        .contains("the counts of");
  }

  @Test
  void aTransactionCountsItsOwnWritesAndARollbackLeavesNone() {
    String rank = "SELECT rank(board) FROM scores WHERE player = 0";
    session.execute("DELETE FROM scores WHERE player = 7");
    Rows before = session.query(rank);
    session.execute("BEGIN");
    session.execute("DELETE FROM scores WHERE player IN (500, 600)");
    assertEquals(Tuple.of(PLAYERS - 4), session.query(rank).next());
    session.execute("ROLLBACK");
    session.execute("DELETE FROM scores WHERE player = 900");
    assertEquals(Tuple.of(PLAYERS - 3), session.query(rank).next());
    assertEquals(Tuple.of(PLAYERS - 2), before.next());
    assertEquals(List.of(), store.verify().problems());
  }

  @Test
  void readersSeeWholeCountsWhileScoresChange() throws Exception {
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                new Random(1)
                    .ints(6000, 0, PLAYERS)
                    .forEach(
                        n ->
                            session.execute(
                                "UPDATE scores SET score = ? WHERE player = ?",
                                n / 2,
                                n * 7 % PLAYERS)));
    do {
      assertEquals(
          Tuple.of(PLAYERS), session.query("SELECT count(*) FROM scores WHERE score >= 0").next());
      assertThat(
              session
                  .query("SELECT rank(board) FROM scores ORDER BY score DESC LIMIT 1 OFFSET 9999")
                  .next()
                  .get(0, Long.class))
          .isBetween(9980L, 10_000L);
    } while (!writer.isDone());
    writer.get();
    assertEquals(List.of(), store.verify().problems());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5})
  void verifyFindsWrongCountsAndRepairMendsThem(int damaged) {
    Database database = Handles.database(store);
    Table counts = database.catalog().layout(store.schema().resolve("board").name()).counts();
    Engine engine = database.context().engine();
    Cell node = engine.read(counts, Span.ALL, /* reversed= */ false, 6).cells().get(damaged);
    try (Engine.Transaction transaction = engine.begin()) {
      byte[] payload = node.payload().clone();
      payload[3] ^= 1;
      transaction.put(counts, new Cell(node.key(), 0, Cell.NEVER, payload));
      transaction.commit();
    }
    Verification found = store.verify();
    assertThat(found.problems()).singleElement().asString().contains("board", "counts");
    Verifier.repair(database, found.brokenViews());
    assertEquals(List.of(), store.verify().problems());
  }
}
