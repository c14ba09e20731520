package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Cloning;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.Churn;
import dev.colonnade.testkit.internal.Rounds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every engine must do, so that the same statements give the same answers on all.
 *
 * <p>The random tests are seeded, and a failure names its seed. {@code -Dcolonnade.slow} runs more
 * of them.
 */
public abstract class EngineContract {
  private final AtomicInteger stores = new AtomicInteger();

  /** For subclasses. */
  protected EngineContract() {}

  /**
   * Opens the store that {@code place}, a path that does not exist yet, stands for: empty the first
   * time, and with its data when it is opened again.
   */
  protected abstract Engine open(Path place);

  /** Returns how many random histories to run in a quick run. */
  protected int seeds() {
    return 8;
  }

  /**
   * Returns how many steps of a random history to take, where an embedded engine takes {@code
   * usual}.
   */
  protected int steps(int usual) {
    return usual;
  }

  /** Returns how many updates the threads of the concurrent test make between them. */
  protected int concurrentUpdates() {
    return 10_000;
  }

  private Supplier<Engine> newPlace(Path directory) {
    Path place = directory.resolve("store" + stores.incrementAndGet());
    return () -> open(place);
  }

  private Bench newBench(Path directory) {
    return newBench(directory, /* tinyCache= */ false);
  }

  /** A tiny cache holds a few rows, and so evicts all the time. */
  private Bench newBench(Path directory, boolean tinyCache) {
    return new Bench(
        newPlace(directory),
        tinyCache ? StoreOptions.defaults().withCacheBytes(14_000) : StoreOptions.defaults());
  }

  private Stream<DynamicTest> seeded(LongConsumer test) {
    return LongStream.rangeClosed(1, Rounds.of(seeds(), 25 * seeds()))
        .mapToObj(
            seed ->
                dynamicTest(
                    "seed " + seed,
                    () -> {
                      try {
                        test.accept(seed);
                      } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
                      }
                    }));
  }

  @TestFactory
  final Stream<DynamicTest> cellsAgreeWithNestedTreeMaps(@TempDir Path directory) {
    return seeded(seed -> new CellHistory(newPlace(directory), new Random(seed)).run(steps(300)));
  }

  @TestFactory
  final Stream<DynamicTest> statementsAgreeWithAPlainModel(@TempDir Path directory) {
    return seeded(
        seed -> {
          try (Bench bench = newBench(directory, /* tinyCache= */ seed % 2 == 0)) {
            new StatementHistory(bench, new Random(seed)).run(steps(500));
          }
        });
  }

  /** The long row has counts three nodes deep. */
  @TestFactory
  final Stream<DynamicTest> ranksCountsAndPagesAgreeWithASortedList(@TempDir Path directory) {
    return seeded(
        seed -> {
          try (Bench bench = newBench(directory)) {
            boolean isLong = seed % 8 == 3;
            new RankHistory(bench, new Random(seed), isLong ? 30_000 : seed % 2 == 0 ? 2000 : 150)
                .run(steps(isLong ? 12 : 40));
          }
        });
  }

  @TestFactory
  final Stream<DynamicTest> scriptsGiveTheirAnswers(@TempDir Path directory) {
    return Script.NAMES.stream().map(name -> dynamicTest(name, () -> runScript(name, directory)));
  }

  /** A cluster settles a tie column by column, and keeps no counts. */
  @Test
  final void anEmbeddedEngineBreaksTiesByTupleAndCountsRanks(@TempDir Path directory)
      throws IOException {
    try (Bench bench = newBench(directory)) {
      if (!bench.isShared()) {
        Script.named("embedded").runOn(bench);
      }
    }
  }

  private void runScript(String name, Path directory) throws IOException {
    try (Bench bench = newBench(directory)) {
      Script.named(name).runOn(bench);
    }
  }

  @TestFactory
  final Stream<DynamicTest> viewsThatJoinAndAggregateEqualTheirSelects(@TempDir Path directory) {
    return seeded(
        seed -> {
          try (Bench bench = newBench(directory, /* tinyCache= */ seed % 2 == 0)) {
            new ViewHistory(bench, new Random(seed), directory.resolve("records.csv"))
                .run(2 + steps(Boolean.getBoolean("colonnade.slow") ? 22 : 4));
          }
        });
  }

  @Test
  final void topTenReadsAboutTenColumns(@TempDir Path directory) {
    ReadCosts.check(newPlace(directory).get());
  }

  @TestFactory
  final Stream<DynamicTest> concurrentUpdatesLoseNothingAndViewsStayWhole(@TempDir Path directory) {
    return Stream.of(false, true)
        .map(
            tinyCache ->
                dynamicTest(
                    tinyCache ? "tiny cache" : "usual cache",
                    () -> {
                      try (Bench bench = newBench(directory, tinyCache)) {
                        ConcurrentUse.updateWhileReading(bench, 8, concurrentUpdates());
                      }
                    }));
  }

  @Test
  final void transactionsAreAtomicAndSerializable(@TempDir Path directory)
      throws IOException, InterruptedException, ExecutionException {
    try (Bench bench = newBench(directory)) {
      Script.named("transactions").runOn(bench);
    }
    try (Bench bench = newBench(directory)) {
      ConcurrentUse.transferWhileReading(bench, 8, concurrentUpdates() / 10);
    }
  }

  @TestFactory
  final Stream<DynamicTest> anOlderProgramUndoesNothing(@TempDir Path directory) {
    return Stream.of(
        onBench("1, 2, 1", directory, bench -> OlderPrograms.openInTurn(bench, "121")),
        onBench("2, 1", directory, bench -> OlderPrograms.openInTurn(bench, "21")),
        onBench("only apply goes back", directory, OlderPrograms::onlyApplyGoesBack),
        onBench("blind writes stay", directory, OlderPrograms::blindWritesStay),
        onBench(
            "a reverted release",
            directory,
            OlderPrograms::aRevertedReleaseHasItsOwnAnswersOrAnError),
        onBench(
            "a rename",
            directory,
            bench -> OlderPrograms.aRenameLeavesTheOlderItsNames(bench, /* isFirstFirst= */ true)),
        onBench(
            "a rename before its time",
            directory,
            bench -> OlderPrograms.aRenameLeavesTheOlderItsNames(bench, /* isFirstFirst= */ false)),
        onBench(
            "a dropped field",
            directory,
            bench ->
                OlderPrograms.aFamilyThatHasMovedOnIsRefused(
                    bench, "ALTER COLUMN FAMILY t DROP a")),
        onBench(
            "a name that is used again",
            directory,
            bench ->
                OlderPrograms.aFamilyThatHasMovedOnIsRefused(
                    bench,
                    "ALTER COLUMN FAMILY t RENAME a TO c; ALTER COLUMN FAMILY t ADD a int NULL")));
  }

  @TestFactory
  final Stream<DynamicTest> changesOfTheSchemaKeepTheRecords(@TempDir Path directory) {
    return seeded(
        seed -> {
          try (Bench bench = newBench(directory, /* tinyCache= */ seed % 2 == 0)) {
            new ChangeHistory(bench, new Random(seed)).run(steps(32));
          }
        });
  }

  /** A cluster takes a second for each table, so its quick run has only a few. */
  @TestFactory
  final Stream<DynamicTest> theStepsOfARefusalLeadToTheSchema(@TempDir Path directory) {
    return Stream.concat(
        Stream.of(
            onBench("--allow-drop", directory, RefusedChanges::allowDrop),
            onBench("WAS", directory, RefusedChanges::forgottenWas),
            onBench("apply", directory, RefusedChanges::useApply)),
        RefusedChanges.ALL.stream()
            .limit(steps(RefusedChanges.ALL.size()))
            .map(
                each ->
                    onBench(
                        each.reason(), directory, bench -> RefusedChanges.follow(bench, each))));
  }

  /** The servers of a shared engine reclaim space themselves. */
  @TestFactory
  final Stream<DynamicTest> spaceFollowsTheLiveRecords(@TempDir Path directory) {
    try (Engine engine = newPlace(directory).get()) {
      if (engine.isShared()) {
        return Stream.of();
      }
    }
    return Stream.of(
        onBench("expiry", directory, bench -> Reclaiming.byWrites(bench, Churn.TTL, 8000)),
        onBench("a queue", directory, bench -> Reclaiming.byWrites(bench, Churn.QUEUE, 8000)),
        onBench("a read of a family", directory, bench -> Reclaiming.byReads(bench, "t")),
        onBench("a read of a view", directory, bench -> Reclaiming.byReads(bench, "by_v")),
        onBench("a count", directory, Reclaiming::byCounts),
        onBench("short-lived processes", directory, Reclaiming::byShortLivedProcesses));
  }

  private DynamicTest onBench(String name, Path directory, Consumer<Bench> test) {
    return dynamicTest(
        name,
        () -> {
          try (Bench bench = newBench(directory)) {
            test.accept(bench);
          }
        });
  }

  @Test
  final void useAfterCloseThrows(@TempDir Path directory)
      throws InterruptedException, ExecutionException {
    ConcurrentUse.closeWhileInUse(newBench(directory));
  }

  @Test
  final void aCloneHasEveryRecordAndDelete(@TempDir Path directory) {
    try (Bench source = newBench(directory)) {
      source.run(
          """
          CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n decimal), VALUE (v text));
          INSERT INTO t VALUES (1, 1.50, 'old') USING TIMESTAMP 5;
          INSERT INTO t VALUES (1, 2, 'brief') USING TTL 600;
          DELETE FROM t USING TIMESTAMP 9 WHERE k = 2 AND n > 0;
          CREATE VIEW by_v FROM t (COLUMN (v, k, n));
          """);
      Supplier<Engine> place = newPlace(directory);
      try (Engine target = place.get()) {
        assertEquals(2, Cloning.copy(Handles.database(source.store()), target));
      }
      try (Store clone = Store.on(place.get(), StoreOptions.defaults().withClock(source.clock()))) {
        assertEquals(source.store().schema(), clone.schema());
        for (String name : List.of("t", "by_v")) {
          assertEquals(
              source.store().family(name).scan().toList(), clone.family(name).scan().toList());
        }
        if (source.isShared()) {
          // A cluster has no query that returns its tombstones.
          return;
        }
        Session.on(clone)
            .run(
                Source.of(
                    "late",
                    "DROP VIEW by_v; INSERT INTO t VALUES (2, 1, 'late') USING TIMESTAMP 8"));
        assertEquals(List.of(), clone.family("t").row(2).first(1));
      }
    }
  }
}
