package dev.colonnade.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script within the limits parses in a small heap, and one past them is refused in it. */
class LongScriptsTest {
  private static final String INSERT = "INSERT INTO t VALUES ";
  private static final String MANY_ROWS = "('😀', ?),\n".repeat(3000);

  @TempDir Path directory;

  @Test
  void theRowsOfALongInsertKeepTheirValuesPlacesAndParameters() {
    Source source = Source.of("a", "USE k;\n" + INSERT + "\n" + MANY_ROWS + "(?), USING TTL ?");
    Statement.Insert insert = (Statement.Insert) Ddl.parse(source).get(1);
    assertThat(insert.rows()).hasSize(3001);
    for (int i = 0; i < 3000; i++) {
      int start = 29 + 10 * i;
      assertThat(insert.rows().get(i))
          .isEqualTo(
              new Statement.ValueList(
                  List.of(
                      new Literal.Text("😀", new Place(source, start + 1, start + 4)),
                      new Literal.Parameter(i, null, new Place(source, start + 6, start + 7))),
                  new Place(source, start, start + 8)));
    }
    assertThat(((Literal.Parameter) insert.rows().get(3000).values().get(0)).index())
        .isEqualTo(3000);
    assertThat(((Literal.Parameter) insert.using().ttl()).index()).isEqualTo(3001);
    assertThat(ScriptParser.parseOne(Source.of("a", INSERT + MANY_ROWS + "(?)")).parameters())
        .isEqualTo(3001);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(1 2),",
        "(1, a),",
        "(1,",
        "(1)",
        "(1),,",
        "(1)),",
        "([1)],",
        "(0x1),",
        "(1) (2),",
        "(1) x (2),",
        "1,"
      })
  void aFaultAmongManyRowsReadsAsItDoesAmongFew(String row) {
    Diagnostic few = faultOf(INSERT + "(0),\n" + row + "\n(0), (0)");
    Diagnostic many = faultOf(INSERT + MANY_ROWS + row + "\n" + "(0), ".repeat(5000) + "(0)");
    assertThat(many.problem()).isEqualTo(few.problem());
    assertThat(many.help()).isEqualTo(few.help());
    assertThat(many.place().line()).isEqualTo(few.place().line() + 2999);
    assertThat(many.place().column()).isEqualTo(few.place().column());
  }

  @Test
  void aNameThatIsSpeltValuesStartsNoRows() {
    String rest = " VALUES " + MANY_ROWS + "(0)";
    assertThat(faultOf("INSERT INTO values (1), (a)" + rest).problem()).contains("found '1'");
    Statement parsed = Ddl.parse(Source.of("a", "INSERT INTO values (a, b)" + rest)).get(0);
    assertThat(((Statement.Insert) parsed).rows()).hasSize(3001);
  }

  private static Diagnostic faultOf(String script) {
    return assertThrows(ScriptException.class, () -> Ddl.parse(Source.of("a", script)))
        .diagnostics()
        .get(0);
  }

  @Test
  void anInsertOfAnyShapeParsesInASmallHeap() throws Exception {
    assertThat(
            inSmallHeap(
                INSERT + "('😀')" + ",(?)".repeat(4_194_000),
                INSERT + "('😀')" + (",('" + "x".repeat(8_388_000) + "')").repeat(2),
                INSERT + "(0)" + (",([" + "1,".repeat(200_000) + "])").repeat(4),
                "SELECT * FROM t WHERE k IN (" + "-1,".repeat(100_000) + ")"))
        .containsExactly("4194001 values", "3 values", "5 values", "0 values");
  }

  @Test
  void whatCannotFitIsRefusedInASmallHeap() throws Exception {
    String tokens = "limit of 500,000 words, values and signs";
    assertThat(
            inSmallHeap(
                "SELECT * FROM t WHERE k IN (" + "1,".repeat(8_000_000) + ")",
                INSERT + "([" + "1,".repeat(8_000_000) + "])",
                INSERT + "(1,\n" + "(1),\n".repeat(3_000_000),
                (INSERT + "(1, 2, 3, 4, 5, 6, 7, 8);").repeat(300_000),
                " ".repeat(30 << 20)))
        .zipSatisfy(
            List.of(tokens, tokens, ":2:1: error: expected", "script is too long", "is too long"),
            (outcome, problem) -> assertThat(outcome).contains(problem));
  }

  private List<String> inSmallHeap(String... scripts) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseParallelGC",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName()));
    for (String script : scripts) {
      command.add(Files.writeString(directory.resolve(command.size() + ".ddl"), script).toString());
    }
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    return output.lines().toList();
  }

  /** Prints a line for each file: how many values it inserts, or why it is refused. */
  static final class Child {
    private Child() {}

    public static void main(String[] files) {
      for (String file : files) {
        try {
          Source source = Source.read(Path.of(file));
          long values = 0;
          for (Statement statement : Ddl.parse(source)) {
            if (statement instanceof Statement.Insert insert) {
              values += insert.rows().stream().mapToInt(row -> row.values().size()).sum();
            }
          }

          System.out.println(values + " values");
        } catch (InvalidInputException e) {
          System.out.println(e.getMessage().lines().findFirst().orElseThrow());
        }
      }
    }
  }
}
