package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.internal.sql.SqlComparison;
import dev.colonnade.testkit.internal.sql.SqlComparison.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class SameAsSqliteTest {
  private static final int SELECTS_A_SCHEMA = 100;

  @Test
  void everySelectIsRightOrRefusedAndRightWithFiltering() {
    int selects = Rounds.of(2500, 100_000);
    Multiset<Outcome> outcomes = HashMultiset.create();
    for (int seed = 1; seed <= selects / SELECTS_A_SCHEMA; seed++) {
      outcomes.addAll(SqlComparison.run(seed, SELECTS_A_SCHEMA, List.of()));
    }
    System.out.println(selects + " SELECTs, with their views and without: " + outcomes);
    assertThat(Outcome.values())
        .allMatch(
            outcome -> outcomes.count(outcome) > selects / (outcome == Outcome.COMPUTED ? 50 : 5));
  }
}
