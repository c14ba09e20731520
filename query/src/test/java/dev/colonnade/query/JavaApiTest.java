package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Cursor;
import dev.colonnade.Family;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.SuperColumn;
import dev.colonnade.SuperColumns;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.threeten.extra.MutableClock;

class JavaApiTest {
  enum Mention {
    GOOD
  }

  record Grade(String student, BigDecimal grade) {}

  record Report(
      String subject,
      int year,
      String student,
      double grade,
      Mention remark,
      List<Integer> pastMarks) {}

  private static final ColumnKey MARIE = ColumnKey.of("Marie");

  private final MutableClock clock =
      MutableClock.of(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
  private final Store store =
      Store.inMemory(
          Ddl.schema(
              """
              CREATE KEYSPACE school;
              CREATE COLUMN FAMILY grades (
                KEY (subject text, year bigint), COLUMN (student text COLLATE unicode),
                VALUE (grade decimal, remark string NULL, past_marks array NULL));
              CREATE VIEW ranking FROM grades (KEY (subject, year), COLUMN (grade DESC, student));
              CREATE COLUMN FAMILY catalog (KEY (id unsigned), VALUE (price decimal DEFAULT 0, seen timestamp NULL));
              CREATE COLUMN FAMILY readings (KEY (day(at)), COLUMN (at timestamp));
              """),
          StoreOptions.defaults().withClock(clock));
  private final Row biology = store.family("school.grades").row("Biologie", 2010);
  private final Row ranking = store.family("ranking").row("Biologie", 2010);

  private void grade(Object... studentsAndGrades) {
    Lists.partition(List.of(studentsAndGrades), 2)
        .forEach(pair -> biology.put(ColumnKey.of(pair.get(0)), Tuple.of(pair.get(1))));
  }

  @Test
  void aTupleIsReadByPositionOrNameAndEqualsItsValues() {
    grade("Marie", 20);
    Tuple value = biology.get(MARIE).orElseThrow().value();
    assertThat(value)
        .isEqualTo(Tuple.of(new BigDecimal("20")))
        .hasSameHashCodeAs(Tuple.of(new BigDecimal("20")))
        .isNotEqualTo(Tuple.of(20));
    assertThat(value.getLong("GRADE")).isEqualTo(20);
    assertThat(value.size()).isEqualTo(1);
    assertThat(value.get("remark")).isNull();
    assertThatThrownBy(() -> value.getString("remark")).hasMessageContaining("'remark' is null");
    assertThatThrownBy(() -> value.getString("grade"))
        .hasMessageContaining("field 'grade': 20 does not fit");
    assertThatThrownBy(() -> value.get("grad")).hasMessageContaining("did you mean 'grade'?");
    assertThatThrownBy(() -> value.get(3)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aFieldIsDecodedOnlyWhenItIsAskedFor() {
    Tuple damagedAfterItsFirstField =
        StoredTuples.at(HexFormat.of().parseHex("9207a1ff"), TupleFormat.ANY);
    assertThat(damagedAfterItsFirstField.get(0)).isEqualTo(7L);
    assertThatThrownBy(() -> damagedAfterItsFirstField.get(1))
        .isInstanceOf(DamagedDataException.class);
  }

  @Test
  void javaRecordsGoInAndOut() {
    Report report = new Report("Biologie", 2010, "Zoé", 12.5, Mention.GOOD, List.of(11, 14));
    store.family("grades").put(report);
    biology.put(new Grade("Marie", new BigDecimal("17.50")));
    assertThat(ranking.read(Slice.atLeast(13)).as(Grade.class).toList())
        .containsExactly(new Grade("Marie", new BigDecimal("17.50")));
    assertThat(ranking.last(1).get(0).as(Report.class)).isEqualTo(report);
    assertThatThrownBy(() -> store.family("grades").row("Physique", 2010).put(report))
        .hasMessageContaining("another row");
    assertThatThrownBy(() -> store.family("catalog").scan().as(Grade.class))
        .hasMessageContaining("Grade.student is no field");
  }

  @Test
  void ranksFollowUpdatesAndDeletes() {
    grade("Marie", 15, "Émile", 18, "Zoé", 15, "Yann", 9);
    assertThat(ranking.top(2))
        .map(each -> each.rank() + " " + each.column().name().get(1))
        .containsExactly("1 Émile", "2 Marie", "2 Zoé");
    assertThat(ranking.rank(12)).isEqualTo(4);
    biology.update(MARIE, value -> value.with("grade", 19));
    biology.delete(ColumnKey.of("Émile"));
    Family view = store.family("ranking");
    assertThat(view.rankOf(RowKey.of("Biologie", 2010), MARIE)).hasValue(1);
    assertThat(view.rankOf(RowKey.of("Biologie", 2010), ColumnKey.of("Yann"))).hasValue(3);
    assertThat(view.rankOf(RowKey.of("Biologie", 2010), ColumnKey.of("Émile"))).isEmpty();
    assertThat(biology.putIfAbsent(MARIE, Tuple.of(0))).isFalse();
    assertThatThrownBy(() -> ranking.delete()).hasMessageContaining("read-only");
  }

  @Test
  void aBatchSeesItsOwnWritesAndIsAllOrNothing() {
    Batch batch = store.batch();
    batch.on(biology).put(ColumnKey.of("Yann"), Tuple.of(1));
    batch.on(biology).delete();
    batch.on(biology).put(MARIE, Tuple.of(10));
    batch.on(biology).update(MARIE, value -> Tuple.of(value.getLong("grade") + 1));
    assertThat(ranking.first(5)).isEmpty();
    batch.commit();
    Batch refused = store.batch();
    refused.on(biology).delete();
    refused.on(biology).put(MARIE, Tuple.of("x"));
    assertThatThrownBy(refused::commit)
        .hasMessageStartingWith("write 2 of the batch: field 'grade'");
    assertThat(ranking.first(5))
        .map(Column::name)
        .containsExactly(ColumnKey.of(new BigDecimal("11"), "Marie"));
  }

  @Test
  void aBatchTakesJavaRecordsAsTheyAreWhenItIsGivenThem() {
    List<Integer> marks = new ArrayList<>(List.of(11));
    Report report = new Report("Biologie", 2010, "Zoé", 12.5, Mention.GOOD, marks);
    Batch batch = store.batch();
    batch.put(store.family("grades"), report);
    marks.add(14);
    batch.on(biology).put(new Report("Biologie", 2010, "Yann", 9, Mention.GOOD, marks));
    marks.clear();
    Family foreign = Store.inMemory(store.schema()).family("grades");
    assertThatThrownBy(() -> batch.put(foreign, report)).hasMessageContaining("another store");
    batch.commit();
    assertThat(ranking.read(Slice.all()).as(Report.class).toList())
        .map(Report::pastMarks)
        .containsExactly(List.of(11), List.of(11, 14));
  }

  @Test
  void aSuperColumnIsFoundByItsWholeName() {
    Session session = Session.on(store);
    session.execute(
        "CREATE SUPER COLUMN FAMILY book (SUPERCOLUMN (a int, b int), COLUMN (c text))");
    Result written =
        session.execute("INSERT INTO book VALUES (1, 2, 'y'), (1, 2, 'x'), (1, 3, 'z')");
    assertThat(((Result.Done) written).records()).isEqualTo(3);
    SuperColumns book = store.family("book").row().superColumns();
    SuperColumn found = book.get(1, 2).orElseThrow();
    assertThat(found.name()).isEqualTo(ColumnKey.of(1, 2));
    assertThat(found.columns().keySet()).containsExactly(ColumnKey.of("x"), ColumnKey.of("y"));
    assertThat(book.get(1, 4)).isEmpty();
    assertThatThrownBy(() -> book.get(1)).hasMessageContaining("has 2 components");
  }

  @Test
  void nowIsTheTimeOfTheStoresClock() {
    clock.setInstant(Instant.parse("2010-12-31T08:00:00Z"));
    Session.on(store).execute("INSERT INTO catalog VALUES (1, 1, now())");
    assertThat(store.family("catalog").row(1).get().orElseThrow().value().get("seen"))
        .isEqualTo(Instant.parse("2010-12-31T08:00:00Z"));
  }

  @Test
  void aMadeUpNameIsFreeAndSplitsNoCharacter() {
    String stem = "a" + "😀".repeat(200);
    Name first = Name.abridged(stem);
    assertThat(first).hasToString(stem.substring(0, 255));
    assertThat(Name.firstFree(stem, name -> !name.equals(first)))
        .hasToString(stem.substring(0, 253) + "_2");
  }

  @Test
  void aWriteInsideAnUpdateIsRefused() {
    grade("Marie", 1);
    UnaryOperator<Tuple> meddling =
        value -> {
          biology.delete();
          return value;
        };
    assertThatThrownBy(() -> biology.update(MARIE, meddling))
        .hasMessageContaining("inside another");
    assertThat(biology.first(1)).hasSize(1);
  }

  @Test
  void aSpaceHasOneTupleAKeyAndSeveralRowsAreReadAtOnce() {
    Family catalog = store.family("catalog");
    Instant seen = Instant.parse("2024-01-01T00:00:00.5Z");
    catalog.row(2).withTtl(Duration.ofMillis(1500)).put(Tuple.of(new BigDecimal("9.90"), seen));
    catalog.row(1).put(Tuple.empty());
    assertThat(catalog.row(2).get().orElseThrow().expiresAt())
        .hasValue(clock.instant().plusSeconds(2));
    Map<RowKey, List<Column>> rows =
        catalog.read(List.of(RowKey.of(2), RowKey.of(3), RowKey.of(1)), Slice.all());
    assertThat(rows.values())
        .map(columns -> Lists.transform(columns, Column::value))
        .containsExactly(
            List.of(Tuple.of(new BigDecimal("9.90"), seen)),
            List.of(),
            List.of(Tuple.of(BigDecimal.ZERO)));
    clock.add(Duration.ofSeconds(2));
    assertThat(catalog.asMap().keySet()).containsExactly(RowKey.of(1));
    assertThatThrownBy(() -> catalog.row(1, 2)).hasMessageContaining("has 1 component, not 2");
    assertThatThrownBy(() -> catalog.row(1).put(Tuple.of(1, "2024-01-01")))
        .hasMessageContaining("expected a Java Instant, not a String");
    assertThatThrownBy(() -> catalog.row(-1)).hasMessageContaining("field 'id'");
  }

  @Test
  void aCachedHeadFollowsTheClockBothWays() {
    biology.withTtl(Duration.ofSeconds(10)).put(MARIE, Tuple.of(1));
    for (int seconds : List.of(0, 10, -10, 10)) {
      clock.add(Duration.ofSeconds(seconds));
      assertThat(biology.first(1))
          .isEqualTo(biology.read(Slice.all()).toList())
          .hasSize(seconds > 0 ? 0 : 1);
    }
  }

  @Test
  void theMapIsLiveAndACursorIsNot() {
    NavigableMap<RowKey, NavigableMap<ColumnKey, Column>> map = store.family("grades").asMap();
    assertThat(map).isEmpty();
    IntStream.range(0, 300).forEach(i -> grade("pupil " + i, 1));
    try (Cursor<Column> cursor = biology.read(Slice.all())) {
      assertThat(cursor.hasNext()).isTrue();
      assertThat(map.ceilingEntry(RowKey.of("Biologie")).getValue()).hasSize(300);
      biology.delete();
      assertThat(map).isEmpty();
      assertThat(cursor.count()).isEqualTo(300);
    }
  }

  @Test
  void aBucketIsFilledInAndCanBeNamedByATimeInIt() {
    Family readings = store.family("readings");
    Instant noon = Instant.parse("2024-01-01T12:00:00Z");
    Stream.of(0, 1, 24)
        .forEach(hours -> readings.row().put(ColumnKey.of(noon.plusSeconds(3600L * hours))));
    assertThat(readings.row().read(Slice.above(noon.plusNanos(1))).count()).isEqualTo(2);
    assertThat(readings.row(noon).asMap()).hasSize(2);
    assertThat(readings.asMap().lastKey())
        .isEqualTo(RowKey.of(Instant.parse("2024-01-02T00:00:00Z")));
    assertThatThrownBy(() -> readings.row(noon).put(ColumnKey.of(Instant.EPOCH)))
        .hasMessageContaining("not in this row's time bucket");
  }

  @Test
  void aParameterIsAlwaysAValue() {
    Session session = Session.on(store);
    String name = "x'); DROP VIEW ranking; --";
    session.execute("CREATE QUERY priced AS SELECT price FROM catalog WHERE id = ?");
    assertThat(session.query("EXECUTE priced (?)", 1).toList()).isEmpty();
    session.execute("INSERT INTO grades VALUES ('Biologie', ?, ?, ?)", 2010, name, 17.5);
    assertThat(
            session
                .query(
                    "SELECT student FROM ranking WHERE subject = ? AND year = 2010 LIMIT ?",
                    "Biologie",
                    1)
                .toList()
                .get(0)
                .getString("student"))
        .isEqualTo(name);
    assertThatThrownBy(() -> session.query("SELECT * FROM grades WHERE subject = ?"))
        .hasMessageContaining("has 1 parameter, but was given 0");
    assertThatThrownBy(() -> session.query("DROP VIEW ranking"))
        .hasMessageContaining("not a query");
  }

  @Test
  void limitsAreExact() {
    Row row = store.family("grades").row("k".repeat(Layout.MAX_KEY_BYTES - 8), 1);
    row.put(MARIE, Tuple.of(1, "v".repeat(Tuple.MAX_BYTES - 10)));
    assertThatThrownBy(() -> row.put(MARIE, Tuple.of(1, "v".repeat(Tuple.MAX_BYTES - 9))))
        .hasMessageContaining("the limit is 8 MiB");
    assertThatThrownBy(
            () ->
                store
                    .family("grades")
                    .row("k".repeat(Layout.MAX_KEY_BYTES - 7), 1)
                    .put(MARIE, Tuple.of(1)))
        .hasMessageContaining("the limit is 60,000");
    Object deepest =
        Stream.iterate((Object) List.of(), List::of)
            .skip(Values.MAX_DEPTH - 1)
            .findFirst()
            .orElseThrow();
    row.put(MARIE, Tuple.of(1, null, deepest));
    assertThat(row.get(MARIE).orElseThrow().value().get(2)).isEqualTo(deepest);
    assertThatThrownBy(() -> Tuple.of(List.of(deepest)))
        .hasMessageContaining("nested more than 64 deep");
  }
}
