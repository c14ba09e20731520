package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.testkit.internal.sql.ViewComparison;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a writer under random views. */
class ViewsCrashTest {
  private static final int KILLS_A_SCHEMA = 5;

  /** Writes for ever, on a clock that runs fast, and now and then fills a view again. */
  public static void main(String[] args) throws IOException {
    Path place = Path.of(args[0]);
    ViewComparison views = new ViewComparison(new Random(Long.parseLong(args[1])));
    Random random = new Random(Long.parseLong(args[2]));
    TestClock clock = new TestClock(startOf(Long.parseLong(args[2])));
    // The small bound has most writes go through files.
    Engine engine =
        new EmbeddedEngine(
            RocksProvider.openStorage(place, new EngineProvider.Settings(true, true, false)),
            random.nextBoolean() ? 4000 : 1 << 24);
    Session session =
        Session.on(Store.on(engine, StoreOptions.defaults().withClock(clock))).allowingFiles();
    views.schema().forEach(each -> ViewComparison.run(each, session));
    System.out.println("ready");
    while (true) {
      clock.advance(Duration.ofMillis(300));
      boolean together = random.nextInt(4) == 0;
      if (together) {
        session.execute("BEGIN");
      }
      boolean isAccepted = true;
      for (int i = 0; i < 3 && isAccepted; i++) {
        isAccepted =
            ViewComparison.run(views.write(random, place.resolveSibling("records.csv")), session);
      }
      if (together) {
        session.execute(isAccepted ? "COMMIT" : "ROLLBACK");
      } else if (random.nextInt(10) == 0) {
        session.execute("DROP VIEW IF EXISTS v5");
        ViewComparison.run(Iterables.getLast(views.schema()), session);
      }
    }
  }

  private static Instant startOf(long round) {
    return Instant.parse("2030-01-01T00:00:00Z").plus(Duration.ofDays(round));
  }

  @Test
  void everyViewEqualsItsSelect(@TempDir Path directory) throws IOException, InterruptedException {
    Random random = new Random(1);
    int entries = 0;
    for (int round = 0; round < Rounds.of(2, 200); round++) {
      long schema = 1L + round / KILLS_A_SCHEMA;
      Path place = directory.resolve("store" + schema);
      Process child =
          new ProcessBuilder(
                  ChildJvm.command(
                      List.of("-Djava.io.tmpdir=" + directory),
                      ViewsCrashTest.class,
                      place,
                      schema,
                      round))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try {
        assertEquals("ready", child.inputReader().readLine());
        Thread.sleep(300 + random.nextInt(900));
        assertTrue(child.isAlive());
      } finally {
        child.destroyForcibly().waitFor();
      }
      TestClock clock = new TestClock(startOf(round));
      try (Store store = Store.open(place.toString(), StoreOptions.defaults().withClock(clock))) {
        ViewComparison views = new ViewComparison(new Random(schema));
        assertEquals(List.of(), store.verify().problems(), "round " + round);
        entries += views.check(Session.on(store));
        clock.advance(Duration.ofHours(12));
        views.check(Session.on(store));
      }
    }
    assertTrue(entries > 0);
  }
}
