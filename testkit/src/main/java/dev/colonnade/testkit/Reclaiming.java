package dev.colonnade.testkit;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterators;
import dev.colonnade.Batch;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.testkit.internal.Churn;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What has expired or lapsed goes away with no call to {@code compact}. */
final class Reclaiming {
  private Reclaiming() {}

  /** A queue's tombstones last ten days, which is 2,880 steps. */
  static void byWrites(Bench bench, Churn churn, int steps) {
    bench.store().apply(churn.schema(), Migration.Removal.KEEP);
    int stride = steps / 4;
    for (int done = 0; done < steps; done += stride) {
      churn.run(bench.store(), bench.clock()::advance, done, done + stride);
      long kept = kept(bench, "events");
      assertTrue(
          kept >= Churn.LIVE - 10 && kept < (churn == Churn.QUEUE ? 5500 : 1600),
          kept + " cells and tombstones");
      bench.reopen();
    }
  }

  /** The record and its entry go together, whichever was read. */
  /** A count reads the stretches in which something has expired, however little, but only once. */
  static void byCounts(Bench bench) {
    bench.run(
        "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int)); CREATE VIEW by_v FROM t (COLUMN (v,"
            + " k))");
    Batch batch = bench.store().batch();
    for (int k = 0; k < 6000; k++) {
      batch
          .on(bench.store().family("t").row(k))
          .withTtl(Duration.ofSeconds(k % 20 == 0 ? 10 : 1000))
          .put(Tuple.of(k));
    }
    batch.commit();
    bench.clock().advance(Duration.ofSeconds(10));
    Row view = bench.store().family("by_v").row();
    assertEquals(5700, view.read(Slice.all()).count());
    int[] read = {0};
    assertEquals(
        5700L,
        Progress.<Long, RuntimeException>watch(
            (stage, count) -> read[0] += count, () -> view.read(Slice.all()).count()));
    assertEquals(0, read[0]);
    assertEquals(List.of(), bench.store().verify().problems());
  }

  static void byReads(Bench bench, String read) {
    bench.run(
        """
        CREATE COLUMN FAMILY t (COLUMN (n int), VALUE (v int)) WITH ttl = 60;
        CREATE VIEW by_v FROM t (COLUMN (v, n));
        """
            + IntStream.range(0, 3000)
                .mapToObj(n -> "(" + n + ", " + n % 7 + ")")
                .collect(joining(", ", "INSERT INTO t VALUES ", ";"))
            + "INSERT INTO t VALUES (9999, 9) USING TTL 0");
    bench.clock().advance(Duration.ofMinutes(1));
    assertEquals(
        List.of(Tuple.of(9999)),
        bench.session().query("SELECT n FROM " + read + " LIMIT 1").toList());
    assertEquals(List.of(1L, 1L), List.of(kept(bench, "t"), kept(bench, "by_v")));
    assertEquals(List.of(), bench.store().verify().problems());
  }

  /** Each process goes on with the sweep where the last one stopped. */
  static void byShortLivedProcesses(Bench bench) {
    bench.run(
        "CREATE COLUMN FAMILY t (COLUMN (n int));"
            + IntStream.range(0, 3000)
                .mapToObj(n -> "(" + n + ")")
                .collect(joining(", ", "INSERT INTO t VALUES ", ";"))
            + IntStream.range(3000, 3900)
                .mapToObj(n -> "(" + n + ")")
                .collect(joining(", ", "INSERT INTO t VALUES ", " USING TTL 5")));
    bench.clock().advance(Duration.ofSeconds(5));
    for (int process = 0; process < 4; process++) {
      bench.reopen();
      bench.run("INSERT INTO t VALUES (0) USING TTL 5");
    }
    assertEquals(3000, kept(bench, "t"));
  }

  private static long kept(Bench bench, String name) {
    RecordStore store = Handles.records(bench.store());
    Table table = store.catalog().layout(QualifiedName.of("main", name)).table();
    Engine engine = store.context().engine();
    return (long) Iterators.size(CellCursor.scan(engine, table))
        + Iterators.size(engine.tombstones(table, Span.ALL));
  }
}
