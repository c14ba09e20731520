package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ddl.Ddl;
import dev.colonnade.internal.json.Json;
import dev.colonnade.testkit.internal.ChangingFamily;
import dev.colonnade.testkit.internal.Rounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CqlCommandsTest {
  private static final String PENS =
      "CREATE TABLE pens (pen int, beast text, PRIMARY KEY (pen, beast));\n";

  @TempDir Path directory;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), text);
  }

  @Test
  void migrationsAreReadInTheOrderOfTheirNumbers() throws IOException {
    Path create = write("db/V2__pens.cql", PENS);
    Path alter = write("db/V10__kilos.cql", "ALTER TABLE pens ADD kilos int;");
    write("db/U10__kilos.cql", "ALTER TABLE pens DROP kilos;");
    write("db/README.md", "# Migrations");
    Path queries = write("queries.cql", "SELECT kilos FROM pens WHERE pen = ?;");

    assertThat(Outcome.of("check", queries, create.getParent(), "--strict").succeeded())
        .contains("3 statements of CQL: 0 errors");
    assertThat(Outcome.of("convert", alter, create, "--to", "cql").succeeded())
        .contains("kilos int");
  }

  @Test
  void aFolderEqualsTheSchemaThatItsToolWouldLeave() throws IOException {
    String zoo =
        "CREATE KEYSPACE zoo WITH replication = {'class': 'SimpleStrategy', 'replication_factor':"
            + " 1};";
    write("db/bootstrap.cql", zoo);
    Path pens = write("db/2024-01-05-pens.cql", "-- up:\n" + PENS + "-- down:\nDROP TABLE pens;");
    Path wanted = write("wanted.cql", zoo + PENS.replace("pens", "zoo.pens"));

    assertEquals("", Outcome.of("diff", pens.getParent(), wanted, "--exit-code").succeeded());
  }

  @Test
  void aStatementThatIsNotJudgedFailsOnlyAStrictCheck() throws IOException {
    Path file = write("a.cql", PENS + "GRANT SELECT ON pens TO keeper;");

    assertThat(Outcome.of("check", file).succeeded())
        .contains("a.cql:2:1: note[not-judged]", "0 warnings, 1 statement not judged");
    assertEquals(1, Outcome.of("check", file, "--strict").status());
  }

  @Test
  void sarifHasEachFindingAtItsPlaceAndAsPlainText() throws IOException {
    Outcome outcome =
        Outcome.of(
            "check",
            write("my schema.cql", PENS + "SELECT \"[a](b){0}[c]\" FROM pens;"),
            "--format",
            "sarif");

    assertEquals(1, outcome.status());
    Map<?, ?> run =
        (Map<?, ?>) ((List<?>) ((Map<?, ?>) Json.parse(outcome.out())).get("runs")).get(0);
    assertThat((List<?>) run.get("results"))
        .singleElement()
        .asString()
        .contains(
            "ruleId=invalid-cql",
            "level=error",
            "no column '\\[a\\](b){{0}}[c]'",
            "/my%20schema.cql",
            "startLine=2, startColumn=8, endLine=2, endColumn=22");
  }

  @Test
  void diffPrintsTheStatementsAndAsksBeforeItDrops() throws IOException {
    Path older = write("old.cql", PENS + "ALTER TABLE pens ADD age int;");
    Path newer =
        write(
            "new.cql",
            PENS
                + "ALTER TABLE pens ADD kilos int; CREATE INDEX ON pens (kilos); ALTER TABLE pens"
                + " WITH gc_grace_seconds = 864000 AND comment = 'a';");

    Outcome.of("diff", older, newer).failedWith("needs --allow-drop: ALTER TABLE pens DROP age");
    String steps = Outcome.of("diff", older, newer, "--allow-drop").succeeded();
    assertEquals(
        """
        ALTER TABLE pens ADD kilos int;
        ALTER TABLE pens DROP age;
        ALTER TABLE pens WITH comment = 'a';
        CREATE INDEX ON pens (kilos);
        """,
        steps);
    assertEquals(1, Outcome.of("diff", older, newer, "--allow-drop", "--exit-code").status());
    assertEquals(
        "",
        Outcome.of("diff", write("both.cql", Files.readString(older) + steps), newer, "--exit-code")
            .succeeded());
  }

  @Test
  void diffTakesAFileThatNamesNoKeyspaceToBeForThatOfTheOther() throws IOException {
    Path named =
        write(
            "named.cql",
            "CREATE KEYSPACE zoo WITH replication = {'class': 'SimpleStrategy',"
                + " 'replication_factor': 1};"
                + PENS);
    Path bare = write("bare.cql", PENS + "ALTER TABLE pens ADD age int;");

    assertEquals(
        "ALTER TABLE zoo.pens ADD age int;\n", Outcome.of("diff", named, bare).succeeded());
    assertEquals(
        "ALTER TABLE zoo.pens DROP age;\n",
        Outcome.of("diff", bare, named, "--allow-drop").succeeded());
  }

  @Test
  void diffRefusesANewKeyWithTheStepsThatMoveTheData() throws IOException {
    Outcome.of(
            "diff",
            write("old.cql", PENS),
            write("new.cql", PENS.replace("(pen, beast)", "(beast, pen)")),
            "--allow-drop")
        .failedWith(
            "pens needs a new table", "CREATE TABLE pens_v2", "COPY pens_v2 (beast, pen) FROM");
  }

  @Test
  void diffOfOurOwnLanguageIsInEitherLanguage() throws IOException {
    String pens = "CREATE COLUMN FAMILY pens (KEY (pen int), VALUE (beast text));";
    Path older = write("old.ddl", pens);
    Path newer =
        write("new.ddl", pens + "CREATE VIEW by_beast FROM pens (KEY (beast), COLUMN (pen));");

    Path steps = write("steps.ddl", Outcome.of("diff", older, newer).succeeded());
    assertEquals(
        Outcome.of("convert", newer, "--to", "ddl").succeeded(),
        Outcome.of("convert", older, steps, "--to", "ddl").succeeded());
    assertThat(Outcome.of("diff", older, newer, "--to", "cql").succeeded())
        .startsWith("CREATE TABLE main.by_beast (");
  }

  @Test
  void diffWritesAlterStatements() throws IOException {
    Path older =
        write(
            "old.ddl",
            "CREATE COLUMN FAMILY pens (KEY (pen int), VALUE (beast text, age int, fed date));"
                + " CREATE VIEW by_beast FROM pens (KEY (beast), COLUMN (pen));");
    Path newer =
        write(
            "new.ddl",
            "CREATE COLUMN FAMILY cages WAS pens (KEY (pen int), VALUE (animal text WAS beast, age"
                + " bigint, open boolean DEFAULT false)) WITH ttl = 60; CREATE VIEW by_beast FROM"
                + " cages (KEY (animal), COLUMN (pen));");

    Outcome.of("diff", older, newer)
        .failedWith("needs --allow-drop: ALTER COLUMN FAMILY main.cages DROP fed");
    assertEquals(
        """
        ALTER COLUMN FAMILY main.pens RENAME TO main.cages;
        ALTER COLUMN FAMILY main.cages DROP fed;
        ALTER COLUMN FAMILY main.cages RENAME beast TO animal;
        ALTER COLUMN FAMILY main.cages ALTER age LongType;
        ALTER COLUMN FAMILY main.cages ADD open boolean DEFAULT false;
        ALTER COLUMN FAMILY main.cages WITH ttl = 60;
        """,
        Outcome.of("diff", older, newer, "--allow-drop").succeeded());
  }

  @Test
  void theDiffOfRandomChangesLeadsToTheNewSchema() {
    for (int seed = 0; seed < Rounds.of(10, 300); seed++) {
      Random random = new Random(seed);
      ChangingFamily older = new ChangingFamily(random);
      for (int i = 0; i < 10; i++) {
        ChangingFamily newer = new ChangingFamily(older);
        for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
          newer.change(older);
        }
        String steps =
            DdlDiff.between(Ddl.schema(older.schema()), Ddl.schema(newer.schema())).steps().stream()
                .map(step -> step.statement() + ";\n")
                .collect(joining());
        String script = older.schema() + steps;
        assertEquals(
            Ddl.schema(newer.schema()),
            assertDoesNotThrow(() -> Ddl.schema(script), script),
            script);
        older = newer;
      }
    }
  }

  @Test
  void diffMakesAgainAllThatRestsOnAChangedView() throws IOException {
    String schema =
        """
        CREATE KEYSPACE front; CREATE KEYSPACE back;
        CREATE COLUMN FAMILY pens (KEY (pen int), VALUE (beast text));
        CREATE VIEW by_beast FROM pens (COLUMN (beast DESC, pen));
        CREATE QUERY place AS SELECT rank(by_beast) FROM pens WHERE pen = ?;
        USE front;
        CREATE QUERY first AS SELECT * FROM back.by_beast LIMIT 1;
        """;
    Path newer = write("new.ddl", schema.replace(" DESC", ""));

    String steps = Outcome.of("diff", write("old.ddl", schema), newer).succeeded();

    assertEquals("", Outcome.of("diff", write("both.ddl", schema + steps), newer).succeeded());
  }

  @Test
  void aCassandraCliScriptUnderAnotherNameIsOneError() throws IOException {
    Outcome outcome =
        Outcome.of(
            "check",
            write("a.script", "create column family a with comparator = UTF8Type;\n".repeat(9)));

    assertThat(outcome.err()).containsOnlyOnce("error:").contains("--from cli");
  }
}
