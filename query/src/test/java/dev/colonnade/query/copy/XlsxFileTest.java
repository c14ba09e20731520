package dev.colonnade.query.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XlsxFileTest {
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
