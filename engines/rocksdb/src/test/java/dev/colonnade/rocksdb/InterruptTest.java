package dev.colonnade.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.reflect.Reflection;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.RowWriter;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.engine.embedded.MemoryStorage;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Interrupts a thread during each kind of long work: before it, in its commit, and at random. Its
 * write is whole or absent as it was told, and a thread that works beside it never notices.
 */
class InterruptTest {
  /** Enough, and long enough, for sorts to go to disk and for commits to be staged. */
  private static final int RECORDS = 5000;

  private static final int RANDOM_ROUNDS = Rounds.of(1, 40);

  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n int), VALUE (edition int, filler text));
      CREATE VIEW editions (KEY (edition)) AS SELECT edition, count(*) AS n FROM t GROUP BY edition;
      CREATE COLUMN FAMILY brief (KEY (n int)) WITH ttl = 5;
      CREATE VIEW alive (KEY (late)) AS SELECT n > 9 AS late, count(*) AS n FROM brief GROUP BY n > 9;
      CREATE COLUMN FAMILY beside (KEY (k int), VALUE (n int));
      INSERT INTO beside VALUES (1, 0);
      """;

  private enum Moment {
    NEVER,
    BEFORE,
    IN_COMMIT,
    RANDOM
  }

  /** A write gives every record of {@code t} the next edition. */
  private record Work(String name, boolean writes, Executable body) {}

  private final TestClock clock = new TestClock();
  private final AtomicBoolean interruptsCommit = new AtomicBoolean();
  private final Multiset<Boolean> stopped = HashMultiset.create();
  @TempDir Path directory;
  private Store store;
  private Session session;
  private long edition;
  private volatile Thread worker;

  private String file(String name) {
    return Values.toLiteral(directory.resolve(name).toString());
  }

  private Work statement(boolean writes, String text) {
    return new Work(
        text, writes, () -> session.run(Ddl.parse(Source.of("work", text)), this::readAll));
  }

  private void readAll(Statement statement, Result result) {
    if (result instanceof Rows rows) {
      rows.forEachRemaining(row -> {});
    }
  }

  private void putAll(RowWriter row) {
    for (int n = 0; n < RECORDS; n++) {
      row.put(ColumnKey.of(n), Tuple.of(edition + 1, (n * 7919 % RECORDS + " ").repeat(300)));
    }
  }

  private List<Work> kindsOfWork() {
    return List.of(
        new Work("transaction", true, () -> store.transaction(tx -> putAll(tx.family("t").row(1)))),
        new Work(
            "batch",
            true,
            () -> {
              Batch batch = store.batch();
              putAll(batch.on(store.family("t").row(1)));
              batch.commit();
            }),
        statement(true, "INSERT INTO t SELECT k, n, edition + 1 AS edition, filler FROM t"),
        statement(false, "COPY t (k, n, filler) TO " + file("t.csv")),
        statement(false, "COPY t (k, n, filler) TO " + file("t.xlsx")),
        copy("t.csv"),
        copy("t.xlsx"),
        statement(false, "SELECT * FROM " + file("t.csv") + " ORDER BY filler"),
        statement(false, "SELECT * FROM t ORDER BY filler ALLOW FILTERING"),
        statement(
            false,
            "BEGIN; CREATE VIEW v FROM t (KEY (k), COLUMN (filler, n)); DROP VIEW v; COMMIT"),
        new Work(
            "expiry",
            false,
            () -> {
              session.execute("INSERT INTO brief SELECT n FROM t");
              clock.advance(Duration.ofSeconds(10));
              assertThat(session.query("SELECT * FROM alive").toList()).isEmpty();
            }),
        new Work("clone", false, () -> store.cloneTo(Files.createTempDirectory(directory, "c"))),
        new Work("verify", false, () -> assertThat(store.verify().problems()).isEmpty()),
        new Work("compact", false, () -> store.compact()));
  }

  private Work copy(String name) {
    String copy = "COPY t FROM " + file(name) + " WITH constants = {'edition': %d}";
    return new Work(copy, true, () -> session.execute(copy.formatted(edition + 1)));
  }

  /** Returns a storage whose commits can begin with an interrupt of the worker. */
  private <T> T interrupting(Class<T> type, T delegate) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          if (method.getName().equals("commit")
              && Thread.currentThread() == worker
              && interruptsCommit.get()) {
            worker.interrupt();
          }
          try {
            Object result = method.invoke(delegate, arguments);
            return result instanceof Storage.Write write
                ? interrupting(Storage.Write.class, write)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachWriteIsWholeOrAbsentAndNobodyElseNotices(boolean onDisk) throws Exception {
    long seed = Long.getLong("colonnade.seed", 1);
    Random random = new Random(seed);
    Storage storage = onDisk ? Storages.open(directory.resolve("store")) : new MemoryStorage();
    Engine engine = new EmbeddedEngine(interrupting(Storage.class, storage), 2 << 20);
    AtomicBoolean going = new AtomicBoolean(true);
    try (Store opened = Store.on(engine, StoreOptions.defaults().withClock(clock))) {
      store = opened;
      session = Session.on(store).allowingFiles();
      session.run(Source.of("schema", SCHEMA));
      assertThat(attempt(kindsOfWork().get(0), Moment.NEVER, 0)).isPositive();
      FutureTask<Long> beside = new FutureTask<>(() -> workBeside(going));
      new Thread(beside).start();
      try {
        for (Work work : kindsOfWork()) {
          long nanos = attempt(work, Moment.NEVER, 0);
          attempt(work, Moment.BEFORE, 0);
          attempt(work, Moment.IN_COMMIT, 0);
          for (int round = 0; round < RANDOM_ROUNDS; round++) {
            attempt(work, Moment.RANDOM, (long) (random.nextDouble() * nanos));
          }
        }
      } finally {
        going.set(false);
      }
      assertThat(beside.get()).as("seed %s", seed).isPositive();
      assertThat(store.verify().problems()).as("seed %s", seed).isEmpty();
    }
    assertThat(stopped.elementSet()).containsOnly(true, false);
  }

  private long workBeside(AtomicBoolean going) {
    long writes = 0;
    for (; going.get(); LockSupport.parkNanos(10_000_000)) {
      session.execute("UPDATE beside SET n = n + 1 WHERE k = 1");
      assertThat(session.query("SELECT n FROM beside").toList())
          .containsExactly(Tuple.of(++writes));
      assertThat(session.query("SELECT n FROM editions").toList())
          .containsExactly(Tuple.of(RECORDS));
    }
    return writes;
  }

  /** Returns how many nanoseconds it took. */
  @CanIgnoreReturnValue
  private long attempt(Work work, Moment moment, long delay) throws InterruptedException {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    AtomicBoolean keptFlag = new AtomicBoolean();
    long start = System.nanoTime();
    interruptsCommit.set(moment == Moment.IN_COMMIT);
    worker =
        new Thread(
            () -> {
              try {
                if (moment == Moment.BEFORE) {
                  Thread.currentThread().interrupt();
                }
                work.body().execute();
              } catch (Throwable e) {
                failure.set(e);
              }
              keptFlag.set(Thread.currentThread().isInterrupted());
            });
    worker.start();
    if (moment == Moment.RANDOM) {
      LockSupport.parkNanos(delay);
      worker.interrupt();
    }
    worker.join();
    long nanos = System.nanoTime() - start;

    String what = work.name() + ", interrupted " + moment;
    if (failure.get() != null
        && (moment == Moment.NEVER || !(failure.get() instanceof OperationInterruptedException))) {
      throw new AssertionError(what, failure.get());
    }
    if (failure.get() != null || moment == Moment.BEFORE) {
      assertThat(keptFlag).as(what).isTrue();
    }
    if (moment != Moment.NEVER) {
      stopped.add(failure.get() != null);
    }
    edition += work.writes() && failure.get() == null ? 1 : 0;
    assertThat(session.query("SELECT min(edition), max(edition), count(*) FROM t").toList())
        .as(what)
        .containsExactly(Tuple.of(edition, edition, RECORDS));
    return nanos;
  }

  @Test
  void aThreadThatWasToldToEndStopsLongWorkAndWaitsButCanSaveARecord() throws Exception {
    Path place = directory.resolve("store");
    Thread.currentThread().interrupt();
    try (Store opened = Store.open(place, Ddl.schema(SCHEMA))) {
      store = opened;
      Row row = store.family("beside").row(1);
      row.put(ColumnKey.of(), Tuple.of(1));
      assertThat(row.first(1)).hasSize(1);
      assertThatThrownBy(() -> store.cloneTo(directory.resolve("clone")))
          .isInstanceOf(OperationInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();

      try (Transaction holder = store.begin()) {
        putAll(holder.family("t").row(1));
        FutureTask<Object> waiter =
            new FutureTask<>(() -> row.put(ColumnKey.of(), Tuple.of(2)), null);
        Thread thread = new Thread(waiter);
        thread.start();
        thread.interrupt();
        assertThatThrownBy(waiter::get).hasCauseInstanceOf(OperationInterruptedException.class);
        Thread.currentThread().interrupt();
        holder.commit();
      }
      assertThatThrownBy(
              () ->
                  Session.on(store)
                      .query("SELECT n FROM t ORDER BY filler ALLOW FILTERING")
                      .toList())
          .isInstanceOf(OperationInterruptedException.class);
    } finally {
      Thread.interrupted();
    }
    try (Store again = Store.open(place)) {
      assertThat(Session.on(again).query("SELECT n FROM beside").toList())
          .containsExactly(Tuple.of(1));
      assertThat(again.family("t").scan().count()).isEqualTo(RECORDS);
    }
  }
}
