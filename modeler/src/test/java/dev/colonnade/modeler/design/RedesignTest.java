package dev.colonnade.modeler.design;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The model is the source, also within a design's own output. */
class RedesignTest {
  private static final String MODEL =
      """
      CREATE ENTITY author (KEY (author_id int), VALUE (name text));
      CREATE ENTITY book (KEY (isbn text), VALUE (title text, year int, author_id int)) REFERENCES author;

      -- Newest first.
      CREATE QUERY of_year AS SELECT title FROM book WHERE year = ?;
      CREATE QUERY by_name AS SELECT title, year FROM book WHERE name = ?;
      """;
  private static final String DESIGN = design(MODEL);

  private static String design(String text) {
    return Designer.design(Reading.of(List.of(Source.of("model", text)), Dialect.DDL));
  }

  private static Schema schemaOf(String text) {
    return Model.parse(design(text)).schema();
  }

  @Test
  void aFamilyFollowsItsEntity() {
    UnaryOperator<String> edit =
        text ->
            text.replaceFirst("title text, year int", "title text, pages int NULL, year bigint");
    assertEquals(design(edit.apply(MODEL)), design(edit.apply(DESIGN)));
    assertThat(Review.of(Model.parse(edit.apply(DESIGN))).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.isError()).isTrue();
              assertThat(finding.message()).contains("lacks the field 'pages'");
            });
  }

  @Test
  void aFamilyOfTheUsersMustAgreeWithItsEntity() {
    assertThatThrownBy(
            () ->
                design(
                    MODEL
                        + "CREATE COLUMN FAMILY author (KEY (author_id int), VALUE (name text"
                        + " NULL));"))
        .hasMessageContainingAll("model:7:", "it has name text NULL, and the entity name text");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          book_by_year WHERE year = ? | book_by_year WHERE title = ?   | book WHERE year = ? | book WHERE title = ?
          book_by_year WHERE year = ? | book WHERE isbn = ?            | book WHERE year = ? | book WHERE isbn = ?
          book_by_name WHERE name = ? | book WHERE author_id = ?       | book WHERE name = ? | book WHERE author_id = ?
          book_by_name WHERE name = ? | book_by_name WHERE title = ?   | book WHERE name = ? | book JOIN author USING (author_id) WHERE title = ?
          book WHERE name = ?         | book WHERE title = ?           | book WHERE name = ? | book WHERE title = ?
          """)
  void theViewOfAnEditedQueryGoes(String designed, String edited, String original, String meant) {
    assertThat(DESIGN).contains(designed);
    assertEquals(
        schemaOf(MODEL.replace(original, meant)), schemaOf(DESIGN.replace(designed, edited)));
  }

  @Test
  void aViewOfTheUsersKeepsWhatItRestsOn() {
    String text = DESIGN + "CREATE VIEW mine FROM book_by_name (KEY (year), COLUMN (isbn));\n";
    assertThat(schemaOf(text).tables())
        .map(table -> table.name().name().toString())
        .contains("book_by_name", "mine");
    assertEquals(design(text), design(design(text)));
  }

  @Test
  void anErrorHasTheLineOfTheUsersFile() {
    assertThatThrownBy(() -> design(DESIGN + "SELECT titel FROM book WHERE isbn = ?"))
        .hasMessageContaining("model:" + (DESIGN.lines().count() + 1) + ":8");
  }

  @Test
  void aDesignThatWasSavedOnWindowsIsTheSameDesign() {
    assertEquals(schemaOf(DESIGN), schemaOf(DESIGN.replace("\n", "\r\n")));
  }

  @Test
  void textInAQueryStaysText() {
    DesignerTest.design(
        MODEL
            + "CREATE QUERY q AS SELECT 'a\n"
            + "; DROP QUERY by_name;\r"
            + "--   \u2028b' AS x, name -- why\n"
            + " FROM book WHERE title = ?; SELECT name FROM book WHERE year = 1");
  }
}
