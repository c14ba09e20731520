package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file in FROM. */
class FileSelectsTest {
  private final Desk desk;

  FileSelectsTest(@TempDir Path directory) throws IOException {
    desk = new Desk(directory, "CREATE COLUMN FAMILY pupils (KEY (id int), VALUE (name text));");
    desk.save(
        "grades.csv", "Term 1\n\nPupil ID;Class;Grade\n1;b;9,5\n2;a;10\n1;b;12\n3;a;\n4;a;10\n");
    desk.save(
        "pupils.jsonl",
        "{\"id\":2,\"name\":\"Bob\"}\n{\"id\":1,\"name\":\"Ann\"}\n{\"name\":\"nobody\"}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 -2 30                                | bigint
          1 _ 30                                 | bigint NULL
          1 2.50                                 | decimal
          1 99999999999999999999                 | varint
          1.5 inf                                | double
          007 123                                | text
          +33612345678 +33612345679              | text
          1.2.3 10.0.12                          | text
          TRUE false                             | boolean
          F T                                    | text
          2010-12-31 31/12/2010                  | date
          2010-12-31 2010-12-31T08:00Z           | timestamp
          2010-12-31T08:00:00.000001             | datetime
          9:58 10:00                             | time
          9:58:00 30:00:30                       | interval
          123e4567-e89b-12d3-a456-426614174000   | uuid
          """)
  void aTypeHoldsAllTheCells(String cells, String type) throws IOException {
    desk.save("a.csv", "k,v\nx," + cells.replace(" ", "\nx,").replace("_", "") + "\n");
    assertThat(desk.run("DESCRIBE 'a.csv'").replaceFirst("  -- .*", ""))
        .endsWith("\nv " + type + "\n");
  }

  @Test
  void theLastCellCountsToo() throws IOException {
    desk.save("a.csv", "n\n" + "1\n".repeat(50_000) + "0.10\n");
    assertThat(desk.run("SELECT sum(n) FROM 'a.csv'")).isEqualTo("[50000.10]");
    assertThat(desk.run("SELECT r, n FROM 'a.csv' WITH number = 'r' ORDER BY r DESC LIMIT 2"))
        .isEqualTo("[50001, 0.10]\n[50000, 1]");
  }

  @Test
  void recordsComeInTheirOrderUnlessTheyAreSorted() {
    assertThat(desk.run("SELECT * FROM 'grades.csv' LIMIT 2"))
        .isEqualTo("[1, 'b', 9.5]\n[2, 'a', 10]");
    assertThat(
            desk.run(
                "SELECT rank(), \"Pupil ID\", avg(grade) AS mean FROM 'grades.csv' GROUP BY \"Pupil"
                    + " ID\" ORDER BY mean DESC LIMIT 2 WITH TIES"))
        .isEqualTo("[1, 1, 10.75]\n[2, 2, 10]\n[2, 4, 10]");
  }

  @Test
  void rowsNeedAKey() {
    String best = " ORDER BY class, grade DESC PER ROW LIMIT 1 WITH TIES";
    assertThat(desk.refusal("SELECT pupil_id FROM 'grades.csv'" + best)).contains("key = ");
    assertThat(desk.run("SELECT pupil_id FROM 'grades.csv' WITH key = 'class'" + best))
        .isEqualTo("[2]\n[4]\n[1]");
  }

  @Test
  void filesJoinEachOtherAndFamilies() {
    String names = "['Ann']\n['Bob']\n['Ann']";
    assertThat(
            desk.run("SELECT name FROM 'grades.csv' JOIN 'pupils.jsonl' ON pupils.id = pupil_id"))
        .isEqualTo(names);
    desk.run("INSERT INTO pupils SELECT id, name FROM 'pupils.jsonl' WHERE id IS NOT NULL");
    assertThat(desk.run("SELECT name FROM 'grades.csv' g JOIN pupils p ON p.id = g.pupil_id"))
        .isEqualTo(names);
    String reverse = "SELECT name, grade FROM pupils JOIN 'grades.csv' %s ON pupil_id = id";
    assertThat(desk.run(reverse.formatted("")).lines())
        .hasSize(3)
        .contains("['Ann', 12]", "['Bob', 10]");
    assertThat(desk.run(reverse.formatted("WITH duplicates = 'last'")))
        .isEqualTo("['Ann', 12]\n['Bob', 10]");
  }

  @Test
  void numbersWithAWordAmongThemAreNotSortedAsText() throws IOException {
    desk.save("a.csv", "name,grade\nAnn,9\nBob,abs\nCy,10\n");
    assertThat(desk.refusal("SELECT max(grade) FROM 'a.csv'"))
        .contains("line 3 has 'abs'", "null = 'abs'", "types = {'grade': 'text'}");
    assertThat(desk.refusal("SELECT * FROM 'a.csv' ORDER BY 2")).contains("line 3 has 'abs'");
    assertThat(desk.run("SELECT max(grade) FROM 'a.csv' WITH null = 'abs'")).isEqualTo("[10]");
    assertThat(desk.run("SELECT max(grade) FROM 'a.csv' WITH types = {'grade': 'text'}"))
        .isEqualTo("['abs']");
    assertThat(desk.run("SELECT * FROM 'a.csv' LIMIT 1")).isEqualTo("['Ann', '9']");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a,b/x,"1,234"      | decimal = ','
          a,b/x,03-04-2010   | date_order
          a,b/x,85%          | unit = '%'
          a,b/x,1/Total,1    | skip = ['Total']
          a,b/x,1,2          | line 2: it has 3 cells
          a,b,b/x,1,2        | columns 2 and 3
          x,1/y,2            | header = false
          """)
  void whatIsAmbiguousIsRefused(String lines, String message) throws IOException {
    desk.save("a.csv", lines.replace('/', '\n'));
    assertThat(desk.refusal("SELECT a, b FROM 'a.csv'")).contains(message);
  }

  @Test
  void quotesAroundEveryCellSayNothing() throws IOException {
    String lines = "\"name\",\"note\",\"n\"\n\"Ann\",\"\",\"1\"\n\"Bob\",\"late\",\"2\"\n";
    desk.save("a.csv", lines);
    assertThat(desk.run("SELECT count(note), sum(n) FROM 'a.csv'")).isEqualTo("[1, 3]");
    desk.save("a.csv", lines + "\"Total\",\"\",\"3\"\n");
    assertThat(desk.refusal("SELECT sum(n) FROM 'a.csv'")).contains("skip = ['Total']");
  }

  @Test
  void numbersInJsonStringsSortAsNumbers() throws IOException {
    desk.save("a.jsonl", "{\"n\":\"9.5\",\"zip\":\"007\"}\n{\"n\":\"10\",\"zip\":\"120\"}\n");
    assertThat(desk.run("SELECT max(n), min(zip) FROM 'a.jsonl'")).isEqualTo("[10, '007']");
  }

  @Test
  void aDateThatIsSavedAsANumberIsOneUntilTheOptionsSayOtherwise() throws IOException {
    desk.save("a.csv", "name,born\nAnn,40543\n");
    String select = "SELECT born FROM 'a.csv'";
    assertThat(desk.run(select)).isEqualTo("[40543]");
    assertThat(desk.run(select + " WITH types = {'born': 'date'} AND epoch = 'spreadsheet'"))
        .isEqualTo("['2010-12-31']");
  }

  @Test
  void timesOfDaySortAsTimes() throws IOException {
    desk.save("a.csv", "at,lap\n9:58,9:10\n10:00 AM,25:10\n1:05 pm,8:00\n");
    assertThat(desk.run("SELECT at FROM 'a.csv' ORDER BY at DESC"))
        .isEqualTo("['13:05:00']\n['10:00:00']\n['09:58:00']");
    assertThat(desk.refusal("SELECT max(lap) FROM 'a.csv'"))
        .contains("line 2 has '9:10'", "duration_format");
  }

  @Test
  void aHeaderWithPunctuationGivesANameThatNeedsNoQuotes() throws IOException {
    desk.save("a.csv", "Order #,Unit price ($),Paid?,Weight (kg),VAT %\n1,2,yes,4,5\n");
    assertThat(desk.run("SELECT order_no, unit_price, paid, weight_kg, vat_pct FROM 'a.csv'"))
        .isEqualTo("[1, 2, 'yes', 4, 5]");
    assertThat(desk.run("SELECT \"Unit price ($)\" FROM 'a.csv'")).isEqualTo("[2]");
    desk.save("a.csv", "Price ($),Price (€)\n1,2\n");
    assertThat(desk.run("DESCRIBE 'a.csv'")).contains("\"Price ($)\"", "\"Price (€)\"");
  }

  @Test
  void aColumnThatIsNotAskedForIsInNoDoubt() throws IOException {
    desk.save("a.csv", "a,b\nx,03/04/2010\n");
    assertThat(desk.run("SELECT a FROM 'a.csv'")).isEqualTo("['x']");
  }

  @Test
  void aPreparedStatementReadsTheFileAsItIsNow() throws IOException {
    Prepared greatest =
        desk.session()
            .prepare(
                "SELECT max(a) FROM "
                    + Values.toLiteral(desk.directory().resolve("a.csv").toString())
                    + " WITH null = ?");
    desk.save("a.csv", "a\n1\n-\n");
    assertThat(greatest.query("-").toList()).hasToString("[[1]]");
    desk.save("a.csv", "a\nx\ny\n");
    assertThat(greatest.query("y").toList()).hasToString("[['x']]");
  }

  @Test
  void nothingThatIsStoredNamesAFile() {
    assertThat(desk.refusal("CREATE QUERY q AS SELECT * FROM 'grades.csv'"))
        .contains("cannot read a file");
    assertThat(
            desk.refusal(
                "CREATE VIEW v AS SELECT class, count(*) AS n FROM 'grades.csv' GROUP BY class"))
        .contains("cannot read a file");
    assertThat(desk.refusal("SELECT * FROM grades.csv")).contains("single quotes");
  }
}
