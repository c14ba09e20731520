package dev.colonnade.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  private static final String DDL =
      "CREATE COLUMN FAMILY notes (KEY (id int), VALUE (text string));";

  @TempDir Path scratch;
  private Path schema;

  @BeforeEach
  void writeSchema() throws IOException {
    schema = Files.writeString(scratch.resolve("notes.ddl"), DDL);
  }

  @Test
  void showsTheRecordsOfAStoreAndLeavesItsFilesAlone() throws IOException {
    Path store = scratch.resolve("store");
    Path page = Files.writeString(scratch.resolve("page.html"), "an older report");
    Outcome.of("run", "--db", store, schema, "-e", "INSERT INTO notes VALUES (1, '成绩')")
        .succeeded();
    assertEquals("", Outcome.of("report", schema, "--db", store, "-o", page).succeeded());
    assertThat(Files.readString(page))
        .contains("成绩", "notes.ddl")
        .doesNotContain(scratch.toString());
    Outcome.of("report", schema, "--db", store, "-o", store.resolve("CURRENT"))
        .failedWith("a file of the store");
  }

  @Test
  void succeedsWhateverItFinds() {
    String unserved = DDL + "CREATE QUERY q AS SELECT * FROM notes WHERE text = ?";
    assertThat(Outcome.withInput(unserved, "report", "-", "-o", "-").succeeded())
        .contains("error: unserved-query");
  }

  @Test
  void neverReplacesAnInput() throws IOException {
    Path data = Files.writeString(scratch.resolve("notes.csv"), "id,text\n1,a\n");
    Path link = Files.createSymbolicLink(scratch.resolve("link.html"), schema);
    for (Path output : List.of(schema, link, scratch.resolve("./notes.csv"))) {
      Outcome.of("report", schema, "--data", "notes=" + data, "-o", output)
          .failedWith("would replace the input");
    }
    assertThat(schema).hasContent(DDL);
    assertThat(data).hasContent("id,text\n1,a\n");
  }

  @Test
  void aBadSchemaLeavesTheOlderReport() throws IOException {
    Path page = Files.writeString(scratch.resolve("page.html"), "an older report");
    Outcome.withInput("CREATE NOTHING", "report", "-", "-o", page).failedWith("stdin:1");
    assertThat(page).hasContent("an older report");
  }

  @Test
  void namesTheFileThatItCannotWrite() {
    Path page = scratch.resolve("missing/page.html");
    Outcome.of("report", schema, "-o", page).failedWith("cannot write " + page);
  }
}
