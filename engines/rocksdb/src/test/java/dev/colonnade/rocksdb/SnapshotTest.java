package dev.colonnade.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Tuple;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY state (KEY (id int), VALUE (commits int, loads int));
      CREATE COLUMN FAMILY ticks (KEY (slot int), VALUE (hits int));
      CREATE VIEW ticked AS SELECT sum(hits) AS total FROM ticks;
      CREATE COLUMN FAMILY pages (KEY (page int), VALUE (load int, body blob));
      CREATE VIEW by_load FROM pages (COLUMN (load, page));
      """;

  /** With a quarter of a MiB each, they are more than a transaction keeps in memory. */
  private static final int PAGES = 140;

  @TempDir Path directory;

  /** Commits as fast as it can until its input ends, and now and then a large transaction. */
  static final class Writer {
    public static void main(String[] args) throws IOException {
      StoreOptions options = StoreOptions.defaults().withRelaxedDurability();
      try (Store store = Store.open(args[0], Ddl.schema(SCHEMA), options)) {
        Session session = Session.on(store);
        session.execute("INSERT INTO state VALUES (0, 0, 0)");
        for (int loads = 1; System.in.available() == 0; loads++) {
          load(session, loads);
          session.execute("CREATE VIEW passing FROM ticks (COLUMN (hits, slot))");
          for (int i = 0; i < 2000; i++) {
            tick(session, i % 100);
            if (loads == 1 && i == 0) {
              System.out.println("ready");
            }
          }
          session.execute("DROP VIEW passing");
        }
      }
    }

    private static void tick(Session session, int slot) {
      session.execute("BEGIN");
      session.execute("INSERT INTO ticks VALUES (?, 0) IF NOT EXISTS", slot);
      session.execute("UPDATE ticks SET hits = hits + 1 WHERE slot = ?", slot);
      session.execute("UPDATE state SET commits = commits + 1 WHERE id = 0");
      session.execute("COMMIT");
    }

    private static void load(Session session, int number) {
      session.execute("BEGIN");
      for (int page = 0; page < PAGES; page++) {
        session.execute("INSERT INTO pages VALUES (?, ?, ?)", page, number, new byte[1 << 18]);
      }
      session.execute("UPDATE state SET loads = ? WHERE id = 0", number);
      session.execute("COMMIT");
    }
  }

  /** Checks that the tables agree on which commit was the last, and returns its numbers. */
  private static Tuple committedState(Store store) {
    Session session = Session.on(store);
    Tuple state = session.query("SELECT commits, loads FROM state").toList().get(0);
    assertThat(session.query("SELECT total FROM ticked").toList())
        .containsExactly(Tuple.of(state.getLong("commits")));
    assertThat(session.query("SELECT count(*), min(load), max(load) FROM pages").toList())
        .containsExactly(Tuple.of(PAGES, state.getLong("loads"), state.getLong("loads")));
    assertEquals(List.of(), store.verify().problems());
    return state;
  }

  @Test
  void anotherProcessReadsAndClonesOnlyStatesThatWereCommitted()
      throws IOException, InterruptedException {
    Path place = directory.resolve("store");
    int rounds = Rounds.of(3, 100);
    Set<Tuple> states = new HashSet<>();
    Process writer =
        new ProcessBuilder(ChildJvm.command(List.of(), Writer.class, place))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader out = writer.inputReader()) {
      assertEquals("ready", out.readLine());
      for (int round = 0; round < rounds; round++) {
        Path clone = directory.resolve("clone");
        try (Store snapshot = Store.openSnapshot(place)) {
          Tuple state = committedState(snapshot);
          snapshot.cloneTo(clone);
          try (Store cloned = Store.open(clone)) {
            assertEquals(state, committedState(cloned));
          }
          states.add(state);
        }
        Disk.delete(clone);
      }
      writer.getOutputStream().write('\n');
      writer.getOutputStream().close();
      assertEquals(0, writer.waitFor());
    } finally {
      writer.destroyForcibly().waitFor();
    }
    assertThat(states).hasSizeGreaterThan(rounds / 2);
  }

  @Test
  void everyMapHasTheSameWritesWhileFilesComeAndGo() {
    race(directory);
  }

  @Test
  void soItIsWhenTheFilesCannotBeHeldByHardLinks() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(Files.isWritable(memory), "there is no second file system");
    Path place = Files.createTempDirectory(memory, "colonnade");
    try {
      race(place);
    } finally {
      Disk.delete(place);
    }
  }

  /**
   * Each snapshot is opened during a burst of writes. Write number n puts the key n in two maps, so
   * a state is committed if both have 0 to n.
   */
  private static void race(Path place) {
    AtomicInteger acknowledged = new AtomicInteger();
    Random random = new Random(1);
    try (Storage storage = Storages.open(place)) {
      storage.setMaps(Set.of(1, 2));
      for (int round = Rounds.of(40, 1000); round > 0; round--) {
        int lead = acknowledged.get() + random.nextInt(10);
        CompletableFuture<Void> burst =
            CompletableFuture.runAsync(
                () -> {
                  for (int i = 0; i < 20; i++) {
                    write(storage, acknowledged.get(), random);
                    acknowledged.incrementAndGet();
                  }
                });
        while (acknowledged.get() < lead && !burst.isDone()) {
          Thread.onSpinWait();
        }
        try (Storage snapshot = RocksProvider.openSnapshot(place, Duration.ofMinutes(1))) {
          List<Map.Entry<Integer, Integer>> first = Storages.all(snapshot, 1);
          assertEquals(first, Storages.all(snapshot, 2));
          assertThat(first.size())
              .isGreaterThanOrEqualTo(lead)
              .isEqualTo(Iterables.getLast(first, Map.entry(-1, 0)).getKey() + 1);
          snapshot.verifyChecksums();
        } finally {
          burst.join();
        }
      }
    }
  }

  private static void write(Storage storage, int number, Random random) {
    NavigableMap<byte[], byte[]> key = Storages.fill(1, number, number + 1, 4).get(1);
    if (random.nextInt(4) == 0) {
      Storages.commitStaged(storage, Map.of(1, key, 2, key));
    } else {
      Storages.commit(storage, Map.of(1, key, 2, key));
    }
    if (random.nextInt(10) == 0) {
      storage.compact(1 + random.nextInt(2));
    }
  }

  @Test
  void aSnapshotKeepsItsMomentAndKeepsNobodyOut() {
    try (Store store = Store.open(directory, Ddl.schema(SCHEMA))) {
      Session.on(store).execute("INSERT INTO ticks VALUES (1, 5)");
    }
    try (Store snapshot = Store.openSnapshot(directory);
        Store store = Store.open(directory)) {
      Session.on(store).execute("DELETE FROM ticks WHERE slot = 1");
      store.compact();
      assertThat(Session.on(snapshot).query("SELECT * FROM ticks").toList())
          .containsExactly(Tuple.of(1, 5));
      assertThatThrownBy(() -> Session.on(snapshot).execute("INSERT INTO ticks VALUES (2, 2)"))
          .hasMessageContaining("a snapshot of the store " + directory + " is read-only");
    }
  }

  @Test
  void aSnapshotInTheWritersOwnProcessLeavesItsLockAlone()
      throws IOException, InterruptedException {
    try (Store store = Store.open(directory, Ddl.schema(SCHEMA))) {
      Store.openSnapshot(directory).close();
      assertThat(Commands.run(ChildJvm.command(List.of(), ReadOnlyTest.class, directory)))
          .contains("is in use by another process");
      assertEquals(List.of(), store.verify().problems());
    }
  }

  @Test
  void whatAnOpeningWouldNoticeIsNoticed() throws IOException {
    assertThatThrownBy(() -> Store.openSnapshot(directory.resolve("none")))
        .isInstanceOf(NoSuchStoreException.class);
    Path crashed;
    try (Storage storage = Storages.open(directory.resolve("live"))) {
      storage.setMaps(Set.of(1));
      Storages.commitStaged(storage, Storages.fill(1, 0, 1000, 100));
      Storages.commit(storage, Storages.fill(1, 1000, 1001, 100));
      crashed = Storages.crash(directory.resolve("live"), directory.resolve("crashed"));
    }

    Path table = Iterables.getOnlyElement(Storages.files(crashed, ".sst"));
    try (RandomAccessFile file = new RandomAccessFile(table.toFile(), "rw")) {
      file.seek(50_000);
      file.writeLong(0);
    }
    try (Storage snapshot = RocksProvider.openSnapshot(crashed, Duration.ZERO)) {
      assertThatThrownBy(snapshot::verifyChecksums)
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContaining(table.toRealPath().toString());
    }

    for (Path log : Storages.files(crashed, ".log")) {
      Files.delete(log);
    }
    assertThatThrownBy(() -> RocksProvider.openSnapshot(crashed, Duration.ZERO))
        .hasMessageContaining("ends before the last write that was acknowledged");

    Files.writeString(crashed.resolve("staging").resolve(Staging.INTENT), "1-0.sst");
    assertThatThrownBy(() -> RocksProvider.openSnapshot(crashed, Duration.ZERO))
        .hasMessageContainingAll("is unfinished", "open the store for writing");
  }
}
