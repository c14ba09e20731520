package dev.colonnade.rocksdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Stopwatch;
import com.google.common.math.LongMath;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Joins, windows and set operations over far more records than the heap holds, in a process with a
 * small one.
 */
class LargeSelectsTest {
  @TempDir Path directory;

  @Test
  void runInASmallHeapWithProgressAndCanBeStopped() throws IOException, InterruptedException {
    run(5, "-Xmx40m");
  }

  @Test
  @EnabledIfSystemProperty(named = "colonnade.slow", matches = ".*")
  void tenMillionRecordsFit256Megabytes() throws IOException, InterruptedException {
    run(7, "-Xmx256m", "-XX:TieredStopAtLevel=4");
  }

  private void run(int digits, String... options) throws IOException, InterruptedException {
    ChildJvm.run(List.of(options), LargeSelectsTest.class, directory, digits);
  }

  /**
   * Record i of the n in t has the mate 7i mod n, so each is the mate of one, and is in the class i
   * mod 10.
   */
  public static void main(String[] args) throws IOException {
    Path place = Path.of(args[0], "store");
    int digits = Integer.parseInt(args[1]);
    long n = LongMath.pow(10, digits);
    try (Store store =
        Store.open(
            place,
            Ddl.schema(
                "CREATE COLUMN FAMILY t (KEY (id bigint), VALUE (mate bigint, class int, note"
                    + " text))"))) {
      Session session = Session.on(store);
      session.execute(
          "INSERT INTO t WITH d AS (SELECT x FROM UNNEST([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) x), ids AS (SELECT CAST(%s AS bigint) i FROM %s)"
                  .formatted(
                      IntStream.range(0, digits)
                          .mapToObj(i -> "d" + i + ".x * " + LongMath.pow(10, i))
                          .collect(joining(" + ")),
                      IntStream.range(0, digits).mapToObj(i -> "d d" + i).collect(joining(", ")))
              + " SELECT i, 7 * i %% %d, i %% 10, 'a note of some length on ' || i FROM ids"
                  .formatted(n));
      long sum = n * (n - 1) / 2;
      check(
          session,
          "SELECT count(*), sum(b.id), count(b.note) FROM t a JOIN t b ON b.mate = a.id",
          n,
          sum,
          n);
      check(
          session,
          "SELECT count(*), sum(b.mate), count(b.note) FROM t a JOIN t b ON b.id = a.mate",
          n,
          sum,
          n);
      check(
          session,
          "SELECT count(*), count(a.note), count(b.note) FROM t a FULL JOIN t b ON b.mate = a.id +"
              + " 5",
          n + 5,
          n,
          n);
      check(session, "SELECT count(*) FROM t WHERE id + 3 NOT IN (SELECT mate FROM t)", 3L);
      check(session, "SELECT count(*) FROM (SELECT mate FROM t EXCEPT SELECT id + 2 FROM t)", 2L);
      check(
          session,
          "SELECT max(place), max(total) FROM (SELECT rank() OVER (ORDER BY mate) place, sum(id)"
              + " OVER (ORDER BY mate) total FROM t)",
          n,
          sum);
      check(
          session,
          "SELECT sum(size) FROM (SELECT count(note) OVER (PARTITION BY class) size FROM t)",
          n * n / 10);
    }
    try (Stream<Path> files = Files.walk(place)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .noneMatch(name -> name.startsWith("colonnade-"));
    }
  }

  /** Runs a SELECT to its end, and then again until it is interrupted half way. */
  private static void check(Session session, String text, Object... expected) {
    String select = text + " ALLOW FILTERING";
    long[] reports = {0};
    Stopwatch watch = Stopwatch.createStarted();
    assertEquals(
        List.of(Tuple.of(expected)),
        Progress.watch((stage, count) -> reports[0]++, () -> session.query(select).toList()),
        select);
    System.out.println(watch + ", " + reports[0] + " reports of progress: " + text);
    long[] left = {reports[0] / 2};
    Progress.Watcher halfWay =
        (stage, count) -> {
          if (--left[0] == 0) {
            Thread.currentThread().interrupt();
          }
        };
    assertThrows(
        OperationInterruptedException.class,
        () -> Progress.watch(halfWay, () -> session.query(select).toList()),
        select);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(left[0]).as("reports after the interrupt").isGreaterThan(-reports[0] / 4);
  }
}
