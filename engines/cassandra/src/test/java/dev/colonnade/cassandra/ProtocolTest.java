package dev.colonnade.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.cassandra.SimulatedCluster.Mishap;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.Rounds;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The protocol of docs/protocol.md, with several processes on a {@link SimulatedCluster}. */
class ProtocolTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY players (KEY (player int), VALUE (nick text));
      CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score int, log text));
      CREATE COLUMN FAMILY plain (KEY (k int), VALUE (score int, log text));
      CREATE UNIQUE VIEW nicks FROM players (KEY (nick));
      CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player));
      CREATE VIEW totals AS
        SELECT p.player, p.nick, sum(s.score) AS total, max(s.score) AS best
        FROM scores s JOIN players p ON p.player = s.player GROUP BY p.player, p.nick;
      INSERT INTO players VALUES (0, 'n0'), (1, 'n1'), (2, 'n2');
      INSERT INTO scores VALUES (0, 0, 0, ''), (0, 1, 0, ''), (0, 2, 0, ''), (1, 0, 0, ''), (1, 1, 0, ''), (1, 2, 0, '');
      INSERT INTO plain VALUES (0, 0, ''), (1, 0, '');
      """;

  /** Each view, and then what it has to equal, worked out from the families alone. */
  private static final Map<String, String> VIEWS =
      Map.of(
          "SELECT nick, player FROM nicks",
          "SELECT nick, player + 0 FROM players",
          "SELECT game, player, score, log FROM board",
          "SELECT game, player, score, log FROM scores",
          "SELECT player, nick, total, best FROM totals",
          "SELECT p.player, p.nick, sum(s.score + 0), max(s.score + 0) FROM scores s"
              + " JOIN players p ON p.player = s.player GROUP BY p.player, p.nick");

  private static final Duration HEALED_WITHIN = Duration.ofSeconds(30);
  private static final int WRITERS = 3;
  private static final int WRITES = 120;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Rounds.of(8, 400));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noUpdateIsLostAndEveryViewHeals(long seed) {
    Run run = new Run(seed);

    run.check(List.of(Mishap.values()), run::writeAnything);

    assertThat(run.cluster.mishaps).hasSizeGreaterThan(10);
    assertThat(run.acknowledged).hasSizeGreaterThan(WRITES / 8);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aViewMadeAmongPlainWritesMissesNone(long seed) {
    Run run = new Run(seed);
    int making = 5 + run.time.random.nextInt(WRITES / 2);

    run.check(
        List.of(Mishap.SLOW, Mishap.REPEATED),
        store -> {
          Stores.run(
              store,
              run.started == making
                  ? "CREATE VIEW by_score FROM plain (COLUMN (score, k))"
                  : "INSERT INTO plain VALUES (%d, 0, '')".formatted(2 + run.started));
          run.time.sleep(run.time.upTo(Duration.ofMillis(100)));
        });

    run.observe(store -> assertEquals(WRITES + 1, store.family("by_score").scan().count()));
  }

  @Test
  void aClusterThatDoesNotCompareBeforeItSetsIsCaught() {
    Run run = new Run(1);
    run.cluster.compares = false;

    assertThatThrownBy(() -> run.check(List.of(), run::writeAnything))
        .isInstanceOf(AssertionError.class)
        .hasMessageFindingMatch("lost updates|lacks a record");
  }

  private static final class Run {
    final Simulation time;
    final SimulatedCluster cluster;

    /** Each update appends a word of its own to a log. */
    final Set<String> acknowledged = new HashSet<>();

    final Set<String> refused = new HashSet<>();
    int started;

    Run(long seed) {
      this.time = new Simulation(seed);
      this.cluster = new SimulatedCluster(time);
    }

    void check(List<Mishap> mishaps, Consumer<Store> write) {
      observe(store -> Stores.run(store, SCHEMA));
      cluster.possible = mishaps;
      for (int i = 0; i < WRITERS; i++) {
        time.spawn(() -> writeUntilDone(write));
      }
      time.run();
      cluster.possible = List.of();
      observe(
          store -> {
            time.sleep(HEALED_WITHIN);
            checkRecords(store);
            VIEWS.forEach(
                (view, query) -> assertEquals(linesOf(store, query), linesOf(store, view), view));
            assertEquals(List.of(), store.verify().problems());
          });
    }

    void observe(Consumer<Store> use) {
      time.spawn(() -> inProcess(/* healsAlongside= */ true, (engine, store) -> use.accept(store)));
      time.run();
    }

    /** A writer heals between its writes: its threads would wait for each other in real time. */
    private void writeUntilDone(Consumer<Store> write) {
      while (started < WRITES) {
        inProcess(
            /* healsAlongside= */ false,
            (engine, store) -> {
              while (started < WRITES) {
                started++;
                try {
                  write.accept(store);
                } catch (StoreUnavailableException e) {
                  assertThat(cluster.possible).as(e.getMessage()).contains(Mishap.LOST);
                }
                if (time.random.nextInt(4) == 0) {
                  engine.heal();
                }
              }
            });
      }
    }

    /** The process has a clock that is up to a minute out, and ends without closing anything. */
    private void inProcess(boolean healsAlongside, BiConsumer<CassandraEngine, Store> use) {
      try (SimulatedCluster.Connection connection = cluster.new Connection()) {
        CassandraEngine engine = new CassandraEngine(connection, time);
        repeat(CassandraEngine.BEAT, engine::beat, connection);
        if (healsAlongside) {
          repeat(CassandraEngine.HEALING, engine::heal, connection);
        }
        Clock clock = clockAheadBy(time.upTo(Duration.ofSeconds(50)));
        use.accept(engine, Store.on(engine, StoreOptions.defaults().withClock(clock)));
      } catch (Simulation.Killed | StoreUnavailableException e) {
        assertThat(cluster.possible).as(e.toString()).contains(Mishap.KILLED);
      }
    }

    private void repeat(Duration period, Runnable upkeep, SimulatedCluster.Connection connection) {
      time.spawn(
          () -> {
            for (time.sleep(period); !connection.isDead; time.sleep(period)) {
              upkeep.run();
            }
          });
    }

    private Clock clockAheadBy(Duration error) {
      InstantSource source =
          () -> Instant.parse("2027-01-01T00:00:00Z").plus(error).plusNanos(time.nanoTime());
      return source.withZone(ZoneOffset.UTC);
    }

    void writeAnything(Store store) {
      Random random = time.random;
      int game = random.nextInt(2);
      int player = random.nextInt(3);
      String record = "game = %d AND player = %d".formatted(game, player);
      String other = "game = %d AND player = %d".formatted(1 - game, random.nextInt(3));
      switch (random.nextInt(10)) {
        case 0, 1, 2 -> append(store, "UPDATE scores SET log = log || '%s' WHERE " + record);
        case 3, 4 -> append(store, "UPDATE plain SET log = log || '%s' WHERE k = " + game);
        case 5 ->
            append(
                store,
                "BEGIN; UPDATE scores SET score = score + 3, log = log || '%s' WHERE "
                    + record
                    + "; UPDATE scores SET score = score - 3 WHERE "
                    + other
                    + "; COMMIT");
        case 6 -> rename(store, player, "n" + random.nextInt(5));
        case 7 -> Stores.run(store, "DELETE FROM scores WHERE game = 2");
        case 8 -> Stores.run(store, "SELECT * FROM board WHERE game = " + game);
        default ->
            // So large that its journal is kept in chunks.
            Stores.run(
                store,
                IntStream.range(0, 3)
                    .mapToObj(
                        each -> "(2, %d, %d, '%s')".formatted(each, started, " ".repeat(6000)))
                    .collect(joining(", ", "INSERT INTO scores VALUES ", "")));
      }
    }

    private void append(Store store, String update) {
      String word = "w" + started;
      Session session = Session.on(store);
      try {
        session.run(Source.of("update", update.formatted(word + " ")));
        acknowledged.add(word);
      } catch (StoreUnavailableException e) {
        if (String.valueOf(e.help()).startsWith("nothing was changed")) {
          refused.add(word);
        }
        throw e;
      } finally {
        if (session.isInTransaction()) {
          session.execute("ROLLBACK");
        }
      }
    }

    private static void rename(Store store, int player, String nick) {
      try {
        Stores.run(
            store, "UPDATE players SET nick = '%s' WHERE player = %d".formatted(nick, player));
      } catch (InvalidInputException taken) {
        assertThat(taken).hasMessageContaining("nicks");
      }
    }

    private void checkRecords(Store store) {
      List<String> words =
          Stream.of("scores", "plain")
              .flatMap(family -> linesOf(store, "SELECT log FROM " + family).stream())
              .flatMap(Splitter.onPattern("\\W+")::splitToStream)
              .filter(word -> word.startsWith("w"))
              .toList();
      assertEquals(
          Set.of(),
          Sets.difference(acknowledged, Set.copyOf(words)),
          "lost updates that were acknowledged");
      assertEquals(
          Set.of(), Sets.intersection(refused, Set.copyOf(words)), "updates that were refused");
      assertThat(words).doesNotHaveDuplicates();
      assertEquals(
          List.of("0"),
          linesOf(store, "SELECT sum(score + 0) FROM scores WHERE game IN (0, 1)"),
          "half a transfer");
      assertThat(linesOf(store, "SELECT score FROM scores WHERE game = 2"))
          .as("half an INSERT")
          .matches(
              scores -> scores.isEmpty() || (scores.size() == 3 && Set.copyOf(scores).size() == 1));
    }

    private static List<String> linesOf(Store store, String query) {
      return Stores.run(store, query + " ALLOW FILTERING").lines().skip(1).sorted().toList();
    }
  }
}
