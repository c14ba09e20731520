package dev.colonnade.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.internal.sql.SqlComparison;
import dev.colonnade.testkit.internal.sql.Tally;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ThreeEnginesTest {
  private static final int SELECTS = Boolean.getBoolean("colonnade.slow") ? 340 : 100;

  static LongStream seeds() {
    return LongStream.rangeClosed(101, 100 + Rounds.of(1, 10));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void giveSqlitesAnswersInOneOrder(long seed, @TempDir Path directory) {
    try (Store disk = Store.open(directory.toString(), Schema.empty(), StoreOptions.defaults());
        Store cluster =
            Store.open(LocalNode.shared().newPlace(), Schema.empty(), StoreOptions.defaults())) {
      assertThat(SqlComparison.run(seed, SELECTS, List.of(disk, cluster)).outcomes())
          .contains(Tally.Outcome.values());
    }
  }
}
