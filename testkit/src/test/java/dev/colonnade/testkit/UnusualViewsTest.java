package dev.colonnade.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.Rounds;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Views with what SQLite lacks, under random writes. Each must equal its SELECT in a store without
 * it, and must refuse a write just if that SELECT would then fail.
 */
class UnusualViewsTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY docs (KEY (id int), VALUE (n bigint NULL, x double NULL, day date NULL,
        body text NULL, tags set<text> NULL, items list<int> NULL, marks map<text, int> NULL));
      CREATE COLUMN FAMILY events (KEY (device int, day(at)), COLUMN (at timestamp DESC),
        VALUE (n2 int NULL, y float NULL));
      CREATE SUPER COLUMN FAMILY parts (KEY (whole int), SUPERCOLUMN (part int), COLUMN (piece int),
        VALUE (code int NULL));
      CREATE COLUMN FAMILY only (VALUE (c int));
      CREATE COLUMN FAMILY levels (KEY (level double), VALUE (m int NULL));
      CREATE VIEW by_n FROM docs (KEY (), COLUMN (n DESC, id));
      CREATE VIEW counts AS SELECT n AS kind, count(*) AS many FROM docs GROUP BY n;
      CREATE UNIQUE VIEW by_code FROM parts (KEY (code));
      """;

  /** Each name in a write stands for one of its values. */
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "key", List.of("0", "1", "2", "3"),
          "int", List.of("0", "1", "2", "NULL"),
          "real", List.of("0.0", "-0.0", "1", "0.1", "NaN", "NULL"),
          "day", List.of("'2024-01-01'", "'2024-01-02'", "NULL"),
          "time",
              List.of("'2024-01-01T00:00:00Z'", "'2024-01-01T01:00:00Z'", "'2024-01-02T00:00:00Z'"),
          "text", List.of("'a'", "'b'", "NULL"),
          "set", List.of("[]", "['a']", "['a', 'b']", "NULL"),
          "list", List.of("[]", "[1]", "[2, 1, 2]", "[0, 3]", "NULL"),
          "map", List.of("{}", "{'a': 1}", "{'a': 2, 'b': 2}", "NULL"));

  private static final List<String> WRITES =
      List.of(
          "INSERT INTO docs VALUES ($key, $int, $real, $day, $text, $set, $list, $map)",
          "INSERT INTO docs VALUES ($key, $int, $real, $day, $text, $set, $list, $map)",
          "DELETE FROM docs WHERE id = $key",
          "INSERT INTO events VALUES ($key, $time, $int, $real)",
          "INSERT INTO events VALUES ($key, $time, $int, $real), ($key, $time, $int, $real)",
          "DELETE FROM events WHERE device = $key",
          "INSERT INTO parts VALUES ($key, $key, $key, $int)",
          "DELETE FROM parts WHERE whole = $key",
          "INSERT INTO levels VALUES (0.0, $int), (-0.0, $int), ($key, $int)",
          "INSERT INTO only VALUES ($key)");

  @TestFactory
  Stream<DynamicTest> eachEqualsItsSelect() throws IOException {
    return Resources.readLines(UnusualViewsTest.class.getResource("/unusual-views.sql"), UTF_8)
        .stream()
        .filter(line -> line.startsWith("SELECT"))
        .map(select -> dynamicTest(select, () -> check(select)));
  }

  @Test
  void aJoinMatchesValuesThatNoKeyCouldHold() {
    String join = "SELECT a.id, b.id AS other FROM docs a JOIN docs b ON a.body = b.body";
    try (Store store = Store.inMemory(Ddl.schema(SCHEMA + "CREATE VIEW v AS " + join))) {
      Session session = Session.on(store);
      for (int id = 1; id <= 3; id++) {
        session.execute(
            "INSERT INTO docs (id, body) VALUES (?, ?)", id, "long".repeat(70_000) + id % 2);
      }
      assertEquals(
          List.of("id=1 other=1", "id=1 other=3", "id=2 other=2", "id=3 other=1", "id=3 other=3"),
          read("SELECT * FROM v", session));
    }
  }

  @Test
  void aResultWhoseKeyWouldBeTooLongIsRefused() {
    String tagged = "CREATE VIEW v AS SELECT id, tag FROM docs, UNNEST(tags) AS tag";
    try (Store store = Store.inMemory(Ddl.schema(SCHEMA + tagged))) {
      String insert = "INSERT INTO docs (id, tags) VALUES (1, ?)";
      Session.on(store).execute(insert, List.of("x".repeat(60_000)));
      assertThatThrownBy(() -> Session.on(store).execute(insert, List.of("x".repeat(60_001))))
          .hasMessageContaining("the limit is 60,000");
    }
  }

  private static void check(String select) {
    Random random = new Random(select.hashCode());
    try (Store store = Store.inMemory(Ddl.schema(SCHEMA + "CREATE VIEW v AS " + select));
        Store plain = Store.inMemory(Ddl.schema(SCHEMA))) {
      Session viewed = Session.on(store);
      Session oracle = Session.on(plain);
      List<String> expected = read(select + " ALLOW FILTERING", oracle);
      for (int step = Rounds.of(40, 1000); step > 0; step--) {
        String write = fillIn(pick(WRITES, random), random);
        oracle.execute("BEGIN");
        try {
          oracle.execute(write);
          expected = read(select + " ALLOW FILTERING", oracle);
        } catch (InvalidInputException e) {
          oracle.execute("ROLLBACK");
          assertThrows(InvalidInputException.class, () -> viewed.execute(write), write);
          continue;
        }
        oracle.execute("COMMIT");
        assertDoesNotThrow(() -> viewed.execute(write), write);
        assertEquals(expected, read("SELECT * FROM v", viewed), write);
      }
      assertEquals(List.of(), store.verify().problems());
      assertEquals(store.schema(), Ddl.schema(Ddl.print(store.schema())));
    }
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String fillIn(String write, Random random) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(write)
        .replaceAll(name -> pick(VALUES.get(name.group(1)), random));
  }

  /** Returns the results in order, each with its fields by name. Either zero may stand for both. */
  private static List<String> read(String select, Session session) {
    try (Rows rows = session.query(select)) {
      List<String> headings =
          Lists.transform(rows.headings(), each -> each.replaceFirst(".*\\.", ""));
      return rows.toList().stream()
          .map(
              row ->
                  Streams.zip(
                          headings.stream(),
                          row.toList().stream(),
                          (name, value) -> name + "=" + value)
                      .map(field -> field.replace("-0.0", "0.0"))
                      .sorted()
                      .collect(joining(" ")))
          .sorted()
          .toList();
    }
  }
}
