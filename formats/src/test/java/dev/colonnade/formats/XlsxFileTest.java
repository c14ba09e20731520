package dev.colonnade.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XlsxFileTest {
  @Test
  void arrayFormulasAreNotSearchedForEachCell(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("a.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "Test", null)) {
      book.newWorksheet("Sums").value(0, 0, "placeholder");
    }
    String row =
        "<row><c><f t=\"array\" ref=\"A%d:B%<d\">{1,2}</f><v>1</v></c><c><v>2</v></c></row>";
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      Files.writeString(
          zip.getPath("xl/worksheets/sheet1.xml"),
          IntStream.rangeClosed(1, 2000)
              .mapToObj(row::formatted)
              .collect(joining("", "<worksheet><sheetData>", "</sheetData></worksheet>")));
    }
    try (XlsxFile workbook = new XlsxFile(file, 1 << 20)) {
      // The library gives a cell a formula only if it finds the cell in an array's range.
      assertThat(workbook.sheets().get(0).read())
          .hasSize(2000)
          .map(each -> each.getCellText(0) + each.getCellText(1) + each.getCell(1).getFormula())
          .containsOnly("12null");
    }
  }

  @Test
  void sharedStringsMayTakeHalfOfTheHeap(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("a.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "Test", null)) {
      Worksheet sheet = book.newWorksheet("Notes");
      for (int row = 0; row < 1100; row++) {
        sheet.value(row, 0, row + "x".repeat(2000));
      }
    }
    assertThatThrownBy(() -> new XlsxFile(file, 2 << 20).close())
        .hasMessageContainingAll("need 2 MiB", "the limit is 1 MiB", "JAVA_OPTS=-Xmx1g");
    try (XlsxFile workbook = new XlsxFile(file, 5 << 20)) {
      assertThat(workbook.sheets()).hasSize(1);
    }
  }
}
