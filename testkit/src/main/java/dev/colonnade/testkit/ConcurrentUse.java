package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Cursor;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.query.Rows;
import dev.colonnade.testkit.internal.Transfers;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A store used from several threads. */
final class ConcurrentUse {
  private static final int PLAYERS = 12;

  private ConcurrentUse() {}

  private static void fill(Bench bench) {
    bench.run(
        """
        CREATE COLUMN FAMILY scores (COLUMN (player int), VALUE (score integer));
        CREATE VIEW board FROM scores (COLUMN (score DESC, player));
        """);
    IntStream.range(0, PLAYERS)
        .forEach(player -> bench.session().execute("INSERT INTO scores VALUES (?, 0)", player));
  }

  static void updateWhileReading(Bench bench, int threads, int updates)
      throws InterruptedException, ExecutionException {
    fill(bench);
    Row board = bench.store().family("board").row();
    AtomicInteger left = new AtomicInteger(updates);
    AtomicLong acknowledged = new AtomicLong();
    Runnable writer =
        () -> {
          for (int n = left.decrementAndGet(); n >= 0; n = left.decrementAndGet()) {
            bench
                .session()
                .execute("UPDATE scores SET score = score + 1 WHERE player = ?", n % PLAYERS);
            acknowledged.incrementAndGet();
          }
        };
    Runnable reader =
        () -> {
          do {
            long known = acknowledged.get();
            List<Column> paged =
                bench
                    .store()
                    .family("board")
                    .read(List.of(RowKey.of()), Slice.all())
                    .values()
                    .iterator()
                    .next();
            for (List<Column> seen : List.of(board.first(PLAYERS + 1), paged)) {
              assertEquals(
                  LongStream.range(0, PLAYERS).boxed().toList(),
                  seen.stream().map(column -> column.name().get(1)).sorted().toList());
              assertTrue(
                  seen.stream().mapToLong(column -> column.name().get(0, Long.class)).sum()
                      >= known,
                  "a read missed an acknowledged write");
            }
            List<Tuple> chunked =
                bench
                    .session()
                    .query("SELECT player FROM board WHERE score >= 0 PER ROW LIMIT 100")
                    .toList();
            assertEquals(PLAYERS, Set.copyOf(chunked).size());
            assertEquals(PLAYERS, chunked.size());
          } while (left.get() > 0);
        };
    runTogether(
        ImmutableList.<Runnable>builder()
            .addAll(Collections.nCopies(threads, writer))
            .add(reader)
            .build());
    assertEquals(
        List.of(Tuple.of(updates)),
        bench.session().query("SELECT sum(score) FROM scores").toList());
    assertEquals(List.of(), bench.store().verify().problems());
  }

  static void transferWhileReading(Bench bench, int threads, int transfers)
      throws InterruptedException, ExecutionException {
    Store store = bench.store();
    Transfers.openAccounts(store);
    AtomicInteger left = new AtomicInteger(transfers);
    List<Runnable> tasks = new ArrayList<>();
    for (int seed = 0; seed < threads; seed++) {
      Random random = new Random(seed);
      tasks.add(
          () -> {
            while (left.decrementAndGet() >= 0) {
              Transfers.transfer(store, bench.session(), random);
              Transfers.checkTotal(store);
            }
          });
    }
    runTogether(tasks);
    assertEquals(List.of(), store.verify().problems());
  }

  static void closeWhileInUse(Bench bench) throws InterruptedException, ExecutionException {
    fill(bench);
    Store store = bench.store();
    Row board = store.family("board").row();
    Row scores = store.family("scores").row();
    Cursor<Column> cursor = board.read(Slice.all());
    Rows rows = bench.session().query("SELECT * FROM scores");
    Map<ColumnKey, Column> map = board.asMap();
    assertTrue(cursor.hasNext() && rows.hasNext());
    List<Runnable> uses =
        List.of(
            () -> board.first(3),
            () -> board.read(Slice.all()).toList(),
            () -> scores.put(ColumnKey.of(1), Tuple.of(2)),
            store::verify,
            store::compact,
            () ->
                assertEquals(
                    PLAYERS, map.keySet().stream().map(name -> name.get(1)).distinct().count()));
    CountDownLatch busy = new CountDownLatch(uses.size());
    List<Runnable> tasks = new ArrayList<>();
    for (Runnable use : uses) {
      tasks.add(
          () -> {
            try {
              use.run();
            } finally {
              busy.countDown();
            }
            assertThrows(
                IllegalStateException.class,
                () -> Stream.generate(() -> use).forEach(Runnable::run));
          });
    }
    tasks.add(
        () -> {
          Uninterruptibles.awaitUninterruptibly(busy);
          store.close();
        });
    runTogether(tasks);
    assertThrows(IllegalStateException.class, cursor::next);
    assertThrows(IllegalStateException.class, () -> rows.forEachRemaining(unused -> {}));
    cursor.close();
    rows.close();
    store.close();
  }

  private static void runTogether(List<Runnable> tasks)
      throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      for (Future<?> task : threads.invokeAll(Lists.transform(tasks, Executors::callable))) {
        task.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
