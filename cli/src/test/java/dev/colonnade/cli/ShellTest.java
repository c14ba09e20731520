package dev.colonnade.cli;

import static dev.colonnade.cli.PseudoTerminal.CTRL_C;
import static dev.colonnade.cli.PseudoTerminal.CTRL_D;
import static dev.colonnade.cli.PseudoTerminal.UP;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The time limit only keeps a shell that hangs from hanging the build. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShellTest {
  private static final String NOTES =
      "CREATE COLUMN FAMILY notes (KEY (topic string), COLUMN (n integer), VALUE (body string));";
  private static final Pattern COLOUR = Pattern.compile("\033\\[(?:\\d+;)*[39][0-8][;m]");

  @TempDir Path home;

  @Test
  void editsCompletesAndRemembers() throws Exception {
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell", "--db", "notes.db")) {
      assertThat(shell.awaitPrompt()).contains("once a CREATE").doesNotContain("WARNING");
      assertThat(shell.enter("DESCRIBE;\r")).contains("error:");
      assertThat(home.resolve("notes.db")).doesNotExist();
      assertThat(shell.enter(NOTES + "\r")).containsPattern(COLOUR);
      assertThat(shell.enter("INSERT INTO no\t -- not yet;\rVALUES ('成绩', 1, 'é;\r!! \\');\r"))
          .containsPattern("wrote 1 record \\(\\d+\\.\\d+ s\\)");
      assertThat(shell.enter("SELECT * FROM note;\r")).contains("did you mean 'notes'?");
      assertThat(shell.enter("DROP COLUMN FAMILY notes;" + CTRL_C)).doesNotContain("done");
      assertThat(shell.enter(".format m\t\r")).contains("the format is map");
      assertThat(shell.enter("sel\ttop\t, n, bod\t fr\tnotes;\r"))
          .contains("'成绩'\n  1 → ('é;\\n!! \\')\n");
      assertEquals(0, shell.leave());
    }
    assertEquals(
        "rw-------",
        PosixFilePermissions.toString(
            Files.getPosixFilePermissions(home.resolve(".colonnade_history"))));

    try (PseudoTerminal shell =
        new PseudoTerminal(home, Map.of("NO_COLOR", "1"), "shell", "--db", "notes.db")) {
      shell.awaitPrompt();
      assertThat(shell.enter(UP + "\r")).contains(" 成绩  │ 1 │ é;").doesNotContainPattern(COLOUR);
      assertThat(shell.enter(".hlep\r")).contains("'.help'").doesNotContainPattern(COLOUR);
      shell.resize(18);
      assertThat(shell.enter(UP + UP + "\r")).contains(" topic │ 成绩\n");
      assertEquals(0, shell.leave());
    }
  }

  @Test
  void aStoreThatIsInUseIsReadAnewForEachStatement() throws Exception {
    Store held = Store.open(home.resolve("notes.db"), Ddl.schema("CREATE KEYSPACE own;" + NOTES));
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell", "--db", "notes.db")) {
      try (held) {
        assertThat(shell.awaitPrompt()).contains("in use by another process");
        shell.enter("USE own;\r");
        Session.on(held).execute("INSERT INTO own.notes VALUES ('a', 1, 'fresh')");
        assertThat(shell.enter("SELECT body FROM notes;\r")).contains("fresh");
        assertThat(shell.enter("DELETE FROM notes WHERE topic = 'a';\r")).contains("is read-only");
      }
      assertThat(shell.enter("DELETE FROM notes WHERE topic = 'a';\r")).contains("1 record");
      assertEquals(0, shell.leave());
    }
  }

  @Test
  void aLongResultWaitsForAKeyAfterEachScreenful() throws Exception {
    Files.writeString(
        home.resolve("a.csv"),
        IntStream.range(0, 120)
            .mapToObj(i -> "w" + i + "w")
            .collect(joining("\n", "word\n", "\n")));
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell")) {
      shell.awaitPrompt();
      shell.type("SELECT * FROM 'a.csv';\r");
      assertThat(shell.await("q to stop --")).contains("w46w").doesNotContain("w47w");
      shell.type("\r");
      assertThat(shell.await("q to stop --")).contains("w47w").doesNotContain("w48w");
      shell.type(" ");
      assertThat(shell.await("q to stop --")).contains("w96w");
      assertThat(shell.enter("q")).contains("the rest is not shown").doesNotContain("w97w");
      assertThat(shell.enter(".pager off\r")).contains("the pager is off");
      assertThat(shell.enter("SELECT * FROM 'a.csv';\r")).contains("w119w", "120 records");
      assertEquals(0, shell.leave());
    }
  }

  @Test
  void aTypingMistakeInATransactionLetsNothingAfterItRun() throws Exception {
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell")) {
      shell.awaitPrompt();
      shell.enter(NOTES + "BEGIN; INSERT INTO notes VALUES ('a', 1, 'x');\r");
      assertThat(shell.enter("INSRT;\r")).contains("the transaction is rolled back");
      assertThat(shell.enter("INSERT INTO notes VALUES ('a', 2, 'x');\r"))
          .contains("rolled back by an earlier error");
      assertThat(shell.enter("ROLLBACK; SELECT * FROM notes;\r")).contains("0 records");
      assertEquals(0, shell.leave());
    }
  }

  @Test
  void ctrlCEndsTheStatementAndNotTheShell() throws Exception {
    Files.write(
        home.resolve("notes.csv"),
        IntStream.range(-1, 100_000)
            .mapToObj(n -> n < 0 ? "topic,n,body" : "a," + n + ",x")
            .toList());
    Files.writeString(home.resolve("start.ddl"), NOTES + "COPY notes FROM 'notes.csv';");
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell", "start.ddl")) {
      shell.awaitPrompt();
      String statements = "SELECT * FROM notes; DELETE FROM notes WHERE topic = 'a';\r";
      shell.type(statements);
      shell.await("q to stop --");
      assertThat(shell.enter(CTRL_C)).contains("cancelled");

      shell.enter(".pager off\r");
      // The results cannot get far ahead of this test, which has stopped reading them.
      shell.type(statements);
      shell.await("┼");
      assertThat(shell.enter(CTRL_C)).contains("cancelled").doesNotContain("99999");

      shell.enter("COPY notes FROM STDIN;\r");
      shell.enter("topic,n,body\r");
      shell.enter("b,1,lost\r");
      assertThat(shell.enter(CTRL_C)).contains("cancelled");

      shell.enter("COPY notes FROM STDIN;\r");
      shell.enter("topic,n,body\r");
      shell.enter("b,2,kept\r");
      assertThat(shell.enter(CTRL_D)).contains("copied 1 record");
      assertThat(shell.enter("SELECT count(*) FROM notes;\r")).contains(" 100001\n");
      assertEquals(0, shell.leave());
    }
  }

  @Test
  void knowsTheHomeDirectoryAndKeepsATabInText() throws Exception {
    Files.writeString(home.resolve("notes.ddl"), NOTES);
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell")) {
      shell.awaitPrompt();
      shell.enter(".read ~/no\t\r");
      assertThat(shell.enter(".tables\r")).contains("column family");
      assertThat(shell.enter(".schema notes\r")).contains("CREATE COLUMN FAMILY notes");
      shell.enter(
          "INSERT INTO notes VALUES ('a', 1, 'b\tc'); COPY notes TO '~/out.csv' WITH delim\t ="
              + " ';';\r");
      assertEquals(0, shell.leave());
    }
    assertThat(home.resolve("out.csv")).hasContent("topic;n;body\na;1;b\tc\n");
  }

  @Test
  void goesOnWithoutAHistoryThatItCannotRead() throws Exception {
    byte[] damaged = {(byte) 0xFF, '\n'};
    Path history = Files.write(home.resolve(".colonnade_history"), damaged);
    try (PseudoTerminal shell = new PseudoTerminal(home, Map.of(), "shell")) {
      assertThat(shell.awaitPrompt()).contains("warning: cannot keep the history");
      assertThat(shell.enter("help\r")).contains(".families");
      assertEquals(0, shell.leave());
    }
    assertThat(history).hasBinaryContent(damaged);
  }

  @Test
  void runsPipedInputAsAScript() {
    String script = NOTES + "INSERT INTO notes VALUES ('a', 1, 'x'); SELECT * FROM notes; USE none";
    Outcome outcome = Outcome.withInput(script, "shell", "--format", "csv");

    outcome.failedWith("stdin:1:");
    assertEquals(Outcome.withInput(script, "run", "--format", "csv", "-"), outcome);
  }
}
