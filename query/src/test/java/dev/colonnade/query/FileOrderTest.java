package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What looks like numbers, dates or times is sorted by value, or the SELECT is refused. */
class FileOrderTest {
  private static final String IN_ORDER = "['a']\n['b']\n['c']";

  private final Desk desk;

  FileOrderTest(@TempDir Path directory) {
    desk = new Desk(directory, "CREATE COLUMN FAMILY t (KEY (k text), VALUE (v text));");
  }

  /** Saves three values, the least first, for the keys a, b and c in another order. */
  private void save(String values) throws IOException {
    desk.save(
        "a.csv", "k\tv\nc\t%3$s\na\t%1$s\nb\t%2$s\n".formatted((Object[]) values.split(" < ")));
  }

  private static String sorted(String file) {
    return "SELECT k FROM " + file + " ORDER BY v";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9:30:00 < 32:15:00 < 100:00:00",
        "-0:30:00 < 0:10:00 < 1:00:00",
        "9:58.5 < 59:58.0 < 1:02:03",
        "PT45M < PT2H < P1D",
        "007 < 050 < 120",
        "2018-08 < 2018-12 < 2019-01",
        "12 kg < 15 kg < 20 kg",
        "10A < 3B < 9C",
        "Room 1 < Room 10 < Room 2"
      })
  void sortsWithNoOption(String values) throws IOException {
    save(values);
    assertThat(desk.run(sorted("'a.csv'"))).isEqualTo(IN_ORDER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          38:10 < 59:58 < 1:02:03                             | duration_format = 'm:ss'
          18:10 < 19:58 < 1:02:03                             | duration_format = 'm:ss'
          1:02:03 < 9:30 < 32:15                              | duration_format = 'h:mm'
          7:15:20 < 8:30 < 10:00                              | types = {'v': 'time'}
          45m < 1h30m < 10h                                   | types = {'v': 'duration'}
          Fri Aug 10 2018 < Wed Jan 30 2019 < Sun May 12 2019 | date_format = 'EEE MMM d yyyy'
          30-Aug-18 < 1-Jan-19 < 12-May-19                    | date_format = 'd-MMM-yy'
          31.12.10 < 01.02.11 < 15.03.11                      | date_format = 'd.M.yy'
          Fri Aug 10 09:00:00 UTC 2018 < Wed Jan 30 09:00:00 UTC 2019 < Sun May 12 09:00:00 UTC 2019 | date_format = 'EEE MMM d H:mm:ss z yyyy'
          10/Aug/2018:12:00:00 +0200 < 30/Jan/2019:08:00:00 +0100 < 12/May/2019:08:00:00 +0200 | date_format = 'd/MMM/yyyy:H:mm:ss XX'
          9 kg < 12 kg < 100 kg                               | unit = 'kg'
          007 < 12 < 100                                      | types = {'v': 'varint'}
          """)
  void isRefusedWithAnOptionThatSortsIt(String values, String option) throws IOException {
    save(values);
    assertThat(desk.refusal(sorted("'a.csv'"))).contains("'v' has", option);
    assertThat(desk.run(sorted("'a.csv' WITH " + option))).isEqualTo(IN_ORDER);
    assertThat(desk.run("SELECT k, v FROM 'a.csv'")).hasLineCount(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Aug 2018 < Jan 2019 < May 2019",
        "12/2018 < 01/2019 < 05/2019",
        "août 2018 < janvier 2019 < mai 2019",
        "1.2.3 < 1.9.0 < 1.10.0",
        "(1,234) < 5 kg < 100",
        "5 < 2010-12-31 < 10:00"
      })
  void whatHasNoTypeIsSortedAsTextOnlyIfTheOptionsSaySo(String values) throws IOException {
    save(values);
    String option = "types = {'v': 'text'}";
    assertThat(desk.refusal(sorted("'a.csv'"))).contains(option);
    assertThat(desk.run(sorted("'a.csv' WITH " + option))).hasLineCount(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(v) FROM %s",
        "SELECT k FROM %s WHERE v > '2019-01-01'",
        "SELECT k FROM %s WHERE v = '2019-01-30'",
        "SELECT k FROM %s WHERE (v, k) < ('2019-01-01', 'b')",
        "SELECT year(v) FROM %s",
        "SELECT v AS w FROM %s ORDER BY w",
        "SELECT k, v FROM %s ORDER BY 2",
        "SELECT * FROM %s ORDER BY 2",
        "SELECT k FROM %s ORDER BY coalesce(v, v)"
      })
  void everyWayOfComparingIsRefused(String select) throws IOException {
    save("Fri Aug 10 2018 < Wed Jan 30 2019 < Sun May 12 2019");
    String option = "date_format = 'EEE MMM d yyyy'";
    assertThat(desk.refusal(select.formatted("'a.csv'"))).contains(option);
    assertThat(desk.run(select.formatted("'a.csv' WITH " + option))).isNotEmpty();
  }

  @Test
  void whatFollowsManyWordsCountsToo() throws IOException {
    desk.save(
        "a.csv", "k,v\n" + "a,some\nb,none\n".repeat(1000) + "c,9 kg\nd,12 kg\n".repeat(1200));
    assertThat(desk.refusal(sorted("'a.csv'"))).contains("which no type reads");
  }

  @Test
  void elapsedTimesCompareByTheirLength() throws IOException {
    save("9:30:00 < 24:00:00 < 32:15:00");
    assertThat(desk.run("SELECT min(v), max(v) FROM 'a.csv'")).isEqualTo("['PT9H30M', 'PT32H15M']");
    assertThat(desk.run("SELECT k FROM 'a.csv' WHERE v >= 'P1D' ORDER BY v DESC"))
        .isEqualTo("['c']\n['b']");
  }

  @Test
  void numbersInTextCellsAreGroupedAsTextAndSortedOnlyByOption() {
    desk.run(
        "INSERT INTO t VALUES ('a', '1.1'), ('b', '1.10'), ('c', '10'), ('d', '9'); COPY t TO"
            + " 'a.xlsx'");
    assertThat(desk.run("SELECT v, count(*) FROM 'a.xlsx' GROUP BY v")).hasLineCount(4);
    assertThat(desk.run("SELECT k FROM 'a.xlsx' WHERE v = '1.10'")).isEqualTo("['b']");
    String option = "types = {'v': 'decimal'}";
    assertThat(desk.refusal("SELECT max(v) FROM 'a.xlsx'"))
        .contains("row 2 has '1.1' as text", option);
    assertThat(desk.refusal("SELECT sum(v) FROM 'a.xlsx'")).contains(option);
    assertThat(desk.run("SELECT max(v) FROM 'a.xlsx' WITH " + option)).isEqualTo("[10]");
  }

  @Test
  void theHeadersAndCellsOfAGradebookAreHeldToTheSameRule() throws IOException {
    desk.save("a.csv", "runner,9,10\nIda,59:58,38:10\nJo,1:02:03,40:00\n");
    String file = "'a.csv' WITH unpivot = ['week', 'finish']";
    assertThat(desk.refusal("SELECT runner, week FROM " + file + " ORDER BY week"))
        .contains("types = {'week': 'bigint'}");
    String slowest = "SELECT runner, max(finish) FROM " + file + "%s GROUP BY runner";
    assertThat(desk.refusal(slowest.formatted(""))).contains("duration_format = 'm:ss'");
    assertThat(desk.run(slowest.formatted(" AND duration_format = 'm:ss'")))
        .isEqualTo("['Ida', 'PT59M58S']\n['Jo', 'PT1H2M3S']");
  }

  @Test
  void aHeaderWithNoRecordsHasFieldsOfWhateverTypeIsNeeded() throws IOException {
    desk.save("a.csv", "name,grade,day\n");
    assertThat(desk.run("SELECT count(*), sum(grade), max(year(day)) FROM 'a.csv'"))
        .isEqualTo("[0, NULL, NULL]");
    assertThat(
            desk.run(
                "SELECT * FROM 'a.csv' WHERE grade > 10 AND name = 'Ann' AND day < '2011-01-01'"))
        .isEmpty();
    assertThat(
            desk.run(
                "SELECT rank(), name, round(avg(grade), 2) AS mean FROM 'a.csv' GROUP BY name ORDER"
                    + " BY mean"))
        .isEmpty();
  }
}
