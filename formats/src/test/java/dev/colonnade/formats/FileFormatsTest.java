package dev.colonnade.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workbooks, archives, and the files of Cassandra's own tools. */
class FileFormatsTest {
  private static final String FIELDS =
      "(KEY (id bigint), VALUE (s text NULL, d decimal NULL, x double NULL, at timestamp NULL, day"
          + " date NULL, b blob NULL, l array NULL, i interval NULL, ok boolean NULL));";

  private final Folder folder;

  FileFormatsTest(@TempDir Path directory) {
    folder =
        new Folder(
            directory, "CREATE COLUMN FAMILY t " + FIELDS + "CREATE COLUMN FAMILY u " + FIELDS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'t.xlsx'",
        "'t.xlsx' WITH header = false AND sheet = 'Mine'",
        "'t.csv.gz'",
        "'t.jsonl.gz'",
        "'t.msgpack.gz'",
        "'t.csv' WITH header = false",
        "'t.csv' WITH escape = '\\'",
        "'t.csv' WITH format = 'dsbulk'"
      })
  void anExportImportsBackToTheSameRecords(String file) {
    folder.put(
        "t",
        """
        (1, ' a, "b" ', 1.50, 0.30000000000000004, '2010-12-31 08:00:00.123', '1850-01-01', 0xcafe, ['it''s', 1], 'P1DT2H', true),
          (9007199254740993, '=1+1', 1234567890.1234567890123456789, 1e-300, '1969-07-20 20:17', '2010-12-31', NULL, [], NULL, false),
          (3, 'C:\\tmp\\\\x\\', -0.001, 'NaN'), (4, '''@x'), (5, ''), (6, NULL), (7, '_x000D_ 007'), (8, 'two\r\nlines\1'),
          (9, 'Zoe\u0308, \u1100\u1161', NULL, NULL, NULL, NULL, 0x, ['e\u0301'], 'PT0S')
        """);
    folder.copy("t TO " + file);
    folder.copy("u FROM " + file);
    assertThat(folder.contentOf("u")).isEqualTo(folder.contentOf("t"));
  }

  @Test
  void aListOfFieldsGivesTheColumnsTheirOrder() throws IOException {
    folder.save("a.csv", "C:\\\\tmp,1\n\"say \\\"hi\\\"\",2\n");
    assertThat(folder.copyRefusal("t (s, id) FROM 'a.csv'")).contains("line 1", "format = 'cqlsh'");
    folder.copy("t (s, id) FROM 'a.csv' WITH header = false AND escape = '\\'");
    folder.save("b.csv", "id;s\n3;named\n");
    folder.save("c.csv", "Text,Code\nunnamed,4\n");
    folder.copy("t (s, id) FROM 'b.csv'");
    folder.copy("t (s, id) FROM 'c.csv' WITH header = true");
    folder.copy("t (s, id) TO 'd.csv'");
    assertThat(folder.directory().resolve("d.csv"))
        .hasContent("s,id\nC:\\tmp,1\n\"say \"\"hi\"\"\",2\nnamed,3\nunnamed,4\n");
  }

  @Test
  void theSheetWithATableIsRead() throws IOException {
    try (OutputStream out = folder.create("a.xlsx");
        Workbook book = new Workbook(out, "Test", null)) {
      book.newWorksheet("Empty");
      Worksheet sheet = book.newWorksheet("Term 1");
      sheet.value(0, 0, "Class 3B");
      List<String> formats =
          List.of(
              "General", "000", "0.0", "#,##0.00 \"€\"", "0.0%", "d/m/yy", "d/m/yy h:mm", "[h]:mm");
      List<Double> values = List.of(0.1 + 0.2, 7.0, 12.3456, 1234.5, 0.855, 40543.0, 40543.5, 1.5);
      for (int i = 0; i < formats.size(); i++) {
        sheet.value(2, i, "f" + i);
        sheet.value(3, i, values.get(i));
        sheet.style(3, i).format(formats.get(i)).set();
      }
      sheet.value(3, 12, "a note");
      Worksheet other = book.newWorksheet("Term 2");
      other.value(0, 0, "sum");
      other.formula(1, 0, "1+1");
    }
    assertThat(folder.read("'a.xlsx' WITH unit = '%' AND decimal = ','"))
        .isEqualTo(
            "[0.30000000000000004, '007', 12.3456, 1234.5, 85.5, '2010-12-31',"
                + " '2010-12-31T12:00:00Z', 'PT36H']");
    assertThat(folder.notesOf("'a.xlsx'"))
        .contains("read the sheet 'Term 1'", "Term 2", "skipped 2 rows above the header");
    assertThat(folder.readRefusal("'a.xlsx' WITH sheet = 'term 2'"))
        .contains("row 2", "has a formula");
    assertThat(folder.readRefusal("'a.xlsx' WITH sheet = 'Term1'"))
        .contains("did you mean 'Term 1'?");
  }

  @Test
  void aCellThatIsMergedOverRowsIsInEachOfThem() throws IOException {
    try (OutputStream out = folder.create("a.xlsx");
        Workbook book = new Workbook(out, "Test", null)) {
      book.newWorksheet("Cover").value(0, 0, "Exported on Monday");
      Worksheet sheet = book.newWorksheet("Grades");
      List<String> rows = List.of("class,student", "3A,Ann", ",Bob", ",", ",Cy");
      for (int row = 0; row < rows.size(); row++) {
        List<String> cells = Splitter.on(',').splitToList(rows.get(row));
        for (int column = 0; column < cells.size(); column++) {
          sheet.value(row, column, Strings.emptyToNull(cells.get(column)));
        }
      }
      sheet.range(1, 0, 3, 0).merge();
    }
    assertThat(folder.read("'a.xlsx'")).isEqualTo("['3A', 'Ann'], ['3A', 'Bob'], [NULL, 'Cy']");
  }

  @Test
  void anArchiveThatExpandsTooFarIsRefused() throws IOException {
    byte[] line = ("x".repeat(1 << 16) + "\n").getBytes(UTF_8);
    try (OutputStream gzip = new GZIPOutputStream(folder.create("a.csv.gz"));
        ZipOutputStream zip = new ZipOutputStream(folder.create("a.xlsx"))) {
      gzip.write("s\n".getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      for (int i = 0; i < 1000; i++) {
        gzip.write(line);
        zip.write(line);
      }
    }
    assertThat(folder.readRefusal("'a.csv.gz'")).contains("expands past the limit");
    assertThat(folder.copyRefusal("t FROM 'a.xlsx'")).contains("expands past the limit");
  }

  @Test
  void aFileThatIsNotWhatItsNameSaysIsRefused() throws IOException {
    folder.save("a.xlsx", "id\n1\n");
    folder.save("a.csv.gz", "id\n1\n");
    assertThat(folder.copyRefusal("t FROM 'a.xlsx'"))
        .contains("not an .xlsx workbook", "format = 'csv'");
    assertThat(folder.copyRefusal("t FROM 'a.csv.gz'")).contains("not in the format of gzip");
    folder.put("t", "(1)");
    folder.copy("t TO 'b.csv.gz'");
    folder.copy("t TO 'b.csv' WITH format = 'xlsx'");
    byte[] whole = Files.readAllBytes(folder.directory().resolve("b.csv.gz"));
    Files.write(folder.directory().resolve("b.csv.gz"), Arrays.copyOf(whole, whole.length - 9));
    assertThat(folder.copyRefusal("u FROM 'b.csv.gz'")).contains("cut off");
    assertThat(folder.copyRefusal("u FROM 'b.csv'")).contains("format = 'xlsx'");
  }

  @Test
  void everyMemberOfAnArchiveMustBeWhole() throws IOException {
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    int first = 0;
    for (String text : List.of("id\n1\n", "2\n")) {
      first = members.size();
      try (OutputStream gzip = new GZIPOutputStream(members)) {
        gzip.write(text.getBytes(UTF_8));
      }
    }
    Path file = folder.directory().resolve("a.csv.gz");
    for (int length = first + 1; length < members.size(); length++) {
      Files.write(file, Arrays.copyOf(members.toByteArray(), length));
      assertThat(folder.copyRefusal("t FROM 'a.csv.gz'")).contains("cut off");
    }
    Files.write(file, members.toByteArray());
    assertThat(folder.copy("t FROM 'a.csv.gz'")).contains("copied 2 records");
  }
}
