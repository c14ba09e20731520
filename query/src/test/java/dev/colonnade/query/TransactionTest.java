package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Cursor;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is particular to Java; the contract suite has the statements. */
class TransactionTest {
  private static final ColumnKey ANN = ColumnKey.of("ann");

  private final Store store =
      Store.inMemory(
          Ddl.schema(
              """
              CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player text), VALUE (score int));
              CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player));
              """));
  private final Row scores = store.family("scores").row(1);
  private final Row board = store.family("board").row(1);

  @Test
  void oneThatOnlyReadsKeepsItsMomentWhileOthersWrite() {
    scores.put(ANN, Tuple.of(5));
    Session reader = Session.on(store);
    reader.execute("BEGIN READ ONLY");
    scores.put(ColumnKey.of("bo"), Tuple.of(9));
    scores.put(ANN, Tuple.of(1));
    String top = "SELECT rank(), player, score FROM board WHERE game = 1 LIMIT 5";
    assertThat(reader.query(top).toList()).containsExactly(Tuple.of(1, "ann", 5));
    assertThat(reader.query("SELECT count(*) FROM board WHERE game = 1").toList())
        .containsExactly(Tuple.of(1));
    reader.execute("COMMIT");
    assertThat(reader.query(top).toList())
        .containsExactly(Tuple.of(1, "bo", 9), Tuple.of(2, "ann", 1));
  }

  private static List<Object> players(Row board) {
    return board.first(9).stream().map(column -> column.name().get(1)).toList();
  }

  @Test
  void itSeesItsOwnWritesAndNobodyElseDoesUntilItIsCommitted() {
    scores.put(ANN, Tuple.of(5));
    assertThat(players(board)).containsExactly("ann");
    store.transaction(
        tx -> {
          tx.on(scores).put(ColumnKey.of("bo"), Tuple.of(9));
          Session.on(tx).execute("INSERT INTO scores VALUES (1, 'cy', 7)");
          assertThat(players(tx.on(board))).containsExactly("bo", "cy", "ann");
          assertThat(tx.family("board").rankOf(RowKey.of(1), ANN)).hasValue(3);
          assertThat(tx.family("scores").asMap().get(RowKey.of(1))).hasSize(3);
          assertThat(players(board)).containsExactly("ann");
        });
    assertThat(players(board)).containsExactly("bo", "cy", "ann");
  }

  static Stream<Named<Consumer<Rows>>> waysToRead() {
    return Stream.of(
        Named.of("toList", Rows::toList),
        Named.of("page", rows -> rows.page(5)),
        Named.of("iterator", rows -> rows.forEachRemaining(each -> {})));
  }

  @ParameterizedTest
  @MethodSource("waysToRead")
  void anErrorInReadingResultsRollsItBack(Consumer<Rows> read) {
    Session session = Session.on(store);
    for (String select :
        List.of(
            "SELECT 1 / score FROM scores WHERE game = 1",
            "SELECT player FROM scores WHERE game = 1 AND 1 / score > 0 ALLOW FILTERING")) {
      session.execute("BEGIN");
      session.execute("INSERT INTO scores VALUES (1, 'ann', 5), (1, 'bo', 0)");
      Rows rows = session.query(select);
      assertThatThrownBy(() -> read.accept(rows)).hasMessageContaining("division by zero");
      assertThatThrownBy(() -> session.execute("COMMIT"))
          .hasMessageContaining("nothing was committed");
      assertThat(players(board)).isEmpty();
    }
  }

  @Test
  void anErrorInEarlierResultsLeavesItAlone() {
    scores.put(ANN, Tuple.of(0));
    Session session = Session.on(store);
    Rows earlier = session.query("SELECT 1 / score FROM scores WHERE game = 1");
    session.execute("BEGIN");
    session.execute("INSERT INTO scores VALUES (1, 'bo', 9)");
    assertThatThrownBy(earlier::toList).hasMessageContaining("division by zero");
    session.execute("COMMIT");
    assertThat(players(board)).containsExactly("bo", "ann");
  }

  @Test
  void anExceptionRollsItBackAndReachesTheCaller() {
    assertThatThrownBy(
            () ->
                store.transaction(
                    tx -> {
                      tx.on(scores).put(ANN, Tuple.of(5));
                      throw new ArithmeticException("mine");
                    }))
        .hasMessage("mine");
    assertThat(players(board)).isEmpty();
  }

  @Test
  void aRefusalThatIsCaughtStillRollsItBack() {
    assertThatThrownBy(
            () ->
                store.transaction(
                    tx -> {
                      assertThatThrownBy(
                              () ->
                                  Session.on(tx)
                                      .execute(
                                          "INSERT INTO scores VALUES (1, 'ann', 1), (1, 'bo',"
                                              + " 'x')"))
                          .isInstanceOf(InvalidInputException.class);
                    }))
        .hasMessageContaining("rolled back, because a write in it failed");
    assertThat(players(board)).isEmpty();
  }

  @Test
  void aWriteThatGoesAroundItIsRefusedRatherThanLeftWaiting() {
    assertThatThrownBy(() -> store.transaction(tx -> scores.put(ANN, Tuple.of(5))))
        .hasMessageContaining("within a transaction, write through it");
  }

  @Test
  void whatCameFromItEndsWithIt() {
    scores.put(ANN, Tuple.of(5));
    Row row;
    Cursor<Column> cursor;
    try (Transaction tx = store.begin()) {
      row = tx.on(scores);
      row.put(ANN, Tuple.of(6));
      cursor = row.read(Slice.all());
    }
    assertThatThrownBy(() -> row.put(ANN, Tuple.of(7)))
        .hasMessage("the transaction was rolled back");
    assertThatThrownBy(cursor::hasNext).isInstanceOf(IllegalStateException.class);
    assertThat(scores.get(ANN).orElseThrow().value()).isEqualTo(Tuple.of(5));
  }

  @Test
  void aScriptThatEndsInsideOneRollsItBackAndLeavesTheSessionUsable() {
    Session session = Session.on(store);
    assertThatThrownBy(
            () -> session.run(Source.of("s", "\nBEGIN; INSERT INTO scores VALUES (1, 'ann', 1);")))
        .hasMessageContaining("s:2:1: error: the script ends inside this transaction");
    session.execute("INSERT INTO scores VALUES (1, 'bo', 1)");
    assertThat(players(board)).containsExactly("bo");
  }

  @Test
  void aStatementThatDoesNotParseRollsItBackToo() {
    Session session = Session.on(store);
    session.execute("BEGIN");
    session.execute("INSERT INTO scores VALUES (1, 'ann', 1)");
    assertThatThrownBy(() -> session.execute("INSRT")).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> session.execute("COMMIT"))
        .hasMessageContaining("nothing was committed");
    assertThat(players(board)).isEmpty();
  }

  @Test
  void parametersAreTakenInTheOrderInWhichTheyAreWritten() {
    Session session = Session.on(store);
    session.execute(
        "INSERT INTO scores VALUES (1, ?, 1) USING TTL ? ON CONFLICT DO UPDATE SET score = ?",
        "ann",
        0,
        7);
    session.execute(
        "INSERT INTO scores VALUES (1, ?, 1) ON CONFLICT DO UPDATE SET score = ? USING TTL ?",
        "ann",
        9,
        0);
    assertThat(session.query("SELECT score, ttl() FROM scores").toList())
        .containsExactly(Tuple.of(9, null));
  }
}
