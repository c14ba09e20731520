package dev.colonnade.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholdersTest {
  private static List<Source> files(String script) {
    return List.of(
        Source.of(
            "a.cql",
            script
                .replace("(K)", "(k int PRIMARY KEY)")
                .replace(
                    "RF",
                    "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}")));
  }

  /** Returns a letter for each statement: accepted, invalid, or a question mark for not judged. */
  private static String outcomes(String script) {
    Reading files = Reading.forReview(files(script), unused -> Dialect.CQL);
    // A review goes on to make a schema of what was read.
    assertThat(Ddl.schemaOf(files.statements()).tables())
        .hasSameSizeAs(files.cql().tables().keySet());
    return String.join(
        "",
        files.cql().verdicts().stream()
            .map(each -> each.isRefused() ? "I" : each.reason() == null ? "A" : "?")
            .toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${ks}",
        "$KS",
        "$(ks)",
        "#{ks}",
        "{{ks}}",
        "{{ .Keyspace }}",
        "%s",
        "%(ks)s",
        "%KS%",
        "{ks}",
        "{}",
        "<ks>",
        "@ks@",
        "\"${ks}\"",
        "shop_${env}"
      })
  void aStatementWithOneIsNotJudgedAndTheOthersAre(String placeholder) {
    assertThat(
            outcomes(
                "CREATE TABLE t (K); SELECT * FROM §.t; SELECT v FROM t; SELECT k FROM t"
                    .replace("§", placeholder)))
        .isEqualTo("A?IA");
    assertThatThrownBy(() -> Reading.of(files("CREATE TABLE " + placeholder + ".t (K)"), null))
        .hasMessageContainingAll("a.cql:1:", "is a placeholder", "fill in");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ?AIAI | CREATE TABLE ${ks}.t (K); SELECT k FROM t; SELECT v FROM t; SELECT k FROM shop.t; SELECT k FROM u
          ??AAI | CREATE KEYSPACE IF NOT EXISTS app_${env} RF; USE app_${env}; CREATE TABLE t (K); CREATE TABLE other.u (K); SELECT v FROM t
          A?A   | CREATE TABLE t (K); ALTER TABLE ${ks}.t ADD v int; SELECT v FROM t
          AA?A  | CREATE KEYSPACE a RF; CREATE TABLE t (K); USE ${ks}; CREATE TABLE t (K)
          ?I    | CREATE TABLE t (K) WITH gc_grace_seconds = ${grace}; SELECT v FROM t
          ?A    | CREATE KEYSPACE a WITH replication = {'class': 'SimpleStrategy', 'replication_factor': ${n}}; CREATE TABLE a.t (K)
          ?A    | CREATE KEYSPACE a WITH replication = {'class': '${strategy}', 'dc1': '{{ n }}'}; CREATE TABLE a.t (K)
          A?IA  | CREATE TABLE t (k date PRIMARY KEY, v text); DELETE FROM t WHERE k = '${day}'; DELETE FROM t WHERE k = '5%s'; UPDATE t SET v = '${v}' WHERE k = ?
          AA??AI | CREATE TABLE t (K); CREATE TABLE u (K); ALTER TABLE t ADD ${column} int; SELECT v FROM t; SELECT k FROM t; SELECT v FROM u
          ???I  | CREATE TYPE place (at ${type}); CREATE TABLE t (k int PRIMARY KEY, p place); SELECT p FROM t; SELECT k FROM u
          ??I   | CREATE TABLE {ks}.t (K); SELECT k FROM t; SELECT k FROM u
          A??I  | CREATE TABLE t (K); CREATE TABLE log_${year} (K); SELECT k FROM log_2024; SELECT v FROM t
          ?A    | ${setup}; CREATE TABLE t (K)
          A?    | CREATE TABLE t (K); GRANT SELECT ON ${ks}.t TO ${role}
          """)
  void laterStatementsAreJudgedAsFarAsTheSchemaIsKnown(String expected, String script) {
    assertThat(outcomes(script)).isEqualTo(expected);
  }

  @Test
  void theSchemaItselfCanBeReadIfOnlyReadsAndWritesHaveThem() {
    Reading files =
        Reading.of(files("CREATE TABLE t (K); SELECT * FROM ${ks}.t; TRUNCATE ${ks}.t"), null);

    assertThat(Ddl.schemaOf(files.statements()).tables()).hasSize(1);
    assertThat(files.approximations())
        .first()
        .asString()
        .contains("passed over: '${ks}' is a placeholder");
  }
}
