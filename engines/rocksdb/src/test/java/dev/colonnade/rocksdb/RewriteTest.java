package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change of the schema that rewrites a family: in a small heap, and killed on the way. */
class RewriteTest {
  private static final String BY_PLAYER =
      "CREATE COLUMN FAMILY scores (KEY (player int), COLUMN (game int), VALUE (points int));";
  private static final String BY_GAME =
      "CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player bigint DESC), VALUE (points"
          + " text));";
  private static final String VIEWS =
      """
      CREATE VIEW best FROM scores (KEY (game), COLUMN (points DESC, player));
      CREATE VIEW played AS SELECT player, count(*) AS games FROM scores GROUP BY player;
      """;
  private static final String RECORDS =
      "SELECT player, game, CAST(points AS int), writetime(), ttl() FROM scores ORDER BY 1, 2 ALLOW"
          + " FILTERING";
  private static final StoreOptions AT_ONE_TIME =
      StoreOptions.defaults().withClock(new TestClock(Instant.parse("2030-01-01T00:00:00Z")));

  @TempDir Path directory;

  private static void load(Store store, int records, Path csv) throws IOException {
    Files.write(
        csv,
        Iterables.concat(
            List.of("player,game,points"),
            Iterables.transform(
                ContiguousSet.closedOpen(0, records),
                n -> n / 100 + "," + n % 100 + "," + n % 977)),
        UTF_8);
    Session.on(store)
        .allowingFiles()
        .execute("COPY scores FROM " + Values.toLiteral(csv.toString()));
  }

  /** Changes the schema back and forth for ever. */
  public static final class Rewriter {
    private Rewriter() {}

    public static void main(String[] args) {
      // The small bound has the records go through files.
      Engine engine =
          new EmbeddedEngine(
              RocksProvider.openStorage(
                  Path.of(args[0]), new EngineProvider.Settings(true, true, false)),
              Integer.parseInt(args[1]));
      Store store = Store.on(engine, AT_ONE_TIME);
      for (String family : Iterables.cycle(BY_GAME, BY_PLAYER)) {
        store.apply(Ddl.schema(family + VIEWS), Migration.Removal.REFUSE);
        System.out.println("made");
      }
    }
  }

  @Test
  void aKillLeavesTheOldSchemaOrTheNew() throws IOException, InterruptedException {
    Path place = directory.resolve("store");
    List<Tuple> records;
    try (Store store = Store.open(place.toString(), Ddl.schema(BY_PLAYER + VIEWS), AT_ONE_TIME)) {
      load(store, 3000, directory.resolve("scores.csv"));
      Session.on(store).execute("INSERT INTO scores VALUES (0, 0, 1), (-1, 5, 2) USING TTL 600");
      records = Session.on(store).query(RECORDS).toList();
    }
    Random random = new Random(1);
    Multiset<Schema> found = HashMultiset.create();
    for (int round = 0; round < Rounds.of(2, 100); round++) {
      Process child =
          new ProcessBuilder(
                  ChildJvm.command(
                      List.of("-Djava.io.tmpdir=" + directory),
                      Rewriter.class,
                      place,
                      round % 2 == 0 ? 20_000 : 1 << 24))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try {
        assertEquals("made", child.inputReader().readLine());
        Thread.sleep(random.nextInt(1000));
        assertTrue(child.isAlive());
      } finally {
        child.destroyForcibly().waitFor();
      }
      try (Store store = Store.open(place.toString(), AT_ONE_TIME)) {
        found.add(store.schema());
        assertEquals(records, Session.on(store).query(RECORDS).toList());
        assertEquals(List.of(), store.verify().problems());
      }
    }
    assertThat(found).isSubsetOf(Ddl.schema(BY_PLAYER + VIEWS), Ddl.schema(BY_GAME + VIEWS));
    System.out.println(
        "The kills left each schema "
            + Lists.transform(List.copyOf(found.entrySet()), Multiset.Entry::getCount)
            + " times");
  }

  @Test
  void aNewKeyFitsASmallHeap() throws IOException, InterruptedException {
    ChildJvm.run(
        Boolean.getBoolean("colonnade.slow")
            ? List.of("-Xmx256m", "-XX:TieredStopAtLevel=4")
            : List.of("-Xmx48m"),
        RewriteTest.class,
        directory,
        Boolean.getBoolean("colonnade.slow") ? 10_000_000 : 300_000);
  }

  public static void main(String[] args) throws IOException {
    int records = Integer.parseInt(args[1]);
    try (Store store = Store.open(Path.of(args[0], "store"), Ddl.schema(BY_PLAYER))) {
      load(store, records, Path.of(args[0], "scores.csv"));
      long[] written = {0};
      Progress.watch(
          (stage, count) -> written[0] += stage == Progress.Stage.WRITING ? count : 0,
          () -> store.apply(Ddl.schema(BY_GAME), Migration.Removal.REFUSE));
      assertEquals(records, written[0]);
      assertEquals(
          Tuple.of(records / 100, records / 100 - 1),
          Session.on(store)
              .query("SELECT count(*), max(player) FROM scores WHERE game = 7")
              .next());
    }
  }
}
