package dev.colonnade.ddl.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.schema.QualifiedName;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsedFilesTest {
  private static Reading read(String... namesAndTexts) {
    return Reading.of(
        Lists.partition(List.of(namesAndTexts), 2).stream()
            .map(file -> Source.of(file.get(0), file.get(1)))
            .toList(),
        null);
  }

  @Test
  void aNameSuggestsADialect() {
    assertThat(List.of("a.cql", "A.CQL", "a.cql.tmpl", "a.cql.txt", "a.cdl"))
        .allMatch(name -> Dialect.ofFile(name) == Dialect.CQL);
    assertThat(List.of("a.cli", "a.txt", "a.cml"))
        .allMatch(name -> Dialect.ofFile(name) == Dialect.CLI);
    assertThat(List.of("a.ddl", "a.cql.ddl", "x.cql/a", "cql", "stdin"))
        .allMatch(name -> Dialect.ofFile(name) == Dialect.DDL);
    assertEquals(Dialect.XML, Dialect.ofFile("conf/storage-conf.xml"));
  }

  @Test
  void filesOfSeveralDialectsMergeInOrder() {
    Reading parsed =
        read(
            "1.cql", "CREATE TABLE zoo.pens (pen int, beast text, PRIMARY KEY (pen, beast));",
            "2.ddl", "CREATE VIEW by_weight FROM pens (KEY (pen), COLUMN (kilos DESC, beast));",
            "3.cql", "ALTER TABLE pens ADD kilos float;");
    assertEquals(
        Ddl.schema(
            """
            CREATE KEYSPACE zoo;
            CREATE COLUMN FAMILY pens (KEY (pen int), COLUMN (beast text), VALUE (kilos float NULL));
            CREATE VIEW by_weight FROM pens (KEY (pen), COLUMN (kilos DESC, beast));
            """),
        Ddl.schemaOf(parsed.statements()));
    assertThat(parsed.approximations()).isEmpty();
    assertThat(parsed.dialects().values()).containsExactly(Dialect.CQL, Dialect.DDL, Dialect.CQL);
  }

  @Test
  void theKeyspaceInUseCarriesOver() {
    Reading parsed =
        read(
            "1.ddl", "CREATE KEYSPACE zoo",
            "2.cql", "CREATE TABLE a (k int PRIMARY KEY); CREATE TABLE farm.b (k int PRIMARY KEY)",
            "3.ddl", "CREATE COLUMN FAMILY c (KEY (k int))");
    assertThat(Ddl.schemaOf(parsed.statements()).definitions())
        .map(each -> each.name().toString())
        .containsExactly("zoo.a", "farm.b", "zoo.c");
  }

  @Test
  void keepsTheCqlTableBehindEachFamily() {
    Reading parsed =
        read(
            "a.cql",
            "CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c)); CREATE INDEX ON t"
                + " (a); CREATE INDEX ON t (b); DROP INDEX t_a_idx;");

    assertThat(parsed.cql().tables().get(QualifiedName.of("main", "t")).indexes())
        .map(index -> index.name().stored())
        .containsExactly("t_b_idx");
  }

  @Test
  void nestingIsLimited() {
    int depth = 100_000;
    Map.of(
            "a.cql", "CREATE TABLE t (k " + "frozen<".repeat(depth),
            "a.cli",
                "create column family f with comparator = '"
                    + "ReversedType(".repeat(depth)
                    + ")".repeat(depth)
                    + "';",
            "a.xml", "<a>".repeat(depth))
        .forEach(
            (name, text) ->
                assertThatThrownBy(() -> read(name, text))
                    .isInstanceOf(ScriptException.class)
                    .hasMessageContaining("64"));
  }

  @Test
  void xmlOpensNoOtherFile(@TempDir Path directory) throws IOException {
    URI other =
        Files.writeString(directory.resolve("other.xml"), "<ColumnFamily Name='Outside'/>").toUri();
    String keyspace = "<Keyspace Name='k'>%s</Keyspace>";
    assertThatThrownBy(
            () ->
                read(
                    "a.xml",
                    "<!DOCTYPE k [<!ENTITY e SYSTEM '"
                        + other
                        + "'>]>"
                        + keyspace.replace("%s", "&e;")))
        .hasMessageContaining("the entity 'e' is outside this file");
    // Loading that file as a DTD would fail.
    assertThat(read("a.xml", "<!DOCTYPE k SYSTEM '" + other + "'>" + keyspace).statements())
        .isNotEmpty();
  }

  @Test
  void aFileThatIsCutShortAnywhereIsReadOrRefused() {
    Map<String, String> files =
        Map.of(
            "a.cql",
            """
            CREATE TABLE k.t (a int, b frozen<map<int, text>> STATIC, c text, PRIMARY KEY ((a), c))
              WITH CLUSTERING ORDER BY (c DESC) AND caching = {'a': 'b'} AND default_time_to_live = 5;
            CREATE INDEX i ON k.t (KEYS(b)); ALTER TABLE k.t ADD (d int MASKED WITH f(1));
            CREATE MATERIALIZED VIEW k.v AS SELECT * FROM t WHERE c IS NOT NULL AND a = 1 PRIMARY KEY (c, a);
            SELECT count(*), max(c) AS m FROM k.t WHERE a IN (1, :x) AND c > f(0x01) LIMIT ?;
            """,
            "a.cli",
            "use k; create column family f with caching = {a: 1} and column_metadata ="
                + " [{column_name: 'a\\'', validation_class: LongType}]; drop index on f.a;",
            "a.xml",
            "<Keyspace Name='k'>\n<ColumnFamily Name='f'/></Keyspace>");
    files.forEach(
        (name, text) -> {
          assertThat(read(name, text).statements()).isNotEmpty();
          for (int end = 0; end < text.length(); end++) {
            try {
              read(name, text.substring(0, end));
            } catch (ScriptException e) {
              assertThat(e.getMessage()).startsWith(name + ":").contains("help: ");
            }
          }
        });
  }
}
