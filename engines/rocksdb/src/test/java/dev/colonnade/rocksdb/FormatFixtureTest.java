package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that an earlier version wrote must open whole. Never write a released fixture anew. */
class FormatFixtureTest {
  @ParameterizedTest
  @ValueSource(strings = "format-1")
  void opensWithEveryRecordAndTakesWrites(String format, @TempDir Path directory)
      throws IOException {
    Path fixture = Path.of("src/test/resources", format);
    try (ZipInputStream zip =
        new ZipInputStream(Files.newInputStream(fixture.resolve("store.zip")))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, directory.resolve(entry.getName()));
      }
    }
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
      assertEquals(List.of(Tuple.of(1, "cellar", 25)), session.query("EXECUTE top (1)").toList());
      assertEquals(List.of(), store.verify().problems());
    }
  }
}
