package dev.colonnade.cassandra.protocol;

import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.testkit.internal.Rounds;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The whole engine on a simulated cluster, in histories that a seed decides. */
class SimulationTest {
  private static final int MIXES = 8;

  /** Most seeds have one workload, whose writers then meet often. */
  private static List<Workload> workloadsOf(long seed) {
    return switch (Math.floorMod(seed, MIXES)) {
      case 0 -> List.of(new RowWorkload());
      case 1 -> List.of(new ViewWorkload());
      case 2 -> List.of(new UniqueWorkload());
      case 3 -> List.of(new BankWorkload());
      case 4 -> List.of(new LogWorkload());
      case 6 -> List.of(new FeedWorkload());
      case 7 -> List.of(new RandomViewsWorkload(seed));
      default ->
          List.of(
              new RowWorkload(),
              new ViewWorkload(),
              new UniqueWorkload(),
              new BankWorkload(),
              new LogWorkload(),
              new BlindWorkload());
    };
  }

  @CanIgnoreReturnValue
  static List<String> historyOf(long seed, Function<Host, Replicas> connector) {
    return World.run(seed, connector, world -> RandomRun.of(world, workloadsOf(seed)));
  }

  static LongStream seeds() {
    return World.REPLAYED != null
        ? LongStream.of(World.REPLAYED)
        : LongStream.range(0, Rounds.of(2 * MIXES, 100 * MIXES));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyHistoryKeepsThePromises(long seed) {
    historyOf(seed, SimulatedReplicas::new);
  }

  @Test
  void aSeedGivesTheSameHistoryAgain() {
    assertIterableEquals(
        historyOf(5, SimulatedReplicas::new), historyOf(5, SimulatedReplicas::new));
  }

  /** It tries the seeds that have the workloads of {@code firstSeed}. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          A_SWAP_IN_DOUBT_IS_SAID_TO_BE_REFUSED, 0, is not linearizable
          A_STATE_FORGETS_ITS_JOURNAL,           1, differs from its SELECT
          A_SWAP_DOES_NOT_COMPARE,               2, is held twice
          A_SWAP_DOES_NOT_COMPARE,               3, the total
          NOTES_STAY,                            3, the notes that are left
          THE_EPOCH_NEVER_RISES,                 4, lacks
          """)
  void aFaultIsCaught(Fault fault, long firstSeed, String complaint) {
    assertTrue(
        LongStream.iterate(firstSeed, seed -> seed + MIXES)
            .limit(50)
            .anyMatch(seed -> complaintOf(seed, fault).contains(complaint)));
  }

  private static String complaintOf(long seed, Fault fault) {
    try {
      historyOf(seed, fault);
      return "";
    } catch (AssertionError | IllegalStateException e) {
      return e.getMessage();
    }
  }
}
