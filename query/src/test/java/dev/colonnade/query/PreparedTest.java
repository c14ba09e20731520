package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Page;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.Progress;
import dev.colonnade.values.Tuple;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreparedTest {
  record Place(long place, String player, int score) {}

  private static final String BOARD =
      "SELECT rank() AS place, player, score FROM scores WHERE game = ? ORDER BY score DESC";

  private final Store store =
      Store.inMemory(
          Ddl.schema(
              """
              CREATE COLUMN FAMILY scores (KEY (game text), COLUMN (player text), VALUE (score int));
              CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player));
              """));
  private final Session session = Session.on(store);

  @BeforeEach
  void fill() {
    Prepared insert = session.prepare("INSERT INTO scores VALUES ('caves', :player, :score)");
    Map.of("ann", 9, "bo", 7, "cy", 7, "di", 1)
        .forEach((player, score) -> insert.execute(Map.of("score", score, "player", player)));
  }

  private static List<Object> firstOf(Rows rows) {
    return rows.stream().map(each -> each.get(0)).toList();
  }

  @Test
  void takesNamedParametersAndLists() {
    Prepared friends =
        session.prepare(
            "SELECT player FROM scores WHERE game = :game AND player IN :players AND player !="
                + " :game");
    assertEquals(
        List.of("bo", "di"),
        firstOf(friends.query(Map.of("Game", "caves", "players", Set.of("di", "bo", "x")))));
    assertEquals(List.of("ann"), firstOf(friends.query("caves", Arrays.asList("ann", null))));
    assertEquals(List.of(), firstOf(friends.query(null, List.of("ann"))));
    assertThatThrownBy(() -> friends.query(Map.of("game", "caves")))
        .hasMessageContaining(":players was given no value");
    assertThatThrownBy(() -> friends.query(Map.of("gane", "caves")))
        .hasMessageContaining("did you mean 'game'?");
    assertThatThrownBy(() -> friends.query("caves", "ann")).hasMessageContaining("IN takes a list");
    assertThatThrownBy(() -> friends.query("caves", List.of(1)))
        .hasMessageContaining("field 'player'");
    assertThatThrownBy(() -> session.prepare("SELECT :a, ? FROM scores"))
        .hasMessageContaining("both ? and :name");
  }

  @Test
  void aNameIsOneExpressionWhereverItStands() {
    assertEquals(
        List.of(Tuple.of(BigDecimal.ZERO, 1), Tuple.of(BigDecimal.ONE, 3)),
        session
            .query(
                "SELECT floor(score / :width), count(*) FROM scores GROUP BY floor(score / :width)"
                    + " ALLOW FILTERING",
                5)
            .toList());
  }

  @Test
  void aPatternThatTurnsOutToBeNoPrefixNeedsFiltering() {
    String like = "SELECT player FROM scores WHERE game = 'caves' AND player LIKE ?";
    assertEquals(List.of("ann"), firstOf(session.query(like, "a%")));
    assertThatThrownBy(() -> session.query(like, "%o")).hasMessageContaining("only a prefix");
    assertThatThrownBy(() -> session.execute(like.replace("SELECT player", "DELETE"), "%o"))
        .hasMessageContaining("only a prefix");
    assertEquals(List.of("bo"), firstOf(session.query(like + " ALLOW FILTERING", "%o")));
  }

  @Test
  void isRefusedAtOnceAndPlannedAgainWhenTheSchemaChanges() {
    Prepared board = session.prepare(BOARD);
    session.execute("DROP VIEW board");
    assertThatThrownBy(() -> board.query("caves")).hasMessageContaining("does not serve");
    assertThatThrownBy(() -> session.prepare(BOARD + " LIMIT 1"))
        .hasMessageContaining("does not serve");
    session.execute("CREATE VIEW other FROM scores (KEY (game), COLUMN (score, player))");
    assertEquals(List.of(1L, 2L, 2L, 4L), firstOf(board.query("caves")));
  }

  @Test
  void keepsTheKeyspaceInWhichItWasPrepared() {
    String count = "SELECT count(*) FROM scores";
    session.execute("USE main");
    Prepared before = session.prepare(count);
    session.run(
        Source.of("more", "CREATE KEYSPACE other; CREATE COLUMN FAMILY scores (KEY (k int))"));
    assertEquals(List.of(4L), firstOf(before.query()));
    assertEquals(List.of(0L), firstOf(session.query(count)));
  }

  @Test
  void resultsKnowTheirTypesEvenIfThereAreNone() {
    try (Rows rows =
        session.query(
            "SELECT score, score + 1, score / 2, score > 1, upper(player), percent_rank(board) FROM"
                + " scores WHERE game = ''")) {
      assertEquals(
          "[Int32Type, IntegerType, DecimalType, boolean, UTF8Type, double]",
          rows.types().toString());
    }
  }

  @Test
  void pagesOfRecordsRepeatAndSkipNothingThatStayed() {
    Page<Place> first = session.query(BOARD, "caves").as(Place.class).page(2);
    assertEquals(List.of(new Place(1, "ann", 9), new Place(2, "bo", 7)), first.items());
    session.execute("DELETE FROM scores WHERE game = 'caves' AND player = 'ann'");
    String token = first.nextToken().orElseThrow();
    assertEquals(
        new Page<>(List.of(new Place(1, "cy", 7), new Place(3, "di", 1)), Optional.empty()),
        session.query(BOARD, "caves").as(Place.class).page(2, token));
    assertThatThrownBy(() -> session.query(BOARD, "dunes").page(2, token))
        .hasMessageContaining("is not from this SELECT");
    assertThatThrownBy(() -> session.query("SELECT player FROM scores").as(Place.class))
        .hasMessageContaining("Place.place is no field of the results");
  }

  @Test
  void aDeepPageReadsOnlyItself() {
    Batch batch = store.batch();
    IntStream.range(0, 2000)
        .forEach(
            i ->
                batch
                    .on(store.family("scores").row("game " + i % 2))
                    .put(ColumnKey.of("p" + i), Tuple.of(i)));
    batch.commit();
    Prepared merged =
        session.prepare(
            "SELECT score FROM scores WHERE game IN ('game 0', 'game 1') ORDER BY score");
    String token = merged.query().page(1500).nextToken().orElseThrow();
    int[] read = {0};
    Page<Tuple> page =
        Progress.watch((stage, count) -> read[0] += count, () -> merged.query().page(3, token));
    assertEquals(List.of(Tuple.of(1500), Tuple.of(1501), Tuple.of(1502)), page.items());
    assertThat(read[0]).isLessThan(30);
  }
}
