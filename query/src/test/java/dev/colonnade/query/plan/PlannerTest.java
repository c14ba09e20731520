package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.CharMatcher;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.query.physical.Arrangement;
import dev.colonnade.query.physical.GroupNode;
import dev.colonnade.query.physical.HashNode;
import dev.colonnade.query.physical.MergeJoinNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.SortNode;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  private static final Scope SCOPE =
      new Scope(
          Ddl.schema(
              """
              CREATE COLUMN FAMILY grades (KEY (subject text, year int), COLUMN (student text), VALUE (grade int NULL, note text NULL));
              CREATE VIEW lean FROM grades (KEY (subject, year), COLUMN (grade DESC, student), VALUE ());
              CREATE VIEW whole FROM grades (KEY (subject, year), COLUMN (grade DESC, student));
              CREATE VIEW by_note FROM grades (KEY (note), COLUMN (student, subject, year));
              CREATE COLUMN FAMILY pupils (KEY (student text), VALUE (class text));
              CREATE COLUMN FAMILY readings (KEY (sensor text, day(at)), COLUMN (at timestamp DESC), VALUE (celsius int));
              """),
          null);

  private static Plan plan(String select, Scope scope) {
    return Planner.plan(
        (Select)
            ScriptParser.parseOne(
                    Source.of("select", select.replace("ROW_IS_FIXED", "subject = ? AND year = ?")))
                .statement(),
        scope);
  }

  private static String summaryOf(Plan plan) {
    if (!(plan instanceof Plan.Ready ready)) {
      return "refused";
    }
    ReadNode read = ready.firstRead().orElseThrow();
    Arrangement arrangement = read.arrangement();
    return read.table().name().name()
        + (arrangement.rowsReversed() ? " rows-reversed" : "")
        + (arrangement.namesReversed() ? " reversed" : "")
        + (read.parts().size() > 1 ? " nulls" : "")
        + (arrangement.merges() ? " merge" : "")
        + (read.slice().rest().isEmpty() ? "" : " filter")
        + ready
            .root()
            .nodes()
            .map(PlannerTest::wordFor)
            .filter(word -> !word.isEmpty())
            .sorted()
            .collect(joining())
        + (Planner.plan(ready.query(), SCOPE.schema(), /* filters= */ false) instanceof Plan.Ready
            ? ""
            : " unserved");
  }

  private static String wordFor(PlanNode node) {
    if (node instanceof GroupNode group) {
      return group.gathers() ? " gather" : "";
    }
    return node instanceof SortNode
        ? " sort"
        : node instanceof HashNode ? " hash" : node instanceof MergeJoinNode ? " merge-join" : "";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM grades WHERE ROW_IS_FIXED ORDER BY student DESC                                   | grades reversed
          SELECT * FROM grades WHERE subject > ? ORDER BY subject DESC, year DESC, student                | grades rows-reversed
          SELECT student FROM grades WHERE ROW_IS_FIXED ORDER BY grade DESC                               | lean nulls
          SELECT note FROM grades WHERE ROW_IS_FIXED AND grade > 1 ORDER BY year, grade                   | whole reversed
          SELECT student FROM whole WHERE ROW_IS_FIXED                                                    | whole
          SELECT student FROM lean WHERE ROW_IS_FIXED AND student = ?                                     | grades filter
          SELECT student FROM grades WHERE ROW_IS_FIXED ORDER BY grade DESC, student DESC                 | refused
          SELECT student FROM grades WHERE subject IN ? AND year = ? ORDER BY grade DESC, subject DESC    | lean nulls merge
          SELECT student FROM grades WHERE subject IN ? AND year = ? ORDER BY subject, grade DESC         | lean nulls
          SELECT student FROM grades ORDER BY grade DESC LIMIT 2                                          | refused
          SELECT student FROM grades ORDER BY grade DESC PER ROW LIMIT 2                                  | lean nulls
          SELECT student FROM grades WHERE note = ? ORDER BY student PER ROW LIMIT 2                      | refused
          SELECT student FROM grades WHERE note IS NULL                                                   | refused
          SELECT student FROM grades WHERE ROW_IS_FIXED AND (grade, student) < (?, ?)                     | lean
          SELECT student FROM grades WHERE ROW_IS_FIXED AND student LIKE 'A%'                             | grades
          SELECT student FROM grades WHERE ROW_IS_FIXED AND student LIKE 'A_%' ALLOW FILTERING            | grades filter unserved
          SELECT note FROM grades WHERE ROW_IS_FIXED AND student IN ? ORDER BY grade                      | grades merge
          SELECT note FROM grades WHERE ROW_IS_FIXED AND note < ? ORDER BY grade ALLOW FILTERING          | whole reversed nulls filter unserved
          SELECT year, count(*) FROM grades WHERE subject = ? GROUP BY year HAVING avg(grade) > 9         | grades
          SELECT student, count(*) FROM grades GROUP BY student ORDER BY 2 ALLOW FILTERING                | grades gather sort unserved
          SELECT subject, count(*) FROM grades GROUP BY subject ORDER BY 2 ALLOW FILTERING                | grades sort unserved
          SELECT class FROM grades JOIN pupils USING (student) WHERE ROW_IS_FIXED ORDER BY student, class | grades
          SELECT class FROM grades JOIN pupils USING (student) WHERE ROW_IS_FIXED ORDER BY class          | refused
          SELECT at FROM readings WHERE sensor = ? ORDER BY day(at), at PER ROW LIMIT 1                   | readings reversed
          SELECT month(at), avg(celsius) FROM readings WHERE sensor = ? GROUP BY 1 ORDER BY 1             | readings reversed
          SELECT count(*) FROM readings WHERE sensor = ? GROUP BY day(at, 'Europe/Paris')                 | readings
          SELECT count(*) FROM readings WHERE sensor = ? GROUP BY day(at, 'America/St_Johns')             | refused
          SELECT rank() FROM grades WHERE ROW_IS_FIXED AND student = ? ORDER BY grade DESC                | grades
          SELECT rank() FROM grades WHERE ROW_IS_FIXED AND student IN ? ORDER BY grade DESC               | grades merge
          SELECT rank() FROM grades WHERE ROW_IS_FIXED                                                    | grades
          """)
  void choosesTheFamilyOrElseTheOldestViewThatServes(String select, String expected) {
    assertEquals(expected, summaryOf(plan(select, SCOPE)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM grades WHERE student = ? ORDER BY year DESC                      | KEY (student), COLUMN (year DESC, subject)
          SELECT * FROM grades WHERE year IN ? AND note IS NULL AND grade > ?            | KEY (year), COLUMN (note, grade, subject, student)
          SELECT * FROM readings WHERE celsius = ? ORDER BY at DESC                      | KEY (celsius, day(at)), COLUMN (at DESC, sensor)
          SELECT * FROM readings ORDER BY celsius DESC PER ROW LIMIT 1                   | KEY (sensor, day(at)), COLUMN (celsius DESC, at)
          SELECT rank() FROM grades WHERE ROW_IS_FIXED AND student = ? ORDER BY note     | KEY (subject, year), COLUMN (note, student)
          """)
  void advisesAViewThatServes(String select, String clauses) {
    ViewSchema view = ((Plan.Unserved) plan(select, SCOPE)).view();
    assertThat(CharMatcher.whitespace().collapseFrom(Printer.print(view, Schema.MAIN), ' '))
        .contains("( " + clauses + " )");
    assertThat(plan(select, SCOPE.withSchema(SCOPE.schema().with(view))))
        .isInstanceOf(Plan.Ready.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT grade + note FROM grades                                              | note    | arithmetic needs a number
          SELECT * FROM grades WHERE year = 'x'                                        | 'x'     | not a valid Int32Type
          SELECT * FROM grades WHERE subject = Biology                                 | Biology | text goes in single quotes
          SELECT student FROM grades JOIN pupils ON pupils.student = note              | student | write grades.student or pupils.student
          SELECT p.class FROM pupils                                                   | p.class | nothing here is named 'p'
          SELECT note, count(*) FROM grades GROUP BY year                              | note    | can differ within a group
          SELECT grade FROM grades ORDER BY 2                                          | 2       | from 1 to 1
          SELECT grade FROM grades LIMIT -1                                            | -1      | a limit must be
          SELECT rank() AS r FROM grades ORDER BY r                                    | rank()  | cannot be in ORDER BY
          """)
  void pointsAtWhatMakesNoSense(String select, String culprit, String words) {
    ScriptException error = assertThrows(ScriptException.class, () -> plan(select, SCOPE));
    assertThat(error.getMessage())
        .contains(
            words, "\n    | " + " ".repeat(select.indexOf(culprit)) + "^".repeat(culprit.length()));
  }

  @ParameterizedTest
  @CsvSource({
    "(, ), 67, nested more than 64 deep",
    "CASE WHEN true THEN, END, 67, nested more than 64 deep",
    "'nullif(', ', 1)', 40, too large to compute"
  })
  void refusesAnExpressionThatIsNestedPastTheLimit(
      String opening, String closing, int depth, String words) {
    IntFunction<String> nested =
        times ->
            "SELECT "
                + (opening + " ").repeat(times)
                + "grade"
                + (" " + closing).repeat(times)
                + " FROM grades";
    assertThatThrownBy(() -> plan(nested.apply(depth), SCOPE)).hasMessageContainingAll(words, "^");
    assertThat(plan(nested.apply(depth > 64 ? 64 : 8), SCOPE)).isInstanceOf(Plan.Ready.class);
  }
}
