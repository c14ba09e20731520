package dev.colonnade.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCommandsTest {
  private static final String SUSPECT =
      "CREATE COLUMN FAMILY board (KEY (game int), COLUMN (score int DESC), VALUE (player"
          + " string));\n";

  @TempDir Path directory;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  @Test
  void aWarningFailsOnlyAStrictCheckAndCanBeWaived() throws IOException {
    Path schema = file("a.ddl", SUSPECT);
    assertThat(Outcome.of("check", schema).succeeded())
        .contains("a.ddl:1:", "warning[suspect-key] board", "0 errors, 1 warning");
    assertEquals(1, Outcome.of("check", schema, "--strict").status());
    assertThat(Outcome.of("check", schema, "--strict", "--allow", "suspect-key:board").succeeded())
        .contains("0 warnings");
    assertEquals(2, Outcome.of("check", schema, "--allow", "suspect:board").status());
  }

  @Test
  void dataThatCollideFailTheCheck() throws IOException {
    Path data = file("board.csv", "game,score,player\n1,10,ann\n1,10,bob\n1,7,cy\n");
    Outcome outcome =
        Outcome.of("check", file("a.ddl", SUSPECT), "--data", "board=" + data, "--format", "json");
    assertEquals(1, outcome.status());
    assertThat(outcome.out())
        .contains(
            "{\"findings\":[{\"code\":\"lost-records\",\"severity\":\"error\",\"family\":\"board\"",
            "\"name\":\"board\",\"cells_per_row\":");
  }

  @Test
  void filesAreMergedAndAStoreIsMeasured() throws IOException {
    Path schema = file("a.ddl", SUSPECT);
    Path store = directory.resolve("db");
    Outcome.of(
            "run",
            "--db",
            store,
            schema,
            "-e",
            "INSERT INTO board VALUES (1, 10, 'ann'), (1, 7, 'cy')")
        .succeeded();
    assertThat(
            Outcome.of(
                    "check",
                    schema,
                    file("b.ddl", "EXPECT board UNIQUE (game, score)"),
                    "--db",
                    store,
                    "--format",
                    "json",
                    "--strict")
                .succeeded())
        .contains("\"largest_records\":2");
  }

  @Test
  void aDesignRunsInAStoreAndCanBeApplied() throws IOException {
    Path model =
        file(
            "model.ddl",
            """
            CREATE ENTITY pet (KEY (chip int), VALUE (name string, owner string));
            CREATE QUERY pets_of AS SELECT name FROM pet WHERE owner = ? ORDER BY name;
            EXPECT pet (RECORDS 1000, owner DISTINCT 500);
            """);
    Path schema = file("schema.ddl", Outcome.of("design", model).succeeded());
    Path store = directory.resolve("db");
    Outcome.of("run", model).succeeded();
    Outcome.of("apply", schema, "--db", store).succeeded();
    assertEquals(
        List.of("name", "Rex", "Tom"),
        Outcome.of(
                "run",
                "--db",
                store,
                "--format",
                "csv",
                "-e",
                "INSERT INTO pet (owner, name, chip) VALUES ('ann', 'Tom', 1), ('ann',"
                    + " 'Rex', 2); EXECUTE pets_of ('ann')")
            .succeeded()
            .lines()
            .toList());
  }
}
