package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.Subject;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesignerTest {
  private static final String LIBRARY =
      """
      CREATE ENTITY author (KEY (author_id int), VALUE (name string));
      CREATE ENTITY book (KEY (isbn string), VALUE (title string, year int, author_id int)) REFERENCES author;
      CREATE ENTITY loan (KEY (isbn string, lent timestamp), VALUE (branch string)) REFERENCES book;
      """;

  /** Designs, and holds the result to what every design promises. */
  static Review design(String text) {
    String designed = Designer.design(Model.parse(text));
    Model model = Model.parse(designed);
    assertEquals(designed, Designer.design(model), "a second design");
    Review review = Review.of(model);
    assertThat(review.findings()).as(designed).noneMatch(Finding::isError);
    return review;
  }

  private static List<String> keysOf(Review review) {
    return review.subjects().stream()
        .map(Subject::layout)
        .map(
            layout ->
                (print(layout.key())
                        + (layout.bucket() == null ? "" : " " + layout.bucket().unit())
                        + " / "
                        + print(layout.columnName()))
                    .strip())
        .toList();
  }

  private static String print(List<KeyField> fields) {
    return fields.stream()
        .map(field -> (field.direction() == Direction.DESC ? "-" : "") + field.name())
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT title FROM book WHERE isbn = ?                                | isbn /
          SELECT title FROM book WHERE name = ?                                | name / isbn
          SELECT title FROM book WHERE author_id = ? ORDER BY year DESC        | author_id / -year isbn
          SELECT title FROM book WHERE author_id = ? AND year > ?              | author_id / year isbn
          SELECT name FROM author ORDER BY name                                | / name author_id
          SELECT title, name FROM loan WHERE branch = ? ORDER BY lent DESC     | branch / -lent isbn
          """)
  void equalitiesMakeTheKeyAndTheOrderTheNameAndTheIdentityEndsIt(String select, String key) {
    assertEquals(List.of(key), keysOf(design(LIBRARY + "CREATE QUERY q AS " + select + ";")));
  }

  @Test
  void queriesShareAFamilyWhereOneOrderServesThem() {
    Review review =
        design(
            LIBRARY
                + """
                CREATE QUERY q1 AS SELECT title FROM book WHERE author_id = ? AND year = ?;
                CREATE QUERY q2 AS SELECT title FROM book WHERE author_id = ? ORDER BY year DESC;
                CREATE QUERY q3 AS SELECT title FROM book WHERE author_id = ? ORDER BY year;
                """);
    assertThat(review.subjects()).hasSize(1);
    assertThat(review.servedBy()).hasSize(3);
  }

  @Test
  void aSecondOrderIsAView() {
    Review review =
        design(
            LIBRARY
                + """
                CREATE QUERY q1 AS SELECT title FROM book WHERE isbn = ?;
                CREATE QUERY q2 AS SELECT title FROM book WHERE year = ?;
                """);
    assertThat(review.subjects()).map(Subject::isView).containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource({
    "10 PER SECOND, hour",
    "1 PER SECOND, day",
    "1 PER MINUTE, month",
    "1 PER HOUR, year"
  })
  void takesTheWidestBucketThatKeepsARowSmall(String rate, String unit) {
    Review review =
        design(
            """
            CREATE ENTITY reading (KEY (meter int, at timestamp), VALUE (watts float));
            CREATE QUERY q AS SELECT watts FROM reading WHERE meter = ? AND at >= ? AND at < ?;
            EXPECT reading (meter DISTINCT 50, at DISTINCT %s);
            """
                .formatted(rate));
    assertEquals(List.of("meter " + unit + " / at"), keysOf(review));
    assertEquals(List.of(), review.findings());
  }

  @Test
  void addsAViewToAFamilyAndKeepsWhatWasWritten() {
    String family =
        """
        -- Grades, as the school sends them.
        CREATE COLUMN FAMILY grades (KEY (subject string), COLUMN (student string), VALUE (grade decimal));
        """;
    String text =
        family
            + "-- The best first.\n"
            + "CREATE QUERY top AS SELECT student FROM grades WHERE subject = ? ORDER BY grade DESC"
            + " LIMIT 3;";
    assertEquals(List.of("subject / student", "subject / -grade student"), keysOf(design(text)));
    assertThat(Designer.design(Model.parse(text)))
        .startsWith(family)
        .contains("-- The best first.\nCREATE QUERY top");
  }

  @Test
  void aStarKeepsItsFieldsInOrderOnAView() {
    assertThat(
            Designer.design(
                Model.parse(
                    "CREATE COLUMN FAMILY t (KEY (a int), VALUE (b int, c int)); SELECT * FROM t"
                        + " WHERE c = ?")))
        .contains("SELECT a, b, c FROM t_by_c");
  }

  @Test
  void aQueryThatCanHaveRowsOfItsOwnSharesNoneThatIsTooLarge() {
    String games =
        """
        CREATE ENTITY game (KEY (id int), VALUE (player text, score int));
        CREATE QUERY best AS SELECT id FROM game WHERE player = ? ORDER BY score DESC LIMIT 2;
        CREATE QUERY totals AS SELECT player, sum(score) FROM game GROUP BY player;
        """;
    assertEquals(
        List.of("/ player -score id"),
        keysOf(design(games + "EXPECT game (RECORDS 1000, player DISTINCT 100)")));
    assertThat(keysOf(design(games + "EXPECT game (RECORDS 1000000, player DISTINCT 100)")))
        .hasSize(2)
        .first()
        .isEqualTo("player / -score id");
  }

  @Test
  void listsTheWritesThatMustReachACopiedField() {
    assertThat(
            Designer.design(
                Model.parse(
                    LIBRARY + "CREATE QUERY q AS SELECT title, name FROM loan WHERE branch = ?;")))
        .contains("a change of book.title, book.author_id", "a change of author.name");
  }

  @Test
  void saysWhatMovesARecordAndWhatAViewLeavesOut() {
    assertThat(
            Designer.design(
                Model.parse(
                    """
                    CREATE ENTITY task (KEY (id int), VALUE (owner string, due date NULL));
                    CREATE QUERY mine AS SELECT id FROM task WHERE owner = ?;
                    CREATE QUERY urgent AS SELECT id FROM task ORDER BY due;
                    """)))
        .contains("A change of owner moves a record", "it lacks the records with a null in due");
  }

  @Test
  void aRenamedReferenceHasFieldsOfItsOwn() {
    Review review =
        design(
            """
            CREATE ENTITY member (KEY (member_id int), VALUE (name string));
            CREATE ENTITY sale (KEY (sale_id int), VALUE (seller_id int, buyer_id int))
              REFERENCES member AS seller (seller_id), member AS buyer (buyer_id);
            CREATE QUERY q AS SELECT buyer.name FROM sale WHERE seller.name = ?;
            """);
    assertEquals(List.of("seller_name / sale_id"), keysOf(review));
    assertThat(review.subjects().get(0).layout().fieldNames()).contains(Name.of("buyer_name"));
  }

  @Test
  void oddNamesStayNames() {
    Review review =
        design(
            """
            CREATE ENTITY "<script>" (KEY ("a""b" int), VALUE ("*/ --" string, "select" int));
            CREATE QUERY "x;y" AS SELECT "*/ --" FROM "<script>" WHERE "select" = ?;
            """);
    assertEquals(List.of("select / a\"b"), keysOf(review));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              CREATE QUERY q AS SELECT titel FROM book WHERE isbn = ?                       | did you mean 'title'
              CREATE QUERY q AS SELECT title FROM book WHERE year > ? AND title > ?         | range
              CREATE QUERY q AS SELECT title FROM book WHERE year > ? ORDER BY title        | title
              CREATE ENTITY e (KEY (id int)) REFERENCES author                              | author_id
              CREATE ENTITY e (KEY (id int)) REFERENCES autor                               | did you mean 'author'
              CREATE ENTITY e (KEY (id int), VALUE (author_id uuid)) REFERENCES author      | uuid
              CREATE QUERY q AS SELECT id FROM e; CREATE ENTITY e (KEY (id int))            | further on
          EXPECT book (yaer DISTINCT 5)                                                 | did you mean 'year'
              EXPECT bok (RECORDS 5)                                                        | did you mean 'book'
          """)
  void refusesWhatCannotBeDesignedAtItsLine(String statement, String cause) {
    assertThatThrownBy(() -> Designer.design(Model.parse(LIBRARY + statement)))
        .isInstanceOf(ScriptException.class)
        .hasMessageContainingAll("model:4:", cause);
  }
}
