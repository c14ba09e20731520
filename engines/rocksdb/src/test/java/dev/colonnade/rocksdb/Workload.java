package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An endless, seeded series of statements, which a child process runs until it is killed. Each step
 * is printed once it has been acknowledged. The parent replays the same steps in memory.
 */
final class Workload {
  enum Step {
    WRITE,
    COPY,
    APPLY,
    COMPACT,
    CLONE
  }

  private static final String FAMILY =
      "CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n int), VALUE (step int, score int)); CREATE"
          + " VIEW board FROM t (KEY (k), COLUMN (score DESC, n));";

  private Workload() {}

  public static void main(String[] args) {
    Path directory = Path.of(args[0]);
    try (Store store = open(directory.resolve("store"))) {
      System.out.println("ready");
      for (int step = Integer.parseInt(args[1]); ; step++) {
        run(step, store, directory);
        System.out.println(step);
      }
    }
  }

  /** With so little room, each COPY and each new view goes through many staged files. */
  static Store open(Path place) {
    return Store.on(
        new EmbeddedEngine(
            RocksProvider.openStorage(place, new EngineProvider.Settings(true, true, false)),
            20_000),
        StoreOptions.defaults());
  }

  static Step kindOf(int step) {
    int draw = new SplittableRandom(step).nextInt(60);
    return step == 0 ? Step.APPLY : Step.values()[draw < Step.values().length ? draw : 0];
  }

  static Path cloneOf(int step, Path directory) {
    return directory.resolve("clone" + step);
  }

  /** With no directory, only what changes the data is done. */
  static void run(int step, Store store, Path directory) {
    SplittableRandom random = new SplittableRandom(-step);
    switch (kindOf(step)) {
      case WRITE -> Session.on(store).execute(randomWrite(step, random));
      case COPY -> {
        String csv =
            IntStream.range(0, 600)
                .mapToObj(i -> i % 4 + "," + i / 4 + "," + step + "," + random.nextInt(50))
                .collect(joining("\n", "k,n,step,score\n", ""));
        Session.on(store, new ByteArrayInputStream(csv.getBytes(UTF_8)), System.out)
            .execute("COPY t FROM STDIN");
      }
      case APPLY ->
          store.apply(
              Ddl.schema(FAMILY + "CREATE VIEW v" + step + " FROM t (COLUMN (step, k, n))"),
              Migration.Removal.DROP);
      case COMPACT -> store.compact();
      case CLONE -> {
        if (directory != null) {
          store.cloneTo(cloneOf(step, directory));
        }
      }
    }
  }

  private static String randomWrite(int step, SplittableRandom random) {
    int k = random.nextInt(4);
    int n = random.nextInt(150);
    return switch (random.nextInt(8)) {
      case 0 -> "DELETE FROM t WHERE k = " + k + " AND n BETWEEN " + n + " AND " + (n + 9);
      case 1 ->
          "UPDATE t SET score = score + 1, step = "
              + step
              + " WHERE k = "
              + k
              + " AND n = "
              + n
              + " IF EXISTS";
      default ->
          IntStream.range(0, 4)
              .mapToObj(row -> "(" + row + ", " + n + ", " + step + ", " + random.nextInt(50) + ")")
              .collect(joining(", ", "INSERT INTO t VALUES ", ""));
    };
  }
}
