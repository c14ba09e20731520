package dev.colonnade.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Ranked;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Cloning;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.threeten.extra.MutableClock;

/** What the rest of the store does with views that join and aggregate. */
class ComputedViewsTest {
  private static final String FAMILIES =
      """
      CREATE COLUMN FAMILY teams (KEY (team int), VALUE (league text, motto text NULL));
      CREATE COLUMN FAMILY goals (KEY (goal int), VALUE (team int, points int));
      """;
  private static final String TABLE =
      """
      CREATE VIEW table (KEY (league), COLUMN (total DESC, team)) AS
        SELECT league, team, sum(points) AS total, max(points) AS best
        FROM goals JOIN teams USING (team) GROUP BY league, team;
      """;
  private static final String LEAGUES =
      "CREATE VIEW leagues AS SELECT league, max(total) AS most FROM table GROUP BY league;";
  private static final Schema SCHEMA = Ddl.schema(FAMILIES + TABLE + LEAGUES);

  private final MutableClock clock =
      MutableClock.of(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
  private final StoreOptions options = StoreOptions.defaults().withClock(clock);
  private final Engine engine = EmbeddedEngine.inMemory();
  private final Store store = Store.on(engine, options);
  private final Session session = Session.on(store);

  @BeforeEach
  void fill() {
    store.apply(SCHEMA, Migration.Removal.REFUSE);
    session.execute("INSERT INTO teams (team, league) VALUES (1, 'a'), (2, 'a'), (3, 'a')");
    session.execute("INSERT INTO goals VALUES (1, 1, 5), (2, 2, 3), (3, 2, 4), (4, 3, 5)");
  }

  private static String answerOf(String select, Store store) {
    return Session.on(store).query(select).toList().toString();
  }

  private List<String> apply(String schema, Migration.Removal removal) {
    return store.apply(Ddl.schema(schema), removal).steps();
  }

  @Test
  void javaRanksAResultByWhatIdentifiesIt() {
    Family table = store.family("table");
    assertThat(table.rankOf(RowKey.of(3), ColumnKey.of())).hasValue(2);
    assertThat(table.around(RowKey.of(2), ColumnKey.of(), 1))
        .map(Ranked::rank)
        .containsExactly(1L, 2L);
    assertThatThrownBy(() -> table.rankOf(RowKey.of("a"), ColumnKey.of(3)))
        .hasMessageContaining("give team");
  }

  @Test
  void itsDefinitionPrintsAsWhatMakesIt() {
    assertThat(Ddl.schema(Ddl.print(store.schema()))).isEqualTo(SCHEMA);
  }

  @Test
  void applyRebuildsWhatChangesAndWhatReadsThat() {
    assertThat(
            apply(
                FAMILIES.replace("points int", "points int, note text NULL") + TABLE + LEAGUES,
                Migration.Removal.REFUSE))
        .containsExactly("main.goals: add field note UTF8Type");
    String families = FAMILIES.replace("points int", "points int, note text NULL");
    assertThat(
            apply(
                families + TABLE.replace("sum(points)", "sum(2 * points)") + LEAGUES,
                Migration.Removal.REFUSE))
        .containsExactly("rebuild view main.table", "rebuild view main.leagues");
    assertThat(answerOf("SELECT most FROM leagues", store)).isEqualTo("[[14]]");
    assertThat(store.verify().problems()).isEmpty();
  }

  @Test
  void aViewThatIsNotDeclaredAgainStopsAChangeOfWhatItReads() {
    String wider = FAMILIES.replace("points int", "points bigint");
    assertThatThrownBy(() -> apply(wider, Migration.Removal.KEEP))
        .hasMessageContaining("view 'table' reads fields of 'goals' that have changed");
    assertThat(apply(wider + TABLE + LEAGUES, Migration.Removal.KEEP))
        .contains("rebuild view main.table");
    assertThat(store.verify().problems()).isEmpty();
  }

  @Test
  void aFamilyThatNoViewFollowsLeavesTheScheduleOfExpiries() {
    session.execute(
        "CREATE COLUMN FAMILY visits (KEY (visit int), VALUE (team int)) WITH ttl = 60");
    session.execute("CREATE VIEW crowds AS SELECT team, count(*) AS n FROM visits GROUP BY team");
    session.execute("INSERT INTO visits VALUES (1, 1), (2, 1)");
    session.execute("INSERT INTO goals VALUES (9, 1, 1) USING TTL 60");

    session.execute("DROP VIEW crowds");

    assertThat(store.stats())
        .map(each -> each.name().name() + " " + each.columns())
        .contains("expiries 1");
  }

  @Test
  void aRefusalAsksOnlyForTheViewsThatAreMissing() {
    String select = "SELECT league, max(motto) AS m FROM teams GROUP BY league ORDER BY m LIMIT 1";
    session.execute(
        "CREATE VIEW mottos AS SELECT league, max(motto) AS m FROM teams GROUP BY league");
    assertThatThrownBy(() -> session.query(select))
        .hasMessageContaining("CREATE VIEW mottos_by_m FROM mottos")
        .hasMessageNotContaining("teams_totals");

    session.execute("CREATE VIEW sorted FROM mottos (COLUMN (m, league))");
    assertThatThrownBy(() -> session.query(select))
        .hasMessageContainingAll("a view has the answer", "FROM mottos ORDER BY m LIMIT 1");
  }

  @Test
  void aGroupIsRankedByItsKeyAlthoughThatCanBeNull() {
    session.run(
        Source.of(
            "script",
            """
            CREATE COLUMN FAMILY boats (KEY (id int), VALUE (port text NULL));
            CREATE VIEW ports (COLUMN (n DESC, port)) AS SELECT port, count(*) AS n FROM boats GROUP BY port;
            INSERT INTO boats VALUES (1, 'Oban'), (2, 'Wick'), (3, 'Wick'), (4, NULL)
            """));
    assertThat(store.family("ports").rankOf(RowKey.of("Oban"), ColumnKey.of())).hasValue(2);
    assertThat(store.family("ports").rankOf(RowKey.of("Ayr"), ColumnKey.of())).isEmpty();
  }

  @Test
  void statsShowWhatItKeepsForItself() {
    assertThat(store.stats())
        .map(each -> each.name().name() + " " + each.columns())
        .containsExactly(
            "teams 3",
            "goals 4",
            "table 3",
            "table (results) 3",
            "table (joined rows) 4",
            "table (goals by team) 4",
            "table (totals) 3",
            "table (sorted inputs) 4",
            "leagues 1",
            "leagues (totals) 1",
            "leagues (sorted inputs) 3");
  }

  @Test
  void verifyMissesNoTableAndRepairRebuildsThem() {
    session.execute("INSERT INTO goals VALUES (5, 1, 1) USING TTL 60");
    int tables = Handles.records(store).catalog().allParts().size();
    for (int i = 2; i < tables; i++) {
      Table table = Handles.records(store).catalog().allParts().get(i).table();
      try (Engine.Transaction transaction = engine.begin()) {
        transaction.remove(table, engine.read(table, Span.ALL, false, 1).cells().get(0).key(), 0);
        transaction.commit();
      }
      assertThat(store.verify().problems()).as(table.schema().toString()).isNotEmpty();
      store.repair(store.verify());
      assertThat(store.verify().problems()).isEmpty();
    }
    clock.add(Duration.ofMinutes(1));
    assertThat(answerOf("SELECT total FROM table", store)).isEqualTo("[[7], [5], [5]]");
  }

  @Test
  void aCloneGoesOnFollowingWritesAndExpiry() {
    session.execute("INSERT INTO goals VALUES (5, 1, 9) USING TTL 60");
    Engine target = EmbeddedEngine.inMemory();
    Cloning.copy(Handles.database(store), target);
    Store clone = Store.on(target, options);
    assertThat(answerOf("SELECT most FROM leagues", clone)).isEqualTo("[[14]]");
    clock.add(Duration.ofMinutes(1));
    Session.on(clone).execute("UPDATE teams SET league = 'b' WHERE team = 2");
    assertThat(answerOf("SELECT most FROM leagues", clone)).isEqualTo("[[5], [7]]");
  }

  @Test
  void aReadThatCannotRemoveWhatHasExpiredStillLeavesItOut() {
    session.execute("INSERT INTO goals VALUES (5, 3, 9) USING TTL 60");
    Row league = store.family("table").row("a");
    assertThat(league.first(1).get(0).name()).isEqualTo(ColumnKey.of(14, 3));
    try (Transaction holdsTheLock = store.begin()) {
      clock.add(Duration.ofMinutes(1));
      assertThat(league.first(1).get(0).name()).isEqualTo(ColumnKey.of(7, 2));
      assertThat(league.get(ColumnKey.of(14, 3))).isEmpty();
      assertThat(store.family("table").rankOf(RowKey.of(3), ColumnKey.of())).hasValue(2);
      holdsTheLock.commit();
    }
    assertThat(league.first(1).get(0).name()).isEqualTo(ColumnKey.of(7, 2));
  }

  @Test
  void whatHadExpiredBeforeTheViewWasMadeCountsForNothing() {
    session.run(
        Source.of(
            "script",
            """
            CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int)); INSERT INTO t VALUES (1, 0), (2, 4) USING TTL 5;
            INSERT INTO t VALUES (3, 4) USING TTL 10
            """));
    clock.add(Duration.ofSeconds(5));
    session.execute("CREATE UNIQUE VIEW once FROM t (KEY (v))");
    session.execute("CREATE VIEW inverse AS SELECT sum(8 / v) AS total FROM t");
    assertThat(answerOf("SELECT * FROM inverse", store)).isEqualTo("[[2]]");
    clock.add(Duration.ofSeconds(5));
    assertThat(answerOf("SELECT * FROM inverse", store)).isEqualTo("[[NULL]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE goals SET points = 0 WHERE goal = 1",
        "DELETE FROM goals WHERE goal = 1",
        "UPDATE teams SET motto = 'up' WHERE team = 1",
        "UPDATE teams SET league = 'b' WHERE team = 2"
      })
  void aWriteTouchesNoMoreCellsInALargeGroupThanInASmallOne(String write) {
    assertThat(cellsTouchedBy(write, 3000)).isEqualTo(cellsTouchedBy(write, 5));
  }

  /** Goal 1 is the maximum of team 1, which has {@code size} goals; team 2 has one. */
  private static long cellsTouchedBy(String write, int size) {
    Watched watched = new Watched();
    watched.store.apply(SCHEMA, Migration.Removal.REFUSE);
    Session session = Session.on(watched.store);
    session.execute("INSERT INTO teams (team, league) VALUES (1, 'a'), (2, 'a')");
    session.execute(
        IntStream.rangeClosed(1, size)
            .mapToObj(goal -> "(" + goal + ", 1, " + (9000 - goal) + ")")
            .collect(joining(", ", "INSERT INTO goals VALUES (0, 2, 1), ", "")));
    // The first delete of a process also sweeps its family.
    session.execute("DELETE FROM goals WHERE goal = -1");
    long before = watched.cellsRead.get() + watched.cellsWritten.get();
    session.execute(write);
    return watched.cellsRead.get() + watched.cellsWritten.get() - before;
  }

  @Test
  void readersSeeTotalsThatAgreeWithTheRecordsWhileOthersWriteAndTimePasses()
      throws InterruptedException, ExecutionException {
    session.execute("CREATE VIEW tally AS SELECT team, count(*) AS n FROM goals GROUP BY team");
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int goal = 10; goal < 1500; goal++) {
                session.execute(
                    "INSERT INTO goals VALUES (?, 1, 1) USING TTL ?", goal, 1 + goal % 4);
                clock.add(Duration.ofMillis(200));
              }
            });
    do {
      Tuple both =
          session
              .query(
                  "SELECT count(*), max(n) FROM goals JOIN tally USING (team) WHERE team = 1 ALLOW"
                      + " FILTERING")
              .next();
      assertThat(both.get(0)).isEqualTo(both.get(1));
    } while (!writer.isDone());
    writer.get();
  }
}
