package dev.colonnade.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The files of cqlsh and dsbulk. The cells here are in the forms that cqlsh 6.2 and dsbulk 1.10
 * wrote from Cassandra 5.0, or loaded into it unchanged.
 */
class CassandraToolsTest {
  @TempDir Path directory;

  private Folder folderOf(String type) {
    return new Folder(
        directory, "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v " + type + " NULL));");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cqlsh  | text               | 'a "b" \\'                   | "a \\"b\\" \\\\"
          cqlsh  | text               | '=1+1'                       | =1+1
          cqlsh  | timestamp          | '2020-01-02 03:04:05.678'    | 2020-01-02 03:04:05.678+0000
          cqlsh  | timestamp          | '2004-09-16 23:59:59.123'    | 1095379199123
          cqlsh  | timestamp          | '+10000-01-01'               | 253402300800000
          cqlsh  | set<text>          | {'b', 'it''s'}               | "['b', 'it''s']"
          cqlsh  | map                | {'street': NULL, 'zip': 1}   | "{'street': , 'zip': 1}"
          dsbulk | blob               | 0xcafe                       | yv4=
          dsbulk | blob               | 0xd31d34                     | 0xd31d34
          dsbulk | blob               | 0xd31cafe00102               | 0xyv4AEC
          dsbulk | blob               | 0x                           | ""
          dsbulk | list<decimal>      | [1.50]                       | "[\\"1.50\\"]"
          dsbulk | map<blob, duration> | {0xcafe: 'P1DT2H'}          | "{\\"yv4=\\":\\"1d2h\\"}"
          """)
  void anExportIsInAFormThatTheToolLoadsUnchanged(
      String tool, String type, String value, String cell) {
    Folder folder = folderOf(type);
    folder.put("t", "(1, " + value + ")");
    String file = "'a.csv' WITH header = false AND format = '" + tool + "'";
    folder.copy("t TO " + file);
    assertThat(directory.resolve("a.csv")).hasContent("1," + cell);
    Folder other = folderOf(type);
    other.copy("t FROM " + file);
    assertThat(other.contentOf("t")).isEqualTo(folder.contentOf("t"));
  }

  @Test
  void whatCqlshWouldChangeIsNotWritten() {
    Folder folder = folderOf("text");
    String export = "t TO 'a.csv' WITH format = 'cqlsh'";
    folder.put("t", "(1, ''), (2, NULL)");
    assertThat(folder.copyRefusal(export)).contains("would load '' as NULL", "null = '<null>'");
    folder.copy(export + " AND null = '<null>'");
    assertThat(directory.resolve("a.csv")).hasContent("1,\"\"\n2,<null>");
    folder.put("t", "(1, 'a\r\nb')");
    assertThat(folder.copyRefusal(export)).contains("carriage return", "format = 'dsbulk'");
    Folder arrays = folderOf("array");
    arrays.put("t", "(1, ['a', NULL])");
    assertThat(arrays.copyRefusal(export)).contains("NULL in a list or a tuple");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cqlsh  | map<date, time> | {2010-12-31: 08:30:00.500000000}  | {'2010-12-31': '08:30:00.5'}
          cqlsh  | list<duration>  | "[1d2h, -5ms]"                    | ['P1DT2H', 'PT-0.005S']
          cqlsh  | list<double>    | "[NaN, -Infinity, 1e+300]"        | [NaN, -Infinity, 1.0E300]
          cqlsh  | map             | "{born: 2010-12-31, tag: null}"   | {'born': '2010-12-31', 'tag': NULL}
          cqlsh  | set<decimal>    | "{1.50, 1234567890.123456789012}" | [1.50, 1234567890.123456789012]
          dsbulk | list<decimal>   | "[1.50,1234567890.123456789012]"  | [1.50, 1234567890.123456789012]
          dsbulk | duration        | ""                                | 'PT0S'
          """)
  void whatTheToolWroteIsRead(String tool, String type, String cell, String value)
      throws IOException {
    Folder folder = folderOf(type);
    folder.save("a.csv", "1," + cell + "\r\n");
    folder.copy("t (k, v) FROM 'a.csv' WITH format = '" + tool + "'");
    assertThat(folder.contentOf("t")).isEqualTo("[1, " + value + "]");
  }

  @Test
  void whatCqlshWritesIsEscapedTwice() throws IOException {
    Folder folder = folderOf("text");
    folder.save("a.csv", "1,C:\\\\\\\\tmp\\\\nnext\n2, Total \n3,\n");
    String copy = "t (k, v) FROM 'a.csv' WITH format = 'cqlsh'";
    assertThat(folder.copyRefusal(copy)).contains("escape = '\\\\'");
    folder.copy(copy + " AND escape = '\\\\'");
    assertThat(folder.contentOf("t")).isEqualTo("[1, 'C:\\tmp\nnext'], [2, ' Total '], [3, NULL]");
  }
}
