package dev.colonnade.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Store;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.internal.Transfers;
import dev.colonnade.values.Tuple;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionCrashTest {
  private static final int ROUNDS = Rounds.of(4, 200);

  @TempDir Path directory;

  /** Transfers from eight threads until it is killed. */
  static final class Tellers {
    public static void main(String[] args) {
      Store store = Store.open(Path.of(args[0]));
      Session session = Session.on(store);
      Transfers.transfer(store, session, new Random(0));
      System.out.println("ready");
      for (int thread = 0; thread < 8; thread++) {
        Random random = new Random(8 * Long.parseLong(args[1]) + thread);
        new Thread(
                () -> {
                  while (true) {
                    Transfers.transfer(store, session, random);
                  }
                })
            .start();
      }
    }
  }

  @Test
  void transfersNeverChangeTheTotalWheneverTheyAreKilled()
      throws IOException, InterruptedException {
    Path place = directory.resolve("store");
    try (Store store = Store.open(place, Schema.empty())) {
      Transfers.openAccounts(store);
    }
    Random random = new Random(1);
    Set<List<Tuple>> balances = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      Process child = start(Tellers.class, place, round);
      try (BufferedReader out = child.inputReader()) {
        assertEquals("ready", out.readLine());
        Thread.sleep(100 + random.nextInt(500));
      } finally {
        assertEquals(137, child.destroyForcibly().waitFor(), "the child ended by itself");
      }
      try (Store store = Store.open(place)) {
        Transfers.checkTotal(store);
        assertEquals(List.of(), store.verify().problems());
        balances.add(Session.on(store).query("SELECT * FROM accounts").toList());
      }
    }
    assertThat(balances).hasSizeGreaterThan(ROUNDS / 2);
  }

  /**
   * Writes a million records in a transaction, changes some again, and prints what it sees before
   * and after rolling back.
   */
  static final class Giant {
    public static void main(String[] args) {
      try (Store store = Store.open(Path.of(args[0]))) {
        try (Transaction transaction = store.begin()) {
          Family t = transaction.family("t");
          for (int n = 0; n < 1_000_000; n++) {
            t.row(n / 1000).put(ColumnKey.of(n), Tuple.of(n % 977));
          }
          t.row(0).update(ColumnKey.of(5), old -> Tuple.of(1000));
          t.row(1).delete();
          print(Session.on(transaction));
        }
        print(Session.on(store));
      }
    }

    private static void print(Session session) {
      System.out.println(session.query("SELECT count(*), max(v) FROM by_v").next());
    }
  }

  @Test
  void aMillionRecordsAreReadAndRolledBackInASmallHeap() throws IOException, InterruptedException {
    Path place = directory.resolve("store");
    Store.open(
            place,
            Ddl.schema(
                "CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n int), VALUE (v int)); CREATE VIEW"
                    + " by_v FROM t (COLUMN (v DESC, k, n))"))
        .close();
    Process child = start(Giant.class, place, 0);
    try (BufferedReader out = child.inputReader()) {
      assertThat(out.lines()).containsExactly("[999000, 1000]", "[0, NULL]");
    }
    assertEquals(0, child.waitFor());
    try (Stream<Path> files = Files.walk(place)) {
      assertThat(files.map(Path::toFile).mapToLong(File::length).sum()).isLessThan(1 << 20);
    }
  }

  private Process start(Class<?> main, Path place, int seed) throws IOException {
    // Killed processes leave RocksDB's library behind; with this it is always the same file.
    ProcessBuilder builder =
        new ProcessBuilder(ChildJvm.command(List.of("-Xmx256m"), main, place, seed));
    builder.environment().put("ROCKSDB_SHAREDLIB_DIR", directory.toString());
    return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }
}
