package dev.colonnade.cql.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationFilesTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private List<Path> paths(String names) {
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToStream(names)
        .map(name -> folder.resolve(name + ".cql"))
        .toList();
  }

  private List<Path> create(String names) throws IOException {
    for (Path file : paths(names)) {
      write(file.toString(), "");
    }
    return paths(names);
  }

  /** The first column is what runs, in order. The second is left out. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      emptyValue = "",
      textBlock =
          """
          1.9_a 1.10_b 2_c 10_d                            | ''
          1_a.up 2_b.up 10_c.up                            | 1_a.down 10_c.down
          1_a_up 2_scale_down                              | 1_a_down
          V1__a V1_1__b V1.2__c V2__d V10__e               | U10__e
          V1__a V2__b R__a_b R__a-b R__b10 R__b9           | ''
          tables/V1__a indexes/V2__b tables/V3__c all/R__d | ''
          B2__all V3__c R__d                               | V1__a V2.0__b B1__old
          base/B2__all a/V2.1__c                           | a/V1__a z/V2__b
          beforeMigrate V1__a afterVersioned R__b afterMigrate afterMigrate__x | afterClean afterMigrateError beforeUndo__a
          a/x/V1__a a/w/V2__b a/R__c b/B1__d b/V2__e       | b/V1__f
          Keyspace V1__a R__b afterHours queries           | ''
          afterClean beforeMigrate                         | ''
          bootstrap 2024-01-05-09:30-a 2024-01-05-10:00-b  | ''
          a/bootstrap a/1_a b/bootstrap b/1_b              | ''
          """)
  void aFolderAndAWildcardAreReadAsTheirToolWouldRunThem(String run, String leftOut)
      throws IOException {
    List<Path> wildcard = new ArrayList<>(create(run + " " + leftOut));
    wildcard.sort(null);

    assertThat(MigrationFiles.expand(List.of(folder))).isEqualTo(paths(run));
    assertThat(MigrationFiles.expand(wildcard)).isEqualTo(paths(run));
  }

  @Test
  void whatUndoesMayBeAFolderOrAFileInOne() throws IOException {
    create("1_a/up 1_a/down up/2_b down/2_undo_b");

    assertThat(MigrationFiles.expand(List.of(folder))).isEqualTo(paths("1_a/up up/2_b"));
  }

  @Test
  void aShellThatIgnoresCasePutsOtherFilesAmongFlyways() throws IOException {
    assertThat(MigrationFiles.expand(create("afterMigrate R__b schema V1__a views")))
        .isEqualTo(paths("schema V1__a R__b afterMigrate views"));
  }

  @ParameterizedTest
  @CsvSource({"v4 v4-extras", "V1__a queries V2__b", "z a", "1_a.down", "b/V1__a a/V1__b"})
  void otherFilesStayAsTheyWereGiven(String names) throws IOException {
    assertThat(MigrationFiles.expand(create(names))).isEqualTo(paths(names));
  }

  @Test
  void pillarGoesByTheHeadersAndNotByTheNames() throws IOException {
    Path later = write("add_age.cql", "-- description: age\r\n-- authoredAt: 1000\r\n-- up:\r\n");
    Path first = write("pens.cql", "\uFEFF-- authoredAt: 999\n-- description: pens\n-- up:\n");

    assertThat(MigrationFiles.expand(List.of(folder))).containsExactly(first, later);
    assertThat(MigrationFiles.expand(List.of(later, first))).containsExactly(first, later);
  }

  @Test
  void namedQueriesWaitForTheSchemaButNothingElseChangesPlaces() throws IOException {
    Path queries = write("queries.ddl", "CREATE QUERY q AS SELECT k FROM t WHERE k = ?;");
    Path reset = write("reset.ddl", "DROP COLUMN FAMILY IF EXISTS t;");
    Path schema = write("schema.ddl", "CREATE COLUMN FAMILY t (KEY (k int));");

    assertThat(MigrationFiles.expand(List.of(folder))).containsExactly(reset, schema, queries);
  }

  @Test
  void aFolderWithNothingToRunIsRefused() throws IOException {
    create("1_a.down");
    write("README.md", "");

    assertThatThrownBy(() -> MigrationFiles.expand(List.of(folder)))
        .hasMessageContaining("has no .cql or .ddl file");
  }
}
