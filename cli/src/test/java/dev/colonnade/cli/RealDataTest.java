package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Scripts with known answers on public data sets, which are not part of the project. They are read
 * from the directory in {@code -Dcolonnade.reference}, and the tests are skipped where it is
 * absent.
 */
class RealDataTest {
  private static final Path REFERENCE =
      Path.of(
          System.getProperty(
              "colonnade.reference", System.getProperty("colonnade.root") + "/reference"));

  @TempDir Path store;

  @BeforeEach
  void needsTheData() {
    assumeTrue(
        Files.isDirectory(REFERENCE.resolve("data")),
        "the reference data sets are not in " + REFERENCE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"school", "supercolumns", "real-grades", "spaces", "rankings"})
  void aScriptGivesItsAnswersInMemoryOnDiskAndInASecondProcess(String name)
      throws IOException, InterruptedException {
    Path script = REFERENCE.resolve("examples/" + name + ".ddl");
    String expected = Files.readString(REFERENCE.resolve("examples/" + name + ".csv"));
    assertEquals(expected, Outcome.of("run", "--format", "csv", script).succeeded());
    assertEquals(expected, Outcome.of("run", "--format", "csv", "--db", store, script).succeeded());
    // The first reads of rankings come before its changes.
    String text = Files.readString(script);
    String reads =
        Pattern.compile("(?m)^(SELECT|EXECUTE).*;")
            .matcher(text.substring(Math.max(0, text.indexOf("DELETE"))))
            .results()
            .map(MatchResult::group)
            .collect(joining("\n"));
    Path again = Files.writeString(store.resolve("reads.ddl"), reads);
    String second =
        Outcome.ofProcess(List.of(), "run", "--format", "csv", "--db", store, again).succeeded();
    assertThat(second)
        .isNotEmpty()
        .isEqualTo(
            name.equals("rankings")
                ? expected.substring(expected.lastIndexOf("place,"))
                : expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"questions", "report-card"})
  void questionsAsPeopleWriteThemGetTheirAnswers(String name) throws IOException {
    Path script = REFERENCE.resolve("examples/" + name + ".ddl");
    String expected = Files.readString(REFERENCE.resolve("examples/" + name + ".csv"));
    assertEquals(expected, Outcome.of("run", "--format", "csv", script).succeeded());
    assertEquals(expected, Outcome.of("run", "--format", "csv", "--db", store, script).succeeded());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void weightedStandingsFollowTheirSourcesWhicheverIsLoadedFirst(
      boolean swapped, @TempDir Path directory) throws IOException {
    String text =
        Files.readString(REFERENCE.resolve("examples/standings.ddl"))
            .replace("'../", "'" + REFERENCE.toAbsolutePath() + "/");
    Path script =
        Files.writeString(
            directory.resolve("standings.ddl"),
            swapped ? text.replaceFirst("(COPY.*\n)(COPY.*\n)", "$2$1") : text);
    String expected = Files.readString(REFERENCE.resolve("examples/standings.csv"));
    assertEquals(expected, Outcome.of("run", "--format", "csv", script).succeeded());
    assertEquals(expected, Outcome.of("run", "--format", "csv", "--db", store, script).succeeded());
    Outcome.of("verify", "--db", store).succeeded();
  }

  @Test
  void filesAndOneQuestionGiveTheStandings(@TempDir Path directory) throws IOException {
    Path data = REFERENCE.resolve("data/oulad");
    Path question =
        Files.writeString(
            directory.resolve("best.ddl"),
            """
            CREATE QUERY best AS
              SELECT rank() AS place, id_student, round(sum(score * weight) / 100, 2) AS points, count(score) AS marked
              FROM studentAssessment WHERE code_module = ? AND code_presentation = ?
              GROUP BY id_student ORDER BY points DESC LIMIT 3 WITH TIES;
            """);
    String schema =
        Outcome.of(
                "design",
                data.resolve("assessments.csv"),
                data.resolve("courses.csv"),
                data.resolve("studentAssessment.derived.csv"),
                question)
            .succeeded();
    assertThat(
            Outcome.of(
                    "run",
                    "--format",
                    "csv",
                    Files.writeString(question, schema),
                    "-e",
                    "EXECUTE best ('AAA', '2013J')")
                .succeeded()
                .lines())
        .isEqualTo(Files.readAllLines(REFERENCE.resolve("examples/standings.csv")).subList(0, 4));
  }

  @Test
  void aKeyThatWouldLoseRecordsIsRefused() {
    Path file = REFERENCE.resolve("data/uci-student-performance/student-mat.csv");
    Outcome.of(
            "run",
            "--db",
            store,
            "-e",
            "CREATE COLUMN FAMILY t (KEY (school text), COLUMN (G3 int)); COPY t FROM '"
                + file
                + "'")
        .failedWith(
            "lines 2 and 3 have the same key and name (school = 'GP', G3 = 6)",
            "363 of 395 records would be lost");
    assertEquals(
        "n\n0\n",
        Outcome.of("run", "--db", store, "--format", "csv", "-e", "SELECT count(*) AS n FROM t")
            .succeeded());
  }
}
