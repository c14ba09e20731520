package dev.colonnade.cli.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFileTest {
  private static final String USERS =
      "CREATE COLUMN FAMILY users (KEY (city text), COLUMN (id int), VALUE (name text)); --"
          + " \uD83D\uDE00\n";

  @TempDir Path directory;

  private OpenFile open(String name, String text) {
    return new OpenFile(directory.resolve(name).toUri().toString(), text, Map.of());
  }

  private static List<String> marksOf(OpenFile file) {
    return file.diagnostics().stream()
        .map(
            each ->
                each.getRange().getStart().getLine()
                    + ":"
                    + file.text.substring(
                            file.offsetOf(each.getRange().getStart()),
                            file.offsetOf(each.getRange().getEnd()))
                        .split(" ", -1)[0])
        .sorted()
        .toList();
  }

  /** Applies the first fix, until there is none. */
  private OpenFile fixed(String name, String text) {
    OpenFile file = open(name, text);
    return file.fixesIn(new Range(new Position(0, 0), new Position(99, 0)))
        .findFirst()
        .map(action -> Iterables.getOnlyElement(action.getEdit().getChanges().values()).get(0))
        .map(
            edit ->
                fixed(
                    name,
                    new StringBuilder(file.text)
                        .replace(
                            file.offsetOf(edit.getRange().getStart()),
                            file.offsetOf(edit.getRange().getEnd()),
                            edit.getNewText())
                        .toString()))
        .orElse(file);
  }

  @Test
  void aHalfWrittenStatementHidesNoOtherFinding() {
    OpenFile file =
        open(
            "a.ddl",
            USERS
                + "SELECT name FROM users WHERE ;\r\n"
                + "SELECT nam FROM users WHERE city = ?;\n"
                + "CREATE QUERY q AS SELECT id FROM users WHERE name = ?;\n"
                + "SELECT id FROM");

    assertThat(marksOf(file)).containsExactly("1:", "2:nam", "3:CREATE", "4:");
  }

  @Test
  void norDoesOneThatHasNoSemicolonYet() {
    for (String next : List.of("CREATE QUERY r AS SELECT", "SELECT")) {
      OpenFile file =
          open(
              "a.ddl",
              USERS
                  + "CREATE QUERY q AS\nSELECT name FROM users WHERE\n\n"
                  + next
                  + " nam FROM users WHERE city = ?;");

      assertThat(marksOf(file)).containsExactly("2:WHERE", "4:nam");
    }
  }

  @Test
  void itsFixesLeaveNothingToFind() throws IOException {
    assertThat(
            fixed("a.ddl", USERS + "CREATE QUERY q AS SELECT nam FROM users WHERE name = ?;")
                .diagnostics())
        .isEmpty();
    assertThat(
            fixed(
                    "b.cql",
                    "CREATE TABLE board (level text, score int, player text, PRIMARY KEY (level,"
                        + " score));")
                .text)
        .contains("id timeuuid");

    Files.writeString(
        directory.resolve("schema.cql"), "CREATE TABLE t (id int PRIMARY KEY, name text);");
    OpenFile queries = fixed("queries.cql", "SELECT nam FROM t WHERE id = '1';");
    assertEquals("SELECT name FROM t WHERE id = 1;", queries.text);
    assertThat(queries.diagnostics()).isEmpty();
  }

  @Test
  void aHoverGivesASizeOrACost() {
    OpenFile file =
        open(
            "a.ddl",
            USERS
                + "EXPECT users (RECORDS 1000, city DISTINCT 10);\n"
                + "CREATE QUERY q AS SELECT id FROM users WHERE city = ?;");

    assertThat(
            Hints.hoverAt(new Position(1, 9), file)
                .orElseThrow()
                .getContents()
                .getRight()
                .getValue())
        .startsWith("users: a row has up to 100 cells");
    assertThat(
            Hints.hoverAt(new Position(2, 20), file)
                .orElseThrow()
                .getContents()
                .getRight()
                .getValue())
        .contains("partitions read 1, records read 100");
  }

  @Test
  void namesAreCompletedInAStatementThatIsNotFinished() {
    assertThat(
            Hints.completionsAt(
                new Position(1, 28), open("a.ddl", USERS + "SELECT * FROM users WHERE ci")))
        .map(CompletionItem::getLabel)
        .containsExactly("city");
    assertThat(
            Hints.completionsAt(
                new Position(1, 15),
                open("a.cql", "CREATE TABLE trips (town text PRIMARY KEY);\nSELECT * FROM t")))
        .map(CompletionItem::getLabel)
        .containsExactly("trips");
  }

  @Test
  void theServerSpeaksTheProtocol() {
    String messages =
        Stream.of(
                "\"id\":1,\"method\":\"initialize\",\"params\":{\"capabilities\":{}}",
                "\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":{\"uri\":\"untitled:a.cql\",\"languageId\":\"cql\",\"version\":1,\"text\":\"SELEC"
                    + " 1;\"}}",
                "\"id\":2,\"method\":\"shutdown\"")
            .map("{\"jsonrpc\":\"2.0\",%s}"::formatted)
            .map(body -> "Content-Length: " + body.length() + "\r\n\r\n" + body)
            .collect(joining());
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    assertEquals(0, EditorServer.serve(new ByteArrayInputStream(messages.getBytes(UTF_8)), out));
    assertThat(out.toString(UTF_8)).contains("hoverProvider", "publishDiagnostics", "invalid-cql");
  }
}
