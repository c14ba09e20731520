package dev.colonnade.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each case in errors.txt is a script and, after a line of dashes, the whole text of its errors.
 */
class DiagnosticsTest {
  static Stream<Arguments> cases() throws IOException {
    String text =
        Resources.toString(Resources.getResource(DiagnosticsTest.class, "errors.txt"), UTF_8);
    return Splitter.on("\n====\n")
        .splitToStream(text)
        .map(each -> Arguments.of((Object[]) each.split("\n----\n", 2)));
  }

  private static String errorsOf(String script) {
    return assertThrows(
            ScriptException.class, () -> Ddl.schemaOf(Ddl.parse(Source.of("a.ddl", script))))
        .getMessage();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void saysWhereWhatAndWhatToTry(String script, String errors) {
    assertThat(errorsOf(script)).isEqualTo(errors.strip());
  }

  @Test
  void refusesWhatIsPastALimitWithoutQuotingItAll() {
    assertThat(errorsOf("INSERT INTO t VALUES (" + "[".repeat(1_000_000)))
        .contains("nested more than 64 deep")
        .hasSizeLessThan(1000);
    assertThat(errorsOf("INSERT INTO t VALUES ('" + "é".repeat(9 << 20) + "')"))
        .contains("limit of 16 MiB")
        .hasSizeLessThan(1000);
    assertThat(errorsOf("x;".repeat(100_000)).lines().filter(line -> line.contains("error:")))
        .hasSize(50);
  }

  @Test
  void aFileReadsTheSameHoweverItsLinesEndAndIsUtf8(@TempDir Path directory) throws IOException {
    String script = "-- note\nCREATE COLUMN FAMILY élèves (VALUE (a text DEFAULT 'two\nlines'))\n";
    Path file = directory.resolve("a.ddl");
    for (String saved :
        List.of("\uFEFF" + script, script.replace("\n", "\r\n"), script.replace('\n', '\r'))) {
      assertThat(Ddl.read(Files.writeString(file, saved))).isEqualTo(Ddl.schema(script));
    }
    Files.writeString(file, script, StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Ddl.read(file))
        .hasMessageContaining("a.ddl:2:22: error: the file is not UTF-8");
  }
}
