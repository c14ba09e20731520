package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.health.FamilyStats;
import dev.colonnade.health.Verification;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.threeten.extra.MutableClock;

class MaintenanceTest {
  private static final String FAMILY =
      "CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n unsigned), VALUE (%s))%s;";
  private static final String VIEW = "CREATE VIEW by_v FROM t (COLUMN (v %s, k, n));";
  private static final Schema FIRST =
      Ddl.schema(FAMILY.formatted("v int, ...", "") + VIEW.formatted(""));

  private final MutableClock clock =
      MutableClock.of(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
  private final Engine engine = EmbeddedEngine.inMemory();
  private final Store store = Store.on(engine, StoreOptions.defaults().withClock(clock));
  private final Session session = Session.on(store);

  @BeforeEach
  void fill() {
    store.apply(FIRST, Migration.Removal.REFUSE);
    session.execute("INSERT INTO t VALUES (1, 1, 10), (1, 2, 30, 'extra'), (2, 1, 20)");
  }

  private List<Object> valuesOf(String select) {
    return session.query(select).toList().stream().map(row -> row.get(0)).toList();
  }

  @Test
  void applyWidensAppendsAndRebuilds() {
    Schema wanted =
        Ddl.schema(
            FAMILY
                    .formatted("v bigint DEFAULT 1, note text NULL", " WITH ttl = 9")
                    .replace("unsigned", "integer")
                + VIEW.formatted("DESC"));
    List<String> planned = store.plan(wanted, Migration.Removal.REFUSE).steps();
    assertThat(store.schema()).isEqualTo(FIRST);
    assertThat(store.apply(wanted, Migration.Removal.REFUSE).steps())
        .isEqualTo(planned)
        .containsExactly(
            "main.t: change type of n from unsigned to integer",
            "main.t: change type of v from Int32Type to LongType",
            "main.t: change default of v from NULL to 1",
            "main.t: add field note UTF8Type",
            "main.t: change unnamed fields from admitted to refused",
            "main.t: change ttl from 0 to 9",
            "main.t: rewrite its records, since field 'note' needs a value from each record",
            "rebuild view main.by_v");
    assertThat(valuesOf("SELECT note FROM by_v")).containsExactly("extra", null, null);
    assertThat(store.apply(wanted, Migration.Removal.REFUSE).steps()).isEmpty();
    assertThat(store.verify().problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "v int | v boolean | field 'v': 10 is not a valid",
        "v int | v int, w int | (k = 1, n = 1): field 'w' needs a value",
        "v int | v int, w int NULL | 1 record would not fit: (k = 1, n = 2)",
        ", ... | , | would not fit"
      })
  void ifOneChangeIsRefusedNoneIsMade(String before, String after, String reason) {
    Schema wanted =
        Ddl.schema(
            "CREATE COLUMN FAMILY added (KEY (a int));"
                + FAMILY.formatted("v int, ...", "").replace(before, after)
                + VIEW.formatted(""));
    assertThatThrownBy(() -> store.apply(wanted, Migration.Removal.DROP))
        .hasMessageContaining(reason);
    assertThat(store.schema()).isEqualTo(FIRST);
  }

  @Test
  void integersBecomeDoublesOnlyIfNoneWouldBeRounded() {
    store.apply(Ddl.schema(FAMILY.formatted("v integer, ...", "")), Migration.Removal.DROP);
    Schema doubles = Ddl.schema(FAMILY.formatted("v double, ...", ""));
    session.execute("INSERT INTO t VALUES (9, 9, 9007199254740993)");
    assertThatThrownBy(() -> store.apply(doubles, Migration.Removal.DROP))
        .hasMessageContaining("9007199254740993 would become");
    session.execute("DELETE FROM t WHERE k = 9");
    store.apply(doubles, Migration.Removal.DROP);
    assertThat(valuesOf("SELECT v FROM t")).containsExactly(10.0, 30.0, 20.0);
  }

  @Test
  void aPageTokenOrARowOfTheOldKeyIsRefused() {
    Row row = store.family("t").row(1);
    String token = row.read(Slice.all()).page(1, null).nextToken().orElseThrow();
    session.execute("ALTER COLUMN FAMILY t ALTER n unsigned DESC");
    assertThatThrownBy(() -> row.read(Slice.all()).page(1, token)).hasMessageContaining("token");
    session.execute(
        "ALTER COLUMN FAMILY t AS (KEY (v int), COLUMN (k int, n unsigned), VALUE (...))");
    assertThatThrownBy(() -> row.first(1)).hasMessageContaining("get the row again");
  }

  @Test
  void removalMustBeAskedFor() {
    Schema without = Ddl.schema(FAMILY.formatted("v int, ...", ""));
    assertThatThrownBy(() -> store.apply(without, Migration.Removal.REFUSE))
        .hasMessageContaining("--allow-drop");
    assertThat(store.apply(without, Migration.Removal.KEEP).steps()).isEmpty();
    assertThat(store.apply(without, Migration.Removal.DROP).steps())
        .containsExactly("drop view main.by_v");
    assertThat(valuesOf("SELECT v FROM t")).hasSize(3);
  }

  @Test
  void verifyFindsWhatIsWrongWithAViewAndRepairRebuildsIt() {
    Table view = new Table(2, FIRST.schemaOf(QualifiedName.of("main", "by_v")), true);
    List<Cell> entries = engine.read(view, Span.ALL, false, 10).cells();
    try (Engine.Transaction transaction = engine.begin()) {
      transaction.remove(view, entries.get(0).key(), 0);
      transaction.put(
          view, new Cell(entries.get(1).key(), 1, Cell.NEVER, entries.get(1).payload()));
      transaction.put(
          view,
          new Cell(
              Layout.detached(view.schema()).keyOf(List.of(99L, 1L, 1L)),
              1,
              Cell.NEVER,
              Tuple.empty().toBytes()));
      transaction.commit();
    }
    Verification found = store.verify();
    assertThat(found.problems())
        .containsExactly(
            "main.by_v: the entry for (k = 1, n = 1) is missing",
            "main.by_v: the entry for (k = 2, n = 1) is out of date",
            "main.by_v: the entry (v = 99, k = 1, n = 1) belongs to no record");
    store.repair(found);
    assertThat(store.verify().isClean()).isTrue();
    assertThat(valuesOf("SELECT v FROM by_v")).containsExactly(10L, 20L, 30L);
  }

  @Test
  void verifyFindsATupleThatDoesNotFitAndLeavesItsViewAlone() {
    Table family = new Table(1, FIRST.schemaOf(QualifiedName.of("main", "t")), true);
    try (Engine.Transaction transaction = engine.begin()) {
      transaction.put(
          family,
          new Cell(
              Layout.detached(family.schema()).keyOf(List.of(1L, 1L)),
              1,
              Cell.NEVER,
              Tuple.of("ten").toBytes()));
      transaction.commit();
    }
    assertThat(store.verify().problems())
        .singleElement()
        .asString()
        .contains("record (k = 1, n = 1): field 'v'");
    assertThat(store.verify().brokenViews()).isEmpty();
  }

  @Test
  void statsCountWhatIsLiveAndCompactionGivesBackTheRest() {
    long before = store.stats().get(0).size().memtableBytes();
    session.execute("INSERT INTO t VALUES (3, 1, 1), (3, 2, 1), (3, 3, 1) USING TTL 5");
    session.execute("DELETE FROM t WHERE k = 4");
    assertThat(store.stats().get(0).largestRows())
        .map(row -> row.key() + "=" + row.columns())
        .containsExactly("[3]=3", "[1]=2", "[2]=1");
    clock.add(Tombstone.GRACE.plusSeconds(6));
    FamilyStats stats = store.stats().get(0);
    assertThat(List.of(stats.rows(), stats.columns())).containsExactly(2L, 3L);
    assertThat(stats.size().memtableBytes()).isGreaterThan(before);
    store.compact();
    assertThat(store.stats().get(0).size().memtableBytes()).isEqualTo(before);
  }
}
