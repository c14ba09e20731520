package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.internal.sql.Form;
import dev.colonnade.testkit.internal.sql.SqlComparison;
import dev.colonnade.testkit.internal.sql.Tally;
import dev.colonnade.testkit.internal.sql.Tally.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class SameAsSqliteTest {
  private static final int SELECTS_A_SCHEMA = 200;

  @Test
  void everySelectIsRightOrRefusedAndRightWithFiltering() {
    int selects = Rounds.of(2000, 100_000);
    Tally tally = new Tally();
    for (int seed = 1; seed <= selects / SELECTS_A_SCHEMA; seed++) {
      tally.add(SqlComparison.run(seed, SELECTS_A_SCHEMA, List.of()));
    }

    System.out.println(selects + " SELECTs, with their views and without: " + tally);
    assertThat(Outcome.values())
        .allMatch(
            outcome ->
                tally.outcomes().count(outcome)
                    > selects / (outcome == Outcome.COMPUTED ? 150 : 15));
    assertThat(Form.values())
        .as("each form is drawn, and often has results")
        .allMatch(form -> tally.drawn().count(form) > selects / 200)
        .allMatch(form -> tally.answered().count(form) > tally.drawn().count(form) * 0.4);
    assertThat(tally.answered().count(Form.EVERYDAY))
        .isGreaterThan(tally.drawn().count(Form.EVERYDAY) * 2 / 3);
    assertThat(
            List.of(
                Form.JOIN_TO_A_SLICE,
                Form.JOIN_THAT_MERGES,
                Form.SUBQUERY_OF_A_SLICE,
                Form.RANK_IN_STORED_ORDER))
        .as("these forms are often served")
        .allMatch(form -> tally.served().count(form) > tally.drawn().count(form) / 3);
  }
}
