package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.ibm.icu.util.VersionInfo;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.format.Format2Fixture;
import dev.colonnade.values.Tuple;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store that an earlier version wrote must open whole. Never write a released fixture anew. */
class FormatFixtureTest {
  @Test
  void format1OpensWithEveryRecordAndTakesWrites(@TempDir Path directory) throws IOException {
    check(unpack("format-1", directory), directory);
  }

  @Test
  void format2OpensWithEveryRecordAndTakesWrites(@TempDir Path directory) throws IOException {
    Format2Fixture.check(
        unpack("format-2", directory), options -> Store.open(directory.toString(), options));
  }

  @Test
  void format2KeepsItsTombstones(@TempDir Path directory) throws IOException {
    unpack("format-2", directory);
    try (Store store = Store.open(directory)) {
      Session session = Session.on(store);
      session.execute("INSERT INTO book VALUES ('Zoé', 'work', 'zip', 'late') USING TIMESTAMP 8");
      assertEquals(List.of(Tuple.of("Lyon")), session.query("SELECT text FROM book").toList());
    }
  }

  @Test
  void onlyTheViewsOfFormat2ThatHoldOtherAnswersAreRebuilt(@TempDir Path directory)
      throws IOException {
    unpack("format-2-numbers", directory);
    Catalog before;
    try (Engine engine = new EmbeddedEngine(Storages.open(directory))) {
      before = CatalogFormat.decode(engine.catalog());
    }
    try (Store store = Store.open(directory)) {
      Session session = Session.on(store);
      assertEquals(
          List.of(Tuple.of(1)),
          session.query("SELECT id FROM seconds WHERE second = 1700000000").toList());
      assertEquals(
          List.of(Tuple.of(1), Tuple.of(2)), session.query("SELECT id FROM by_x").toList());
      assertEquals(List.of(Tuple.of(1)), session.query("SELECT sets FROM kinds").toList());
      assertEquals(List.of(), store.verify().problems());
      assertEquals(
          List.of("by_x", "kinds", "seconds"),
          Handles.records(store).catalog().layouts().stream()
              .filter(layout -> before.predates(layout.table()))
              .map(layout -> layout.schema().name().name().toString())
              .sorted()
              .toList());
    }
  }

  /** The first opening sorts the collated family again, and the second sorts it back. */
  @Test
  void opensWholeUnderAnotherMajorVersionOfIcu(@TempDir Path directory)
      throws IOException, InterruptedException {
    Path fixture = unpack("format-1", directory);
    String otherIcu = System.getProperty("colonnade.otherIcu");
    List<String> command =
        new ArrayList<>(ChildJvm.command(List.of(), FormatFixtureTest.class, fixture, directory));
    int classPath = command.indexOf("-cp") + 1;
    command.set(classPath, otherIcu + File.pathSeparator + command.get(classPath));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertEquals("ICU 74", new String(child.getInputStream().readAllBytes(), UTF_8).strip());
    assertEquals(0, child.waitFor());

    try (Store store = Store.open(directory)) {
      assertEquals(List.of(), store.verify().problems());
      assertEquals(
          List.of(Tuple.of("Émilie", "Zora"), Tuple.of("zoé", "adam")),
          Session.on(store)
              .query("SELECT name, friend FROM pupils WHERE class = 1 AND name > 'b'")
              .toList());
      assertEquals(
          List.of(Tuple.of("zoé")),
          Session.on(store).query("SELECT name FROM by_friend WHERE friend = 'adam'").toList());

      Session.on(store).execute("DROP VIEW by_friend");
      assertThatThrownBy(
              () ->
                  Session.on(store)
                      .execute("INSERT INTO pupils VALUES (1, 'Bo', '') USING TIMESTAMP 3"))
          .hasMessageContaining("could bring back");
    }
  }

  /** Checks a fixture, and leaves more collated records for the other version to find. */
  public static void main(String[] args) throws IOException {
    check(Path.of(args[0]), Path.of(args[1]));
    try (Store store = Store.open(Path.of(args[1]))) {
      Session.on(store)
          .run(
              Source.of(
                  "more",
                  """
                  CREATE COLUMN FAMILY pupils (KEY (class int), COLUMN (name text COLLATE unicode_ci), VALUE (friend text COLLATE 'sv'));
                  CREATE VIEW by_friend FROM pupils (KEY (friend), COLUMN (class, name));
                  INSERT INTO pupils VALUES (1, 'zoé', 'adam'), (1, 'Bo', ''), (1, 'Émilie', 'Zora'), (1, 'Adam', 'öl');
                  DELETE FROM pupils WHERE class = 1 AND name = 'BO';
                  """));
    }
    System.out.println("ICU " + VersionInfo.ICU_VERSION.getMajor());
  }

  @CanIgnoreReturnValue
  private static Path unpack(String format, Path directory) throws IOException {
    Path fixture = Path.of("src/test/resources", format);
    try (ZipInputStream zip =
        new ZipInputStream(Files.newInputStream(fixture.resolve("store.zip")))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, directory.resolve(entry.getName()));
      }
    }
    return fixture;
  }

  private static void check(Path fixture, Path directory) throws IOException {
    StoreOptions then =
        StoreOptions.defaults().withClock(new TestClock(Instant.parse("2030-01-01T00:00:00Z")));
    try (Store store = Store.open(directory.toString(), then)) {
      Session session = Session.on(store);
      assertEquals(Ddl.read(fixture.resolve("written.ddl")), store.schema());
      session.execute(
          "INSERT INTO book VALUES ('Zoé', 'work', 'zip',"
              + " 'hidden by the delete') USING TIMESTAMP 8");
      StringBuilder content = new StringBuilder();
      for (String family : List.of("every_order", "every_type", "book", "readings", "warmest")) {
        session
            .query("SELECT *, writetime(), ttl() FROM " + family)
            .forEachRemaining(record -> content.append(family + " " + record + "\n"));
      }
      assertEquals(Files.readString(fixture.resolve("content.txt")), content.toString());
      session.execute(
          "UPDATE readings SET celsius = 25 WHERE sensor = 'cellar' AND at = '2024-01-01'");
      List<Tuple> ranking = session.query("EXECUTE top (100)").toList();
      assertNotNull(
          Handles.records(store)
              .catalog()
              .layout(store.schema().resolve("warmest").name())
              .counts());
      assertEquals(Tuple.of(1, "cellar", 25), ranking.get(0));
      assertEquals(
          Tuple.of(null, "attic", null),
          Iterables.getLast(ranking),
          "a record that format 1 kept in no view");
      assertEquals(List.of(), store.verify().problems());
    }
  }
}
