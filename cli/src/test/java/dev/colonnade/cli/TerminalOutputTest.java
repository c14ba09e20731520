package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.colonnade.engine.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TerminalOutputTest {
  @Test
  void wrapsTextToTheScreen() throws IOException {
    assertEquals(
        """
             n │ remark
        ───────┼──────────────
         12345 │ très bon
               │ e\u0301lève
             6 │ 成绩成绩成绩
               │ 成绩
        """,
        table(22, List.of(List.of(12345, "très bon e\u0301lève"), List.of(6, "成绩".repeat(4)))));
  }

  @Test
  void listsRecordsThatCannotFitSideBySide() throws IOException {
    assertEquals(
        """
        ────────┬────────────
         n      │ 1234567890
         remark │ très bon
                │ élève
        """,
        table(21, List.of(List.of(1234567890, "très bon élève"))));
  }

  @Test
  void startsAnewRatherThanBreakALongerNumber() throws IOException {
    List<List<Object>> records =
        IntStream.rangeClosed(0, 1000).mapToObj(n -> List.<Object>of(n, "x")).toList();

    assertThat(table(80, records))
        .endsWith(" 999 │ x\n\n    n │ remark\n──────┼────────\n 1000 │ x\n");
  }

  private static String table(int columns, List<List<Object>> records) throws IOException {
    StringWriter out = new StringWriter();
    TableOutput table = new TableOutput(List.of("n", "remark"), out, columns);
    for (List<Object> record : records) {
      table.write(record);
    }
    table.finish();
    return out.toString().stripTrailing() + "\n";
  }

  @Test
  void nestsInStoredOrderWhateverTheOrderOfTheFields() {
    String script =
        """
        CREATE SUPER COLUMN FAMILY f (
          KEY (a int, b int), SUPERCOLUMN (s text), COLUMN (c text), VALUE (v text NULL));
        INSERT INTO f VALUES
          (1, 2, 's', 'c', 'it''s'), (1, 2, 's', 'd', NULL), (1, 3, 's', 'c', 'x');
        SELECT v, c, s, b, a FROM f;
        SELECT count(*) FROM f;
        """;

    assertEquals(
        """
        (a, b) → s → c → (v)

        (1, 2)
          's'
            'c' → ('it''s')
            'd' → (NULL)
        (1, 3)
          's'
            'c' → ('x')

        (count(*))

        (3)

        """,
        Outcome.of("run", "--format", "map", "-e", script).succeeded());
  }

  @Test
  void spellsOutControlCharactersWhereverAWriteEnds() throws IOException {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    try (OutputStream out = new InertOutput(terminal)) {
      for (byte each : "\033[2J\u009b£成\ra\tb\r\n".getBytes(UTF_8)) {
        out.write(each);
      }
    }

    assertEquals("\\u001b[2J\\u009b£成\\ra\tb\n", terminal.toString(UTF_8));
  }

  @Test
  void showsProgressUntilSomethingElseIsWritten() throws IOException {
    Screen screen = new Screen(() -> 80, () -> 80);
    assumeTrue(screen.canRedraw(), "TERM is dumb");
    CountDownLatch drawn = new CountDownLatch(1);
    ByteArrayOutputStream terminal =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            drawn.countDown();
          }
        };
    Console console =
        new Console(
            InputStream.nullInputStream(), OutputStream.nullOutputStream(), terminal, screen);

    console.progress.during(
        () -> {
          Progress.report(Progress.Stage.SORTING, 4000);
          Progress.report(Progress.Stage.WRITING, 1000);
          Uninterruptibles.awaitUninterruptibly(drawn);
          console.status("copied");
          return 0;
        });

    assertThat(terminal.toString(UTF_8))
        .contains("writing 4,000 records: 25%")
        .endsWith("\r\033[Kcopied\n");
  }

  @Test
  void everyCommandHasExamplesAndIsCompleted() {
    String completion = Outcome.of("completion").succeeded();

    for (String command : Main.parser().getSubcommands().keySet()) {
      assertThat(Outcome.of(command, "--help").succeeded())
          .containsPattern("(?s)Example.*colonnade " + command);
      assertThat(completion).contains("_picocli_colonnade_" + command);
    }
    assertThat(Outcome.of("--version").succeeded()).startsWith("colonnade ");
  }
}
