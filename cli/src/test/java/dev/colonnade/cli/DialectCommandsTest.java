package dev.colonnade.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DialectCommandsTest {
  private static final String PENS =
      "CREATE TABLE zoo.pens (pen int, beast text, PRIMARY KEY (pen, beast));\n";
  private static final String INSERT = "INSERT INTO pens VALUES (1, 'okapi')";

  @TempDir Path directory;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  @Test
  void convertsToASchemaThatRunsAndListsWhatWasLost() throws IOException {
    Path file = write("zoo.cql", PENS + "-- 🦒\nALTER TABLE zoo.pens ADD meals counter;");
    Outcome converted = Outcome.of("convert", file, "--to", "ddl");
    assertThat(converted.err())
        .contains(file + ":3: note: 'meals' is counter, carried as LongType");
    assertEquals(
        "pen,beast,meals\n1,okapi,\n",
        Outcome.withInput(
                converted.succeeded(),
                "run",
                "--format",
                "csv",
                "-",
                "-e",
                INSERT,
                "-e",
                "SELECT * FROM pens")
            .succeeded());
  }

  @Test
  void convertsToCql() {
    Outcome converted =
        Outcome.withInput(
            "CREATE COLUMN FAMILY f (KEY (k int), VALUE (v any))", "convert", "-", "--to", "cql");
    assertThat(converted.succeeded()).contains("CREATE TABLE IF NOT EXISTS main.f (");
    assertThat(converted.err()).startsWith("note: main.f: 'v' is any");
  }

  @Test
  void fromIsForFilesAndTheStandardInputButNotForText() {
    assertEquals(
        "beast\nokapi\n",
        Outcome.withInput(
                PENS + "SELECT * FROM zoo.pens WHERE pen = ?",
                "run",
                "--from",
                "cql",
                "--format",
                "csv",
                "-",
                "-e",
                INSERT,
                "-e",
                "SELECT beast FROM pens")
            .succeeded());
  }

  @Test
  void aDropInAnotherDialectLeavesAStoreItsData() throws IOException {
    Path store = directory.resolve("zoo.db");
    Path file =
        write("zoo.cql", "DROP KEYSPACE IF EXISTS zoo;" + PENS + "DROP TABLE zoo.pens;" + PENS);
    Outcome.of("run", "--db", store, file, "-e", INSERT).succeeded();
    Outcome.of("run", "--db", store, file).succeeded();
    Outcome.of("apply", "--db", store, file, write("2.cql", "DROP TABLE zoo.pens"))
        .failedWith("nothing was changed");
    Outcome.of("apply", "--db", store, file, write("3.cql", "ALTER TABLE zoo.pens ADD age int"))
        .succeeded();
    assertEquals(
        "pen,beast,age\n1,okapi,\n",
        Outcome.of("run", "--db", store, "--format", "csv", "-e", "SELECT * FROM pens")
            .succeeded());
  }

  @Test
  void aFileInTheWrongDialectPointsToFrom() throws IOException {
    Outcome.of("convert", write("zoo.txt", PENS), "--to", "ddl")
        .failedWith("zoo.txt:1:8", "--from cql");
  }
}
