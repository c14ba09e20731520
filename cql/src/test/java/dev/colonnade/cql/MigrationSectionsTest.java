package dev.colonnade.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.ddl.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationSectionsTest {
  /** A bar is a line break. A and B create those tables, and X drops the first. */
  private static Source script(String lines) {
    return Source.of(
        "1_a.cql",
        lines
            .replace("|", "\n")
            .replaceAll("\\b([AB])\\b", "CREATE TABLE $1 (k int PRIMARY KEY)")
            .replaceAll("\\bX\\b", "DROP TABLE a"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- description: two|-- authoredAt: 1|-- up:|A;|B;|-- down:|X;",
        "-- authoredAt: 1|-- up: both|-- stage: 1|A|-- stage: 2|B|-- down: one|-- stage: 1|X",
        "-- +migrate Up notransaction|A;|B;|-- +migrate Down|X;",
        "-- +migrate Down|X;|-- +migrate Up|A;|B;",
        "-- +goose Up|-- +goose StatementBegin|A|-- +goose StatementEnd|B;|-- +goose Down|X; it's",
        "-- migrate:up|A;|B;|-- migrate:down transaction:false|X;",
        "A;|B;|  -- //@UNDO|X;",
        "--\u00A0+goose\u00A0Up|A;|B;|--\u00A0+goose\u00A0Down\u00A0|X;",
        "-- Up|A;|B;|-- Down|X;",
        "A;|-- down: the votes against|B;",
        "-- up:|A; -- down:|B;",
        "-- up:|A;|/*|-- down:|*/|B;",
        "-- up:|A WITH comment = '|-- down:|';|B;",
        "CREATE TABLE a (k int PRIMARY KEY,|-- up|u int,|-- down|d int);|B;"
      })
  void onlyWhatGoesUpIsRun(String lines) {
    CqlChecker checker = CqlChecker.strict("main");

    assertThat(checker.run(script(lines)))
        .map(Verdict::outcome)
        .containsExactly(Verdict.Outcome.ACCEPTED, Verdict.Outcome.ACCEPTED);
    assertThat(checker.schema().tables())
        .map(table -> table.name().stored())
        .containsExactly("a", "b");
  }

  @Test
  void aDownWithNoUpIsNotGuessedAt() {
    assertThatThrownBy(() -> CqlChecker.strict("main").run(script("A;|-- down:|X;")))
        .hasMessageContainingAll("1_a.cql:2:1", "put '-- up:' above the first statement");
  }
}
