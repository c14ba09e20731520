package dev.colonnade.testkit.internal.format;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.OpenOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Checks a store that version 0.2.0 wrote. Its directory has written.ddl, which that version was
 * given, and content.txt, which it read back.
 */
public final class Format2Fixture {
  /** Changes what each view has kept in its hidden tables. */
  private static final String WRITES =
      """
      INSERT INTO tests VALUES ('oral', 'maths', 2);
      DELETE FROM results WHERE student = 'Ann' AND test = 'quiz';
      UPDATE users SET nickname = 'anne' WHERE id = 1;
      INSERT INTO users VALUES (4, 'ann', NULL);
      UPDATE scores SET score = 50 WHERE game = 1 AND player = 4;
      DELETE FROM scores WHERE game = 1 AND player > 5 AND player < 200;
      UPDATE readings SET celsius = 25 WHERE sensor = 'attic' AND at = '2024-01-02';
      INSERT INTO élèves VALUES ('sixieme', 'Éric', 11);
      """;

  /** By then the guest has expired. */
  private static final String LATER =
      """
      INSERT INTO users VALUES (5, 'guest', 'GUEST@example.org');
      DROP VIEW login;
      CREATE VIEW coldest FROM readings (KEY (sensor), COLUMN (celsius, at));
      """;

  /** What an older program knew, which the store's history keeps from coming back. */
  private static final String OLDER =
      """
      CREATE KEYSPACE école;
      CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score int, note text NULL));
      CREATE VIEW board FROM scores (KEY (game), COLUMN (score, player), VALUE ());
      """;

  private Format2Fixture() {}

  /** Reads every record, and then compares further writes with those to a new store in memory. */
  public static void check(Path fixture, Function<StoreOptions, Store> open) throws IOException {
    TestClock clock = new TestClock(Instant.parse("2030-01-01T00:00:00Z"));
    StoreOptions then = StoreOptions.defaults().withClock(clock);
    try (Store store = open.apply(then);
        Store model = Store.inMemory(Schema.empty(), then)) {
      Session.on(model).run(Source.read(fixture.resolve("written.ddl")));
      assertEquals(textOf(model), textOf(store));
      assertEquals(List.of(), store.verify().problems());
      assertEquals(
          Files.readString(fixture.resolve("content.txt")), records(store, ", writetime(), ttl()"));
      assertEquals(answers(model), answers(store));

      Migrator.open(Handles.database(store), Ddl.schema(OLDER));
      assertEquals(textOf(model), textOf(store));
      assertThrows(InvalidInputException.class, () -> store.family("board"));
      Migrator.open(Handles.database(store), store.schema());
      assertThrows(
          InvalidInputException.class,
          () -> Session.on(store).execute("INSERT INTO users VALUES (9, 'x', 'ANN@example.org')"));

      Session.on(store)
          .run(
              Source.of(
                  "again",
                  "USE école; CREATE UNIQUE VIEW mailboxes (KEY (address)) AS SELECT id,"
                      + " lower(email) AS address FROM users"));
      compareAfter(WRITES, store, model);
      assertEquals(answers(model), answers(store));
      clock.advance(Duration.ofHours(1));
      compareAfter(LATER, store, model);

      // The view lacks the result with a null until it is made as it would be today.
      String nulls = "SELECT id FROM école.mailboxes WHERE address IS NULL ALLOW FILTERING";
      assertEquals(List.of(), Session.on(store).query(nulls).toList());
      store.apply(model.schema(), Migration.Removal.KEEP);
      assertEquals(model.schema(), store.schema());
      assertEquals(2, Session.on(store).query(nulls).toList().size());
      compareAfter("DELETE FROM tests WHERE test = 'oral'", store, model);
    }
  }

  private static List<String> textOf(Store store) {
    return store.schema().definitions().stream()
        .map(each -> Printer.print(each, Schema.MAIN))
        .toList();
  }

  private static void compareAfter(String script, Store store, Store model) {
    Session.on(model).run(Source.of("script", "USE école;" + script));
    Session.on(store).run(Source.of("script", "USE école;" + script));
    assertEquals(records(model, ", ttl()"), records(store, ", ttl()"));
    assertEquals(List.of(), store.verify().problems());
  }

  private static String records(Store store, String alsoOfFamilies) {
    StringBuilder text = new StringBuilder();
    for (FamilySchema table : store.schema().tables()) {
      boolean isFamily = store.schema().find(table.name()).orElseThrow() instanceof FamilySchema;
      text.append(table.name()).append('\n');
      Session.on(store)
          .query(
              "SELECT *"
                  + (isFamily ? alsoOfFamilies : "")
                  + " FROM "
                  + table.name()
                  + table.identityNames().stream()
                      .map(each -> " AND " + Printer.print(each) + " IS NOT NULL")
                      .collect(joining("", " WHERE true", ""))
                  + OpenOrder.orderBy(table)
                  + " ALLOW FILTERING")
          .forEachRemaining(record -> text.append(record).append('\n'));
    }
    return text.toString();
  }

  /** On disk, these read the counts. */
  private static List<?> answers(Store store) {
    return Stream.of("top (9)", "page (0)", "page (4)", "page (300)")
        .map(query -> Session.on(store).query("EXECUTE " + query).toList())
        .toList();
  }
}
