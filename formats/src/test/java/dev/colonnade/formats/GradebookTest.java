package dev.colonnade.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.ScriptException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files are made up, in the shapes that these programs export. */
class GradebookTest {
  private static final Pattern OPTION = Pattern.compile("WITH (headers = .*|skip = \\[.*?])");
  private static final String CLASS = "Ann,8,6\nBob,5,9\nCy,3,4\nDan,7,2\n";

  private static final String GRADES =
      "['Ann', 'A', 8], ['Ann', 'B', 6], ['Bob', 'A', 5], ['Bob', 'B', 9], ['Cy', 'A', 3], ['Cy',"
          + " 'B', 4], ['Dan', 'A', 7], ['Dan', 'B', 2]";

  private final Folder folder;

  GradebookTest(@TempDir Path directory) {
    folder =
        new Folder(
            directory,
            "CREATE COLUMN FAMILY g (KEY (student text), COLUMN (item text), VALUE (score"
                + " decimal));");
  }

  /** Adds a column to the class, with these cells. */
  private static String with(String header, String... cells) {
    return "Student,A,B,"
        + header
        + "\n"
        + Streams.zip(CLASS.lines(), Stream.of(cells), (line, cell) -> line + "," + cell + "\n")
            .collect(joining());
  }

  static Stream<Arguments> gradebooks() {
    return Stream.of(
        Arguments.of(
            "sounds like a summary",
            with(
                "Course total (Real),Last downloaded from this course",
                "14,1700000000",
                "14,1700000000",
                "7,1700000000",
                "9,1700000000")),
        Arguments.of(
            "sounds like a summary",
            with("Weighted Total [Total Pts: up to 20 Score] |1", "1", "2", "4", "3")),
        Arguments.of("is far outside", with("Matricule", "4711", "5120", "4999", "6001")),
        Arguments.of("has one number for all", with("Klasse", "3", "3", "3", "3")),
        Arguments.of("counts the lines", with("Lp", "1", "2", "3", "4")),
        Arguments.of("is the sum of 'A' to 'B'", with("Razem", "14", "14", "7", "9")),
        Arguments.of("is the mean of 'A' to 'B'", with("Keskiarvo", "7", "7", "3.5", "4.5")),
        Arguments.of(
            "is the sum of 'A' to 'B'",
            "Student,Razem,A,B\nAnn,14,8,6\nBob,14,5,9\nCy,7,3,4\nDan,9,7,2\n"),
        Arguments.of("has no numbers", with("Section", "x1", "x1", "x2", "x2")),
        Arguments.of(
            "has no maximum under its header",
            """
            Student,Nr,A (101),B (102),Stand
            ,,Manual Posting,,
                Points Possible,,10,10,(read only)
            Ann,7,8,6,70
            Bob,2,5,9,71
            Cy,5,3,4,35
            Dan,1,7,2,45
            """),
        Arguments.of(
            "3 columns do not look like grades",
            """
            Student,A,A - Max Points,A - Lateness (H:M:S),B,B - Max Points
            Ann,8,10,00:00:00,6,10
            Bob,5,10,00:00:00,9,10
            Cy,3,10,24:00:00,4,10
            Dan,7,10,00:00:00,2,10
            """),
        Arguments.of("looks like the maximum points", "Student,A,B\nMaks,10,10\n" + CLASS),
        Arguments.of("has the sum or the mean", "Student,A,B\n" + CLASS + "Klasa,5.75,5.25\n"));
  }

  @ParameterizedTest
  @MethodSource("gradebooks")
  void whatIsNoGradeIsRefusedWithTheOptionThatLeavesItOut(String reason, String csv)
      throws IOException {
    folder.save("g.csv", csv);
    String unpivot = "'g.csv' WITH unpivot = ['item', 'score']";
    String refusal = folder.copyRefusal("g FROM " + unpivot);
    assertThat(refusal).contains(reason);
    String settled =
        unpivot + " AND " + OPTION.matcher(refusal).results().findFirst().orElseThrow().group(1);
    assertThat(folder.copy("g FROM " + settled)).contains("took headers: A");
    assertThat(folder.contentOf("g").replaceAll(" \\(10\\d\\)", "")).isEqualTo(GRADES);
    assertThat(folder.read(settled, "student", "item", "score").replaceAll(" \\(10\\d\\)", ""))
        .isEqualTo(GRADES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Max Points,10,10",
        "Weight,0.4,0.6",
        ",Muted,",
        ",Verborgen,",
        "Date,\"Mar 14, 2025\",\nPoints,100.0,100.0"
      })
  void aCaptionUnderTheHeaderIsNoPupil(String caption) throws IOException {
    folder.save("g.csv", "Student,A,B\n" + caption + "\n" + CLASS);
    assertThat(folder.copy("g FROM 'g.csv' WITH unpivot = ['item', 'score']"))
        .contains("copied 8 records", "skipped lines: 2 (");
  }

  @Test
  void thePupilsNeedNotComeFirst() throws IOException {
    folder.save("g.csv", "A,Student,B\n8,Ann,6\n,Bob,9\n");
    assertThat(folder.read("'g.csv' WITH unpivot = ['item', 'score']", "student", "score"))
        .isEqualTo("['Ann', 8], ['Ann', 6], ['Bob', 9]");
  }

  @Test
  void aCaptionIsNoRecordOfAPlainFileEither() throws IOException {
    folder.save("g.csv", "Student,A,B\nPoints Possible,10,10\n" + CLASS);
    assertThat(folder.readRefusal("'g.csv'", "A")).contains("line 2", "skip = ['Points Possible']");
  }

  @Test
  void aTotalWithWeightsIsFoundWhereverItStands() throws IOException {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("Student,A,Wynik,B,C\n");
    for (int i = 0; i < 20; i++) {
      int[] grades = random.ints(3, 0, 21).toArray();
      csv.append(
          String.format(
              Locale.ROOT,
              "p%d,%d,%.1f,%d,%d\n",
              i,
              grades[0],
              grades[0] / 7.0 + grades[1] * 2 / 7.0 + grades[2] * 4 / 7.0,
              grades[1],
              grades[2]));
    }
    folder.save("g.csv", csv.toString());
    assertThat(folder.copyRefusal("g FROM 'g.csv' WITH unpivot = ['item', 'score']"))
        .contains("'Wynik' is a weighted sum", "headers = ['A', 'B', 'C']");
  }

  @Test
  void ordinaryClassesAreSeldomDoubted() throws IOException {
    Random random = new Random(2);
    int doubted = 0;
    for (int round = 0; round < 200; round++) {
      int tests = 2 + random.nextInt(8);
      StringBuilder csv =
          new StringBuilder(
              IntStream.range(0, tests)
                  .mapToObj(i -> ",T" + i)
                  .collect(joining("", "Student", "\n")));
      for (int pupil = 5 + random.nextInt(25); pupil > 0; pupil--) {
        int level = 4 + random.nextInt(13);
        csv.append(
            random
                .ints(tests, level - 4, level + 5)
                .mapToObj(grade -> "," + grade)
                .collect(joining("", "p" + pupil, "\n")));
      }
      folder.save("g.csv", csv.toString());
      try {
        folder.copy("g FROM 'g.csv' WITH unpivot = ['item', 'score']");
      } catch (ScriptException e) {
        doubted++;
      }
    }
    assertThat(doubted).isLessThan(3);
  }
}
