package dev.colonnade.testkit.logic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.logic.Score.Verdict;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dcolonnade.rounds} sets the size of the sample, and {@code -Dcolonnade.seed} its seed.
 */
class SqlLogicTest {
  private static final double LEAST_SHARE_RIGHT = 0.97;

  @Test
  void nearlyEveryQueryIsRightAndNoneIsWrong() throws IOException, SQLException {
    int size = Rounds.of(2000, 50_000);
    Score score = new Score();

    Sample.draw(
        Long.getLong("colonnade.seed", 1),
        size,
        (kind, steps) -> {
          try (Connection connection =
              DriverManager.getConnection("jdbc:colonnade:mem:" + UUID.randomUUID())) {
            score.run(kind, steps, SqlRunner.on(connection));
            connection.unwrap(Store.class).close();
          }
        });

    System.out.print(score);
    assertThat(score.wrong()).isEmpty();
    assertThat(score.total()).hasSize(size);
    assertThat(score.kinds()).hasSize(18).contains("select5", "evidence", "index/view");
    assertThat(score.shareRight()).isGreaterThanOrEqualTo(LEAST_SHARE_RIGHT);
  }

  @Test
  void aListedDifferenceExcusesOnlyTheAnswerThatItExplains() throws SQLException {
    assertThat(verdict("9 / 2 * 2", 8)).isEqualTo(Verdict.RIGHT);
    assertThat(verdict("9 / 2 * 2", 9)).isEqualTo(Verdict.REAL_DIVISION);
    assertThat(verdict("9 / 2 * 2", 10)).isEqualTo(Verdict.WRONG);
    assertThat(verdict("CAST(8.75 AS INTEGER)", 9)).isEqualTo(Verdict.ROUNDING_CAST);
    assertThat(verdict("CAST(8.25 AS INTEGER)", 9)).isEqualTo(Verdict.WRONG);
    assertThat(verdict("coalesce(1 / - (2 - 2), 8)", null)).isEqualTo(Verdict.DIVISION_BY_ZERO);
    assertThat(verdict("coalesce(NULL / 2, 8)", null)).isEqualTo(Verdict.REFUSED);
  }

  /** Judges {@code given}, or if that is null a division by zero, where the file says 8. */
  private static Verdict verdict(String expression, Integer given) throws SQLException {
    Score score = new Score();
    score.run(
        "kind",
        Step.parse("file", "query I rowsort\nSELECT " + expression + "\n----\n8\n"),
        sql -> {
          if (given == null) {
            throw new SQLException("division by zero");
          }
          return List.of(List.of(given));
        });
    return score.total().iterator().next();
  }
}
