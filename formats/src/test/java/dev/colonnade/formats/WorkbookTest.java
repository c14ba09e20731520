package dev.colonnade.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import dev.colonnade.formats.xlsx.SheetRows;
import dev.colonnade.formats.xlsx.XlsxFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A workbook gives what it stores, and is taken at its word. */
class WorkbookTest {
  private static final String FILE = "'a.xlsx'";

  private final Folder folder;

  WorkbookTest(@TempDir Path directory) {
    folder =
        new Folder(
            directory,
            "CREATE COLUMN FAMILY t (KEY (k text), VALUE (v text NULL, n decimal NULL));");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          0.0                 | 9.960000000000001      | 9.96
          0                   | 10.04                  | 10.04
          #,##0.00 "days"     | 1234.5                 | 1234.5
          #,##0.00 USD        | 1234.5                 | 1234.5
          0.0%                | 0.85499999999999998    | 0.855
          General             | 0.30000000000000004    | 0.30000000000000004
          General             | 0.10000000000000000555 | 0.1
          General             | 1234567890123456       | 1234567890123456
          General             | 1.234567890123456E+15  | 1234567890123456
          General             | 9007199254740993       | 9007199254740993
          General             | 1.9999999999999998E+23 | 200000000000000000000000
          General             | 1E+300                 | 1.0E300
          General             | 15.0                   | 15
          000                 | 7                      | '007'
          000                 | 7.5                    | 7.5
          id 14               | 40543                  | '2010-12-31'
          id 31               | 40543                  | '2010-12-31'
          mmm-yy              | 40543                  | '2010-12-31'
          d/m/yy              | 40543.5                | '2010-12-31T12:00:00Z'
          d/m/yy h:mm         | 40543                  | '2010-12-31T00:00:00Z'
          h:mm AM/PM          | 40543.5                | '2010-12-31T12:00:00Z'
          id 14               | 59                     | '1900-02-28'
          id 14               | 61                     | '1900-03-01'
          id 14               | -1                     | '1899-12-29'
          id 14               | 0                      | 0
          id 14               | 20101231               | 20101231
          h:mm                | 0.3958333333333333     | '09:30:00'
          AM/PM               | 0.5                    | '12:00:00'
          mm:ss.0             | 0.0000173611111        | '00:00:01.5'
          h:mm                | 1.34375                | 'PT32H15M'
          id 46               | 1.34375                | 'PT32H15M'
          [Red][h]:mm         | 100                    | 'PT2400H'
          [mm]:ss             | -0.5                   | 'PT-12H'
          """)
  void aFormatTellsOnlyWhatKindOfValueIsStored(String format, String stored, String value)
      throws IOException {
    new WorkbookXml()
        .format(format)
        .row("v")
        .row("<c s='1'><v>" + stored + "</v></c>")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("[" + value + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          id 14 | 2010-12-31                               | '2010-12-31'
          id 22 | 2009-01-01T10:59:59.99999979045242400    | '2009-01-01T11:00:00Z'
          id 22 | 2014-02-14T08:27:48.765Z                 | '2014-02-14T08:27:48.765Z'
          id 21 | 10:59:59.9999999999984025                | '11:00:00'
          id 46 | PT32H15M0.000S                           | 'PT32H15M'
          id 46 | 1900-01-01T08:15:00                      | 'PT32H15M'
          """)
  void aStrictWorkbookHasItsDatesInIso8601(String format, String stored, String value)
      throws IOException {
    new WorkbookXml()
        .strict()
        .format(format)
        .row("v")
        .row("<c s='1' t='d'><v>" + stored + "</v></c>")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("[" + value + "]");
  }

  @Test
  void datesMayCountFrom1904() throws IOException {
    new WorkbookXml()
        .settings("<workbookPr date1904='true'/>")
        .format("id 14")
        .row("v")
        .row("<c s='1'><v>39081</v></c>")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("['2010-12-31']");
  }

  @Test
  void aPercentageIsInHundredthsOnlyIfTheUnitSaysSo() throws IOException {
    new WorkbookXml()
        .format("id 9")
        .row("k", "n")
        .row("a", "<c s='1'><v>0.8549</v></c>")
        .row("b", "70%")
        .saveIn(folder);
    folder.copy("t FROM 'a.xlsx' WITH unit = '%'");
    assertThat(folder.contentOf("t")).isEqualTo("['a', NULL, 85.49], ['b', NULL, 70]");
  }

  @Test
  void aFormulaOfAnyKindGivesItsSavedResult() throws IOException {
    new WorkbookXml()
        .row("n")
        .row("<c><f t='shared' ref='A2:A3' si='0'>DAYS360(B2,B2)</f><v>7</v></c>")
        .row("<c><f t='shared' si='0'/><v>8</v></c>")
        .row("<c><f t='array' ref='A4:A5'>{1;2}</f><v>0</v></c>")
        .row("<c t='str'><f>\"\"</f><v></v></c>")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("[7], [8], [0]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<v/>", "<v>0</v>"})
  void aFormulaThatWasNeverCalculatedIsRefusedWhereItIsRead(String result) throws IOException {
    new WorkbookXml()
        .settings("<calcPr fullCalcOnLoad='1'/>")
        .row("k", "n")
        .row("a", "<c><f>1+1</f>" + result + "</c>")
        .saveIn(folder);
    assertThat(folder.readRefusal(FILE)).contains("row 2: field 'n'", "does not have its result");
    assertThat(folder.read(FILE, "k")).isEqualTo("['a']");
  }

  @Test
  void anErrorIsNoValue() throws IOException {
    new WorkbookXml()
        .row("k", "v")
        .row("a", "<c t='e'><f>NA()</f><v>#N/A</v></c>")
        .row("b", "Paris")
        .row("c", "<c t='e'><v>#REF!</v></c>")
        .saveIn(folder);
    String option = "WITH null = ['#N/A', '#REF!']";
    assertThat(folder.readRefusal(FILE)).contains("row 2: field 'v'", "#N/A", option);
    assertThat(folder.copyRefusal("t FROM " + FILE)).contains("row 2: field 'v'", option);
    assertThat(folder.read(FILE + option)).isEqualTo("['a', NULL], ['b', 'Paris'], ['c', NULL]");
    assertThat(folder.read(FILE, "k")).isEqualTo("['a'], ['b'], ['c']");
  }

  @Test
  void aTextCellIsTextUnlessItsFieldHasAnotherType() throws IOException {
    new WorkbookXml()
        .row("k", "v", "n")
        .row("1.1", "TRUE", "1,5")
        .row("1.10", "false", 2)
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("['1.1', 'TRUE', '1,5'], ['1.10', 'false', '2']");
    folder.copy("t FROM " + FILE);
    assertThat(folder.contentOf("t")).isEqualTo("['1.1', 'TRUE', 1.5], ['1.10', 'false', 2]");
  }

  @Test
  void textHasItsRunsAndEscapesButNotItsReadings() throws IOException {
    new WorkbookXml()
        .strings(
            "<si><t/></si>".repeat(300)
                + "<si><r><rPr><b/></rPr><t>東</t></r><r><t>京_x0009_&amp;</t></r><rPh><t>トウ</t></rPh></si>")
        .row("v")
        .row("<c t='s'><v>300</v></c>")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("['東京\t&']");
  }

  private static WorkbookXml withTotals() {
    return new WorkbookXml()
        .row("Regatta", "of", "2010")
        .row("<c/>", "k", "n", "remark")
        .row("<c/>", "Erle", 5, "new")
        .row("<c/>", "Birke", 7)
        .row("<c/>", "Ergebnis", 12)
        .table("Boats", "ref='B2:C5' totalsRowCount='1'", "k", "n");
  }

  @Test
  void aTableSaysWhereTheRecordsAre() throws IOException {
    withTotals().row("<c/>", "signed", 2011).saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("['Erle', 5], ['Birke', 7]");
    assertThat(folder.copy("t FROM " + FILE))
        .contains(
            "copied 2 records", "outside the table 'Boats' (B2:C5), from D3 on", "totals row");
  }

  @Test
  void totalsAreNoRecordWhenAColumnBesideTheTableIsRead() throws IOException {
    withTotals().saveIn(folder);
    assertThat(folder.read(FILE, "n", "remark")).isEqualTo("[5, 'new'], [7, NULL]");
    assertThat(folder.notesOf(FILE + " WITH header = false")).contains("skipped the totals row");
  }

  @Test
  void theFieldsOrAnOptionChooseAmongTables() throws IOException {
    new WorkbookXml()
        .row("2010", "2011", "<c/>", 3)
        .row(1, 2, "<c/>", 4)
        .table("Years", "ref='A1:B2'", "2010", "2011")
        .table("Bare", "ref='D1:D2' headerRowCount='0'", "size")
        .saveIn(folder);
    assertThat(folder.read(FILE)).isEqualTo("[1, 2]");
    assertThat(folder.notesOf(FILE)).contains("read the table 'Years'", "others: Bare");
    assertThat(folder.read(FILE, "size")).isEqualTo("[3], [4]");
    assertThat(folder.read(FILE + " WITH table = 'bare'")).isEqualTo("[3], [4]");
    assertThat(folder.readRefusal(FILE + " WITH table = 'Year'")).contains("did you mean 'Years'?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<c><v>abc</v></c>",
        "<c t='s'><v>1</v></c>",
        "<c t='d'><v>soon</v></c>",
        "<c><v>1,5</v></c>"
      })
  void aCellThatIsDamagedIsNamed(String cell) throws IOException {
    new WorkbookXml().row("k", "v").row("a", cell).saveIn(folder);
    assertThat(folder.readRefusal(FILE)).contains("cell B2 stores");
  }

  @Test
  void aChangedByteIsNoticed() throws IOException {
    new WorkbookXml().row("n").row(123456).saveIn(folder);
    Path file = folder.directory().resolve("a.xlsx");
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("123456", "123457"), ISO_8859_1);
    assertThat(folder.readRefusal(FILE)).contains("cut off or damaged");
  }

  @Test
  void sharedStringsMayTakeHalfOfTheHeap() throws IOException {
    new WorkbookXml()
        .strings(("<si><t>" + "x".repeat(2000) + "</t></si>").repeat(1100))
        .saveIn(folder);
    Path file = folder.directory().resolve("a.xlsx");
    assertThatThrownBy(() -> new XlsxFile(file, 2 << 20).close())
        .hasMessageContainingAll("need 2 MiB", "the limit is 1 MiB", "JAVA_OPTS=-Xmx1g");
    try (XlsxFile workbook = new XlsxFile(file, 5 << 20)) {
      assertThat(workbook.sheets()).hasSize(1);
    }
  }

  @Test
  void aNumberThatNoDoubleHoldsIsExportedAsText() throws IOException {
    folder.put("t", "('a', '1.10', 12345678901234.567891), ('b', '=1+1', 1.50)");
    folder.copy("t TO " + FILE);
    try (XlsxFile workbook = new XlsxFile(folder.directory().resolve("a.xlsx"), 1 << 20);
        SheetRows rows = workbook.sheets().get(0).rows()) {
      assertThat(Streams.stream(rows).skip(1).flatMap(row -> row.cells().stream().skip(1)))
          .map(cell -> cell.type() + " " + cell.text())
          .containsExactly("TEXT 1.10", "TEXT 12345678901234.567891", "TEXT =1+1", "VALUE 1.50");
    }
  }
}
