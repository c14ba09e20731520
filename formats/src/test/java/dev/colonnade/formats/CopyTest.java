package dev.colonnade.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give what a clean one gives, or a message; never something else. */
class CopyTest {
  private static final String CLEAN =
      """
      student_id,name,grade,passed,day
      1,Zoé,15.5,true,2010-12-31
      2,"Lee, Al",1234,false,2010-04-03
      """;

  private static final String UNPIVOT = "unpivot = ['subject', 'grade']";

  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY marks (KEY (student_id int), VALUE (name text, grade decimal NULL, passed boolean NULL, day date NULL));
      CREATE COLUMN FAMILY book (KEY (subject text), COLUMN (pupil text), VALUE (grade decimal, n int NULL));
      CREATE COLUMN FAMILY texts (KEY (id int), VALUE (s text NULL, at timestamp NULL));
      """;

  private final Path directory;
  private Folder folder;

  CopyTest(@TempDir Path directory) {
    this.directory = directory;
    declare(SCHEMA);
  }

  /** Starts again, with an empty store. */
  private void declare(String schema) {
    folder = new Folder(directory, schema);
  }

  private String copy(String family, String name, byte[] content, String options)
      throws IOException {
    Files.write(directory.resolve(name), content);
    return folder.copy(
        family + " FROM '" + name + "'" + (options.isEmpty() ? "" : " WITH " + options));
  }

  private String copy(String family, String csv, String options) throws IOException {
    return copy(family, "a.csv", csv.getBytes(UTF_8), options);
  }

  private String contentOf(String family) {
    return folder.contentOf(family);
  }

  static Stream<Arguments> ordinaryFiles() {
    String semicolons = CLEAN.replaceAll(",(?! )", ";");
    return Stream.of(
        Arguments.of(CLEAN, ""),
        Arguments.of("\uFEFF" + CLEAN.replace("\n", "\r\n").strip(), ""),
        Arguments.of(CLEAN.replace('\n', '\r'), ""),
        Arguments.of(semicolons.replace("15.5", "15,5").replace("1234", "1 234"), ""),
        Arguments.of(semicolons.replace(';', '\t'), ""),
        Arguments.of(semicolons.replace(';', '|'), ""),
        Arguments.of(
            "sep=;\n\"Class\" of 2010, term 1\n\n;;;;\n" + semicolons + ";;;;\n\n\"\";\"\"\n", ""),
        Arguments.of(
            CLEAN
                .replace("student_id,name", " Student ID ,\"NAME\"")
                .replace(",Zoé,", " ,  Zoé , ")
                .replace(",\"Lee", ", \"Lee"),
            ""),
        Arguments.of(CLEAN.replace("\n", ",,\n").replace("1,Zoé", "1.0,Zoé"), ""),
        Arguments.of(CLEAN.replace("true", "Yes").replace("false", "0"), ""),
        Arguments.of(
            CLEAN.replace("2010-12-31", "12/31/2010").replace("2010-04-03", "4/3/2010"), ""),
        Arguments.of(
            """
            day,name,student_id,grade,passed
            03.04.2010,"Lee, Al",2,1234,n
            31.12.2010,Zoé,1,15.5,y
            """,
            ""),
        Arguments.of(
            CLEAN.replace("2010-12-31", "2010/12/31 00:00").replace("2010-04-03", "3 Apr 2010"),
            ""),
        Arguments.of(CLEAN.replace("2010-04-03", "03/04/2010"), "date_order = 'dmy'"),
        Arguments.of(CLEAN.replace("1234", "\"1,234\""), "decimal = '.'"),
        Arguments.of(
            CLEAN.replace("1,Zoé", "1e+00,Zoé").replace("2010-12-31", "2010/12/31 12:00 AM GMT+1"),
            ""),
        Arguments.of(CLEAN.replace("\n2,", "\n2.00E+00,"), ""),
        Arguments.of(CLEAN.replace("student_id", "\"\""), "fields = {'student_id': ''}"),
        Arguments.of(CLEAN.replace("grade", "G3"), "fields = {'grade': 'g3'}"),
        Arguments.of(CLEAN.replace("student_id", "code"), "number = 'student_id'"));
  }

  @ParameterizedTest
  @MethodSource("ordinaryFiles")
  void readsTheSame(String csv, String options) throws IOException {
    copy("marks", csv, options);
    assertThat(contentOf("marks"))
        .isEqualTo(
            "[1, 'Zoé', 15.5, true, '2010-12-31'], [2, 'Lee, Al', 1234, false, '2010-04-03']");
  }

  static Stream<Arguments> refusedFiles() {
    return Stream.of(
        Arguments.of(
            "1234", "abs", "line 3: field 'grade': 'abs' is not a valid decimal", "null = 'abs'"),
        Arguments.of(
            "1234", "\"1,234\"", "line 3: field 'grade': '1,234' is ambiguous", "decimal = ','"),
        Arguments.of(
            "15.5,true,2010-12-31\n2,\"Lee, Al\",1234",
            "1.234,true,\n2,Al,\"15,5\"",
            "'1.234' is ambiguous",
            "decimal = ','"),
        Arguments.of(
            "2010-04-03",
            "03/04/2010",
            "line 3: field 'day': '03/04/2010' is ambiguous",
            "date_order"),
        Arguments.of("2010-04-03", "31/12/10", "its year has no century", "four digits"),
        Arguments.of(
            "2010-12-31\n2,\"Lee, Al\",1234,false,2010-04-03",
            "31/12/2010\n2,Al,1,n,12/31/2010",
            "line 3: field 'day': '12/31/2010' is not in the order",
            "one way"),
        Arguments.of("Zoé", "\"Zoé", "line 2: text follows the closing quote", "written twice"),
        Arguments.of("Al\"", "Al", "line 3: a quote is opened and never closed", "written twice"),
        Arguments.of(
            "\"Lee, Al\"",
            "Lee, Al",
            "line 3: it has 6 cells, but the header has 5",
            "double quotes"),
        Arguments.of(
            ",false,2010-04-03\n",
            "",
            "line 3: it has 3 cells, but the header has 5",
            "all its cells"),
        Arguments.of("Zoé", "", "line 2: field 'name' needs a value", "NULL"),
        Arguments.of("name", "nom", "line 1: the header has no 'name'", "fields = {'name'"),
        Arguments.of("passed", "grade", "columns 3 and 4 both have the header 'grade'", "rename"),
        Arguments.of(
            "\n2,",
            "\n1,",
            "lines 2 and 3 have the same key and name (student_id = 1), so one would overwrite the"
                + " other: 1 of 2 records would be lost",
            "duplicates = 'first'"),
        Arguments.of(
            "\n2,",
            "\n1.23457E+15,",
            "line 3: field 'student_id': '1.23457E+15' may have been rounded",
            "all their digits"),
        Arguments.of("\n2,", "\n1.23e+09,", "may have been rounded", "all their digits"),
        Arguments.of(
            "\n2,", "\nTotal,", "line 3: 'Total' sounds like a summary", "skip = ['Total']"),
        Arguments.of("15.5", "77%", "line 2: field 'grade'", "the number alone"),
        Arguments.of("15.5", "#DIV/0!", "line 2: field 'grade'", "null = '#DIV/0!'"),
        Arguments.of("Zoé", "\\N", "line 2: field 'name': '\\N' is ambiguous", "null = '\\N'"),
        Arguments.of(
            "Zoé",
            "\\\"Zoé\\\"",
            "line 2: field 'name': a backslash stands before each quote",
            "escape = '\\'"),
        Arguments.of("student_id,name,grade,passed,day\n", "", "line 1", "header = false"),
        Arguments.of(
            CLEAN,
            "student_id;name;grade\n1;a;1.234\n2;b;980\n",
            "line 2: '1.234' is ambiguous",
            "decimal = ','"),
        Arguments.of(CLEAN, "", "the file is empty", "header"));
  }

  @ParameterizedTest
  @MethodSource("refusedFiles")
  void isRefusedWithItsCauseAndChangesNothing(
      String before, String after, String problem, String help) {
    assertThatThrownBy(() -> copy("marks", CLEAN.replace(before, after), ""))
        .hasMessageContaining(problem)
        .hasMessageContaining(help);
    assertThat(contentOf("marks")).isEmpty();
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    byte[] latin =
        (CLEAN.replace("é", "e") + "\n".repeat(20_000) + "3,Zoé,1,y,\n")
            .getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> copy("marks", "a.csv", latin, ""))
        .hasMessageContaining("line 20004: the text is not UTF-8");
    assertThatThrownBy(() -> copy("marks", "a.csv", CLEAN.getBytes(StandardCharsets.UTF_16), ""))
        .hasMessageContaining("line 1: the text is not UTF-8");
    copy("marks", "a.csv", latin, "encoding = 'windows-1252'");
    assertThat(contentOf("marks")).contains("[3, 'Zoé'");
  }

  @Test
  void duplicatesCanBeSettledAndWhatIsLeftOutIsListed() throws IOException {
    String csv = "id,s,other\n1,a,x\n1,b,x\n";
    assertThat(copy("texts", csv, "duplicates = 'first'"))
        .contains(
            "copied 1 record",
            "left out 1 duplicate",
            "skipped headers: other",
            "fields with no header: at");
    assertThat(contentOf("texts")).isEqualTo("[1, 'a', NULL]");
    copy("texts", csv, "duplicates = 'last' AND constants = {'at': '2010-12-31 08:00'}");
    assertThat(contentOf("texts")).isEqualTo("[1, 'b', '2010-12-31T08:00:00Z']");
  }

  @Test
  void aWordInTheDataIsNotTakenForTheHeader() {
    assertThatThrownBy(() -> copy("texts", "Code,Note\n1,a\nid,b\n2,c\n", ""))
        .hasMessageContaining("line 1: the header has no 'id'");
  }

  @Test
  void aRecordThatIsAllNullsSurvives() throws IOException {
    declare("CREATE COLUMN FAMILY one (VALUE (s text NULL))");
    copy("one", "s\n\n", "");
    assertThat(contentOf("one")).isEqualTo("[NULL]");
  }

  @Test
  void aGradebookHasASubjectInEachColumn() throws IOException {
    String csv = "Pupil;Maths;Français;Total\nZoé;15,5;abs;15,5\nAl;;9;9\n";
    copy(
        "book",
        csv,
        "unpivot = ['subject', 'grade'] AND headers = ['Maths', 'Français'] AND null = 'abs' AND"
            + " number = 'n'");
    assertThat(contentOf("book")).isEqualTo("['Français', 'Al', 9, 2], ['Maths', 'Zoé', 15.5, 1]");
    assertThatThrownBy(() -> copy("book", csv, UNPIVOT))
        .hasMessageContainingAll("line 1: the column 'Total'", "headers = ['Maths', 'Français']");
    assertThatThrownBy(
            () -> copy("book", csv.replace("Total", "Latin").replace("9;9", "9;8"), UNPIVOT))
        .hasMessageContainingAll(
            "line 2: under 'Français': field 'grade'", "null = 'abs'", "headers = ");
  }

  @Test
  void aGradebooksSummariesAreNotTakenForStudentsWhereverTheyStand() throws IOException {
    String csv =
        "pupil;Maths\nCoef.;2\nZoé;15\nMean;9\n;\nMoyenne ;12\nMax;15\nsigned, the head\n\n";
    assertThatThrownBy(() -> copy("book", csv, UNPIVOT + " AND footer = 1"))
        .hasMessageContainingAll("line 4", "skip = ['Mean']");
    String options = UNPIVOT + " AND footer = 1 AND keep = 'Mean' AND skip = ['coef.', 'Moyenne'";
    assertThatThrownBy(() -> copy("book", csv, options + "]"))
        .hasMessageContainingAll("line 7", "skip = ['coef.', 'Moyenne', 'Max']");
    assertThat(copy("book", csv, options + ", 'Max']"))
        .contains("skipped lines: 2 (Coef.), 6 (Moyenne), 7 (Max), 8 (signed, the head)");
    assertThat(contentOf("book"))
        .isEqualTo("['Maths', 'Mean', 9, NULL], ['Maths', 'Zoé', 15, NULL]");
  }

  @Test
  void skipGoesByWhatNamesALineAndNotByItsValues() throws IOException {
    copy("texts", "id\ts\n1\tAverage\n2\t{\"t\":\"\\\"\"}\nAverage\t3\n", "skip = 'Average'");
    assertThat(contentOf("texts")).isEqualTo("[1, 'Average', NULL], [2, '{\"t\":\"\\\"\"}', NULL]");
  }

  @Test
  void aGradebookMayHaveAnIndexAndAStudentNamedMax() throws IOException {
    assertThat(copy("book", ",pupil,Maths\n0,Max,15\n", UNPIVOT))
        .contains("skipped the first column");
    assertThat(contentOf("book")).isEqualTo("['Maths', 'Max', 15, NULL]");
  }

  @Test
  void aTotalUnderAPlainFileIsRefused() throws IOException {
    String csv = "pupil,grade\nZoé,15\ntotal,1\nAverage,8\n\n";
    String options = "constants = {'subject': 'Maths'}";
    assertThatThrownBy(() -> copy("book", csv, options))
        .hasMessageContainingAll("line 4", "skip = ['Average']");
    assertThat(copy("book", csv, options + " AND skip = 'Average'")).contains("copied 2 records");
  }

  @Test
  void aNameWithDecomposedAccentsIsFoundAsItIsTyped() throws IOException {
    copy("book", "subject,pupil,grade\nE\u0301te\u0301,Zoe\u0308,2\n", "");
    copy(
        "book",
        "a.jsonl",
        "{\"subject\":\"E\u0301te\u0301\",\"pupil\":\"Al\",\"grade\":3}".getBytes(UTF_8),
        "");
    copy("book", "subject,pupil,grade\nE\u0301te\u0301,as it is,4\n", "normalize = false");
    assertThat(contentOf("book"))
        .isEqualTo(
            "['E\u0301te\u0301', 'as it is', 4, NULL], ['Été', 'Al', 3, NULL], ['Été', 'Zoë', 2,"
                + " NULL]");
  }

  @Test
  void accentsAreJoinedBeforeACellIsJudged() throws IOException {
    copy("texts", "id,s,at\n1,\"Le\u0301a, B\",1 fe\u0301vrier 2021\n", "");
    copy("texts", "\"id\",\"s\"\n\"2\",\"Le\u0301a\"\n", "");
    copy("texts", "s\n\"Le\u0301a, C\"\n", "constants = {'id': 3}");
    assertThat(contentOf("texts"))
        .isEqualTo("[1, 'Léa, B', '2021-02-01T00:00:00Z'], [2, 'Léa', NULL], [3, 'Léa, C', NULL]");
    assertThatThrownBy(() -> copy("book", "pupil,Maths\nAl,9\nMe\u0301diane,9\n", UNPIVOT))
        .hasMessageContaining("skip = ['Médiane']");
  }

  @Test
  void jsonKeepsTheDigitsAndJoinsTheAccentsOfElements() throws IOException {
    declare("CREATE COLUMN FAMILY one (VALUE (v map<text, decimal>))");
    copy("one", "a.jsonl", "{\"v\": {\"e\\u0301\": 0.12345678901234567890}}".getBytes(UTF_8), "");
    assertThat(contentOf("one")).isEqualTo("[{'é': 0.12345678901234567890}]");
  }

  @Test
  void aBareNaAmongQuotedTextIsNotTakenForText() throws IOException {
    String fromR = "\"id\",\"s\"\n1,NA\n2,\"NA\"\n";
    assertThatThrownBy(() -> copy("texts", fromR, "")).hasMessageContaining("null = 'NA'");
    copy("texts", fromR, "null = 'NA'");
    copy("texts", "id,s\n3,NA\n", "");
    assertThat(contentOf("texts")).isEqualTo("[1, NULL, NULL], [2, 'NA', NULL], [3, 'NA', NULL]");
  }

  @Test
  void whatAnImportWouldDoubtIsExportedInQuotes() {
    declare("CREATE COLUMN FAMILY words (KEY (\"a,b\" text))");
    folder.put("words", "('NA'), ('Total'), ('\\N'), ('x\\\"')");
    folder.copy("words TO 'words.csv'");
    folder.copy("words FROM 'words.csv'");
    assertThat(contentOf("words")).isEqualTo("['NA'], ['Total'], ['\\N'], ['x\\\"']");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          array  | ['it''s', 'b']                        | ['it''s', 'b']
          array  | {1, -2.5}                             | [1, -2.5]
          array  | {}                                    | []
          array  | (True, null, 0xcafe, {'a'})           | [true, NULL, 0xcafe, ['a']]
          map    | {1: 'one', 2: 'two'}                  | {1: 'one', 2: 'two'}
          map    | {street: 'Rue Haute', zips: [75011]}  | {'street': 'Rue Haute', 'zips': [75011]}
          map    | {a: , b: 1}                           | {'a': NULL, 'b': 1}
          array  | {007,""b, c"",NULL}                   | ['007', 'b, c', NULL]
          interval | 225:07:02.5                         | 'PT225H7M2.5S'
          interval | -1y2mo3d4h5ms                       | 'P-1Y-2M-3DT-4H-0.005S'
          date   | 20210515                              | '2021-05-15'
          date   | 1er août 2021                         | '2021-08-01'
          date   | 15 de mayo de 2021                    | '2021-05-15'
          date   | 3. März 2021                          | '2021-03-03'
          timestamp | Monday, May 3rd, 2021 at 8:05 PM   | '2021-05-03T20:05:00Z'
          blob   | \\xcafe                               | 0xcafe
          double | -inf                                  | -Infinity
          """)
  void valuesReadAsOtherProgramsExportThem(String type, String cell, String value)
      throws IOException {
    declare("CREATE COLUMN FAMILY one (VALUE (v " + type + "))");
    copy("one", "v\n\"" + cell + "\"\n", "");
    assertThat(contentOf("one")).isEqualTo("[" + value + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamp | 1700000000000 | epoch = 'milliseconds'    | '2023-11-14T22:13:20Z'
          timestamp | 1700000000.25 | epoch = 'seconds'         | '2023-11-14T22:13:20.250Z'
          timestamp | 20210515      | date_format = 'yyyyMMdd'  | '2021-05-15T00:00:00Z'
          date      | 40543         | epoch = 'spreadsheet'     | '2010-12-31'
          date      | 31/12/10      | date_format = 'd/M/yy'    | '2010-12-31'
          date      | 01/30/17      | date_format = 'M/d/yy'    | '2017-01-30'
          date      | 17-01-30      | date_format = 'yy-M-d'    | '2017-01-30'
          timestamp | 1/30/17 8:05 PM | date_format = 'M/d/yy h:mm a' | '2017-01-30T20:05:00Z'
          interval  | 59:58         | duration_format = 'm:ss'  | 'PT59M58S'
          decimal   | 85.00 %       | unit = '%'                | 85.00
          decimal   | -$1,234.50    | unit = '$'                | -1234.50
          int       | 15/20         | unit = '/20'              | 15
          """)
  void aRefusalNamesTheOptionThatSettlesIt(String type, String cell, String option, String value)
      throws IOException {
    declare("CREATE COLUMN FAMILY one (VALUE (v " + type + "))");
    assertThatThrownBy(() -> copy("one", "v\n\"" + cell + "\"\n", "")).hasMessageContaining(option);
    copy("one", "v\n\"" + cell + "\"\n", option);
    assertThat(contentOf("one")).isEqualTo("[" + value + "]");
  }

  @Test
  void messagePacksOwnTimestampIsATime() throws IOException {
    copy("texts", "a.msgpack", HexFormat.of().parseHex("9301a161d6ff6553f100"), "");
    assertThat(contentOf("texts")).isEqualTo("[1, 'a', '2023-11-14T22:13:20Z']");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "['a'",
        "['a' 'b']",
        "['a'] x",
        "{'a': 1, 'b'}",
        "{'a': 1, 'a': 2}",
        "[a]",
        "'a'",
        "{a,}",
        "{a b}",
        "[1] -- 2]"
      })
  void aBrokenCollectionIsRefused(String cell) {
    declare("CREATE COLUMN FAMILY one (VALUE (v array))");
    assertThatThrownBy(() -> copy("one", "v\n\"" + cell + "\"\n", ""))
        .hasMessageContainingAll("line 2", "is not JSON");
  }

  @Test
  void nullsAndFormulasSurviveExportAndImport() throws IOException {
    folder.put(
        "texts",
        "(1, NULL), (2, ''), (3, 'NULL'), (4, '=1+1'), (5, '''@x'), (6," + " '-1'), (7, ' a')");
    String before = contentOf("texts");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    folder.copy("texts TO STDOUT", new CopyStreams(InputStream.nullInputStream(), out));
    assertThat(out.toString(UTF_8))
        .isEqualTo("id,s,at\n1,,\n2,\"\",\n3,NULL,\n4,'=1+1,\n5,''@x,\n6,-1,\n7,\" a\",\n");
    declare(SCHEMA);
    folder.copy(
        "texts FROM STDIN", new CopyStreams(new ByteArrayInputStream(out.toByteArray()), out));
    assertThat(contentOf("texts")).isEqualTo(before);
  }

  @Test
  void aFailedExportLeavesTheOldFile() throws IOException {
    folder.put("texts", "(1, '成绩')");
    Path file = Files.writeString(directory.resolve("out.csv"), "old");
    assertThatThrownBy(() -> folder.copy("texts TO '" + file + "' WITH encoding = 'ISO-8859-1'"))
        .hasMessageContaining("cannot be written in ISO-8859-1");
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("out.csv");
  }

  @Test
  void jsonLinesKeepDigitsAndNameTheirLine() throws IOException {
    String lines = "{\"Student ID\": 1, \"name\": \"Zoé\", \"grade\": 17.50, \"other\": [{}]}\n\n";
    assertThatThrownBy(
            () ->
                copy(
                    "marks",
                    "a.jsonl",
                    (lines + "{\"student_id\": 2, \"name\": }").getBytes(UTF_8),
                    ""))
        .hasMessageContaining("line 3: it is not JSON");
    assertThatThrownBy(() -> copy("marks", "a.jsonl", (lines + "[1]").getBytes(UTF_8), ""))
        .hasMessageContaining("line 3: it is not a JSON object");
    assertThat(copy("marks", "a.json", ("[" + lines + "]").getBytes(UTF_8), ""))
        .contains("skipped members: other");
    assertThat(contentOf("marks")).isEqualTo("[1, 'Zoé', 17.50, NULL, NULL]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "delimeter = ';' | did you mean 'delimiter'?",
        "duplicates = 'skip' | 'error', 'first', 'last'",
        "number = 'nr' | has no field 'nr'",
        "skip = ' ' | cannot be empty",
        "date_format = 'YYYY-MM-DD' | no pattern of a whole date",
        "date_format = 'dd/mm/yyyy' | no pattern of a whole date",
        "date_format = 'dd/MM/yyyy hh:mm' | no pattern of a whole date",
        "escape = '/' | escape cannot be",
        "encoding = 'klingon' | no encoding",
        "constants = {'id': 'x'} | field 'id'"
      })
  void aWrongOptionIsRefused(String option, String message) {
    assertThatThrownBy(() -> copy("texts", "id\n1\n", option)).hasMessageContaining(message);
  }

  @Test
  void theWholeFileDecidesWhichPatternIsOfferedForShortYears() {
    assertThatThrownBy(() -> copy("texts", "id,at\n1,01/02/17\n2,01/30/17\n", ""))
        .hasMessageContaining("date_format = 'M/d/yy' if it is 2017-01-02")
        .hasMessageNotContaining("d/M");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Note: some pupils attend two schools,,   | 1
          /* provisional,,/Source,,                | 2
          "Counted in May, by each of the towns",, | 1
          """)
  void aNoteUnderTheTableIsNoRecord(String notes, int footer) throws IOException {
    declare("CREATE COLUMN FAMILY t (KEY (town text), VALUE (pupils int NULL, schools int NULL))");
    folder.save("a.csv", ("town,pupils,schools/Alder,120,2/Birch,,/" + notes).replace('/', '\n'));
    String option = "WITH footer = " + footer;
    assertThat(folder.readRefusal("'a.csv'")).contains("sounds like a note", option);
    assertThat(folder.copyRefusal("t FROM 'a.csv'")).contains(option);
    assertThat(folder.read("'a.csv'" + option))
        .isEqualTo("['Alder', 120, 2], ['Birch', NULL, NULL]");
  }

  @Test
  void aRecordThatReadsLikeANoteCanBeKeptAndExported() throws IOException {
    declare("CREATE COLUMN FAMILY t (KEY (title text), VALUE (year int NULL))");
    String csv = "title,year\nAlien,1979\nDune: Part Three,\n";
    assertThatThrownBy(() -> copy("t", csv, ""))
        .hasMessageContaining("keep = ['Dune: Part Three']");
    copy("t", csv, "keep = ['Dune: Part Three']");
    for (String file : List.of("'b.csv'", "'b.xlsx'")) {
      folder.copy("t TO " + file);
      assertThat(folder.read(file)).isEqualTo("['Alien', 1979], ['Dune: Part Three', NULL]");
    }
  }

  @Test
  void aHeaderThatIsRepeatedCanBeSkipped() throws IOException {
    String csv = "id,s\n1,a\nid,s\n2,b\n";
    assertThatThrownBy(() -> copy("texts", csv, ""))
        .hasMessageContainingAll("line 3", "skip = ['id']");
    assertThat(copy("texts", csv, "skip = ['id']")).contains("copied 2 records");
  }
}
