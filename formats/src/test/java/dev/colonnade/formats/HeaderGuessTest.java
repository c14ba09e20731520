package dev.colonnade.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which line is the header of a file in FROM. A slash stands for the end of a line. */
class HeaderGuessTest {
  private final Folder folder;

  HeaderGuessTest(@TempDir Path directory) {
    folder = new Folder(directory, "");
  }

  private void save(String lines) throws IOException {
    folder.save("a.csv", lines.replace('/', '\n'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Grades of class 3B, first term/name,grade/Ann,9/Bob,12                | name grade
          School,Victor Hugo//name,grade/Ann,9/Bob,12                           | name grade
          Teacher:,Mrs Roy/Year:,2024/name,grade/Ann,9/Bob,12                   | name grade
          School,Victor Hugo/Teacher,Mrs Roy//name,grade/Ann,9/Bob,12           | name grade
          Class,3B,/name,city,grade/Ann,Nice,9/Bob,Lyon,12                      | name city grade
          Teacher:,Mrs Roy//name,city/Ann,Nice/Bob,Lyon                         | name city
          Printed on Monday, 3 May, by Roy//name,city,club/Ann,Nice,go          | name city club
          Class 3B//grade/9/12                                                  | grade
          grade/9,5/12/7,25                                                     | grade
          name,grade/Ann,abs/Bob,12                                             | name grade
          name,grade//Ann,9/Bob,12                                              | name grade
          name,grade/Ann,9/Bob,ill/Cy,3/Di,4                                    | name grade
          name, grade/Ann,9/Bob,12                                              | name grade
          name,size,mass/,cm,kg/Ann,150,40/Bob,160,50                           | name size mass
          name,city//Ann,Nice//Bob,Lyon//Cy,Metz                                | name city
          name,note,n/Ann,"late//see, me, soon/ok",1/Bob,,2                     | name note n
          """)
  void isFound(String lines, String fields) throws IOException {
    save(lines);
    assertThat(folder.fieldsOf("'a.csv'").replaceAll(" \\w+(,|$)", "")).isEqualTo(fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          School,Victor Hugo/name,grade/Ann,9/Bob,12     | 2
          Year,2024/name,grade/Ann,9/Bob,12              | 2
          School,Victor Hugo//name,city/Ann,Nice/Bob,Pau | 3
          School,Hugo/Year,2024//name,grade/Ann,9/Bob,12 | 4
          """)
  void theFieldsOrAnOptionSettleWhatIsAmbiguous(String lines, int header) throws IOException {
    save(lines);
    assertThat(folder.readRefusal(" 'a.csv'"))
        .contains("the header could be line 1", "header = " + header);
    assertThat(folder.read("'a.csv' WITH header = " + header))
        .matches("\\['Ann', .*], \\['Bob', .*]");
    assertThat(folder.read("'a.csv'", "name")).isEqualTo("['Ann'], ['Bob']");
  }

  @Test
  void aWordInARecordDoesNotMakeItTheHeader() throws IOException {
    save("name,subject,grade/Ann,maths,9/Bob,art,12");
    assertThat(folder.readRefusal("'a.csv'", "maths")).contains("has no field 'maths'");
    assertThat(folder.readRefusal(" 'a.csv' WITH header = 9")).contains("from line 9 on");
  }

  @Test
  void aDelimiterInACellOfOneColumnSplitsNothing() throws IOException {
    save("tag/blue/red;green");
    assertThat(folder.read("'a.csv'")).isEqualTo("['blue'], ['red;green']");
    save("tag/blue;pink/red;green");
    assertThat(folder.readRefusal("'a.csv'")).contains("header = 1", "header = 2");
    assertThat(folder.read("'a.csv' WITH header = 1")).isEqualTo("['blue;pink'], ['red;green']");
    assertThat(folder.read("'a.csv'", "tag")).isEqualTo("['blue;pink'], ['red;green']");
    assertThat(folder.read("'a.csv' WITH header = 2")).isEqualTo("['red', 'green']");
  }

  @Test
  void aLastLineUnderATitleCouldBeAHeaderOrACell() throws IOException {
    save("Class 3B/name,grade");
    assertThat(folder.readRefusal("'a.csv'")).contains("header = 1", "header = 2");
    assertThat(folder.read("'a.csv'", "name")).isEmpty();
    save("Class 3B//name,grade");
    assertThat(folder.read("'a.csv'")).isEmpty();
  }
}
