package dev.colonnade.cassandra.protocol;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.colonnade.engine.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scripts in which work that follows a commit meets a mishap. */
class UpkeepScenariosTest {
  private static final String FAMILIES =
      """
      CREATE COLUMN FAMILY tests (KEY (test int), VALUE (course int));
      CREATE COLUMN FAMILY results (KEY (student int), COLUMN (test int), VALUE (score int));
      INSERT INTO tests VALUES (1, 1);
      """;

  /** More rows than one commit of a step takes. */
  private static final int MANY = 1100;

  private static final View TOTALS =
      View.of(
          "totals",
          "(KEY (course))",
          "course, points",
          "SELECT course, sum(score) AS points FROM results JOIN tests USING (test)"
              + " GROUP BY course");

  private static Host open(World world) {
    Host host = world.open();
    host.run(FAMILIES + TOTALS.create());
    return host;
  }

  /** It looks as another client of the cluster would, since a read by Colonnade removes them. */
  @Test
  void anExpiredRecordAndItsTotalGoUnasked() {
    Scenario.passes(
            world -> {
              open(world);
              Host writer = world.open();
              writer.execute("INSERT INTO results VALUES (1, 1, 5) USING TTL 10");
              writer.store().close();
              assertEquals(1, world.cluster().sizeOf("totals"));

              world.sleep(Duration.ofSeconds(10 + 30));

              assertEquals(0, world.cluster().sizeOf("results"), "the expired records");
              assertEquals(0, world.cluster().sizeOf("totals"));
            })
        .failsIf(Fault.NO_EXPIRY_IS_SCHEDULED, "the expired records");
  }

  @Test
  void aReaderFinishesTheCommitOfAWriterThatDied() {
    Scenario.passes(
            world -> {
              Host reader = open(world);
              Host writer = world.open();
              CompletableFuture<?> death = writer.dieBefore(Request.write("results"));
              var unused = writer.start("INSERT INTO results VALUES (1, 1, 5)");
              world.join(death);

              Checker.check(reader, List.of(TOTALS));

              assertEquals(List.of("1,5"), reader.query("SELECT * FROM totals"), "the total");
            })
        .failsIf(Fault.A_STATE_FORGETS_ITS_JOURNAL, "the total")
        .failsIf(Fault.NOTES_VANISH, "the notes");
  }

  /** The reader removes its first intent, so it has to store another before it commits. */
  @Test
  void aWriterThatWasTakenForDeadLeavesANoteAgain() {
    Scenario.passes(
            world -> {
              Host reader = world.open();
              reader.run(FAMILIES);
              Host writer = world.open();
              Request firstRead = new Request(Request.Kind.READ_STATE, "results");
              var unused = writer.pauseBefore(firstRead, Duration.ofSeconds(64));
              CompletableFuture<?> death = writer.dieBefore(Request.write("results"));
              unused = writer.start("INSERT INTO results VALUES (1, 1, 5)");
              world.join(death);

              Checker.check(reader, List.of());

              assertEquals(List.of("5"), reader.query("SELECT score FROM results"), "the commit");
            })
        .failsIf(Fault.THE_EPOCH_NEVER_RISES, "the commit");
  }

  /**
   * One entry is on its way during the sweep, and another comes later from a clock that is behind.
   */
  @Test
  void aSweepHidesNoEntry() {
    Scenario.passes(
            world -> {
              View board =
                  View.sorting(
                      "board",
                      "results",
                      "(KEY (test), COLUMN (score, student))",
                      "test, score, student");
              Host sweeper = world.open();
              sweeper.run(FAMILIES + board.create());
              Host slow = world.open();
              Host behind = world.open(Duration.ofHours(-1));
              CompletableFuture<?> paused =
                  slow.pauseBefore(Request.write("board"), Duration.ofSeconds(3));
              var unused = slow.start("INSERT INTO results VALUES (1, 1, 5)");
              world.join(paused);
              sweeper.execute("INSERT INTO results VALUES (2, 1, 6)");

              // Only some reads report clutter.
              for (int i = 0; i < 20; i++) {
                assertEquals(
                    List.of("2"), sweeper.query("SELECT student FROM board WHERE test = 1"));
              }
              sweeper.store().compact();
              behind.execute("INSERT INTO results VALUES (3, 1, 7)");

              Checker.check(sweeper, List.of(board));
            })
        .failsIf(Fault.NOTES_VANISH, "board differs")
        .failsIf(Fault.THE_EPOCH_NEVER_RISES, "board differs");
  }

  /** A slow reader joins the background's removal of a record that was live when it began. */
  @Test
  void aRecordStaysOnTheScheduleUntilItIsRemoved() {
    Scenario.passes(
        world -> {
          Host host = open(world);
          host.execute("INSERT INTO results VALUES (1, 1, 5) USING TTL 2");
          host.execute("INSERT INTO results VALUES (2, 1, 7) USING TTL 4");
          world.sleep(Duration.ofSeconds(2));
          host.link()
              .onNext(
                  Request.swap("results"), () -> Fate.answered(Duration.ofSeconds(3), Fate.MOMENT));
          CompletableFuture<?> read = host.start(() -> host.store().family("totals").row(1).get());
          world.sleep(Duration.ofSeconds(1));
          Fate stuck = Fate.answered(Duration.ofSeconds(20), Fate.MOMENT);
          host.link().setFates(it -> it.equals(Request.read("results")) ? stuck : Fate.PROMPT);
          world.sleep(Duration.ofMillis(1500));
          host.link().setFates(it -> Fate.PROMPT);

          world.join(read);
          host.process().kill();

          Checker.check(world.open(), List.of(TOTALS));
        });
  }

  /** The rows of one record take several commits, and its writer dies among those. */
  @Test
  void aRecordWithThousandsOfRowsIsFinishedByAnother() {
    Scenario.passes(
        world -> {
          List<View> views = List.of(FeedWorkload.TIMELINE, FeedWorkload.READERS);
          Host reader = world.open();
          reader.run(FeedWorkload.FAMILIES + FeedWorkload.TIMELINE.create());
          reader.execute("INSERT INTO posts VALUES " + many("(#, 1, 0, [])"));
          reader.execute("INSERT INTO seen VALUES " + many("(#, 0)"));
          reader.execute(FeedWorkload.READERS.create());
          reader.execute("INSERT INTO follows VALUES (1, 1)");
          reader.execute("UPDATE posts SET at = 1 WHERE post = 0");
          assertEquals(
              MANY,
              reader
                  .query("SELECT post FROM readers WHERE post = 0 AND at = 1 ALLOW FILTERING")
                  .size());
          assertEquals(MANY, world.cluster().sizeOf("timeline"));

          Host writer = world.open();
          var unused = writer.start("INSERT INTO follows VALUES (2, 1)");
          while (reader.query("SELECT post FROM timeline WHERE follower = 2 LIMIT 1").isEmpty()) {
            world.sleep(Duration.ofMillis(1));
          }
          writer.process().kill();
          assertTrue(world.cluster().sizeOf("timeline") < 2 * MANY, "it has died half way");
          reader.execute("DELETE FROM follows WHERE follower = 1");
          reader.execute("DELETE FROM posts WHERE post = 0");

          Checker.check(reader, views);
          assertEquals(MANY - 1, world.cluster().sizeOf("timeline"));
        });
  }

  /**
   * Both branches commit to one row, and the writer dies before what the first has left is done.
   */
  @Test
  void aStepDoesNotReplaceTheJournalOfAnotherInItsProcess() {
    Scenario.passes(
        world -> {
          View united =
              View.of(
                  "united",
                  "",
                  "n",
                  "SELECT course AS n FROM tests JOIN known ON id = test"
                      + " UNION SELECT score FROM results JOIN known ON id = test");
          Host reader = world.open();
          reader.run(
              FAMILIES
                  + "CREATE COLUMN FAMILY known (KEY (id int)); INSERT INTO known VALUES (1);"
                  + united.create());
          Host writer = world.open();
          AtomicInteger commits = new AtomicInteger();
          writer
              .link()
              .setFates(
                  it -> {
                    int number = it.equals(Request.swap("united")) ? commits.incrementAndGet() : 0;
                    if (number == 3) {
                      writer.process().kill();
                      return Fate.lost(Fate.Ending.FAILED, Fate.MOMENT);
                    }
                    return number == 1
                        ? Fate.answered(Duration.ofSeconds(1), Fate.MOMENT)
                        : Fate.PROMPT;
                  });
          writer.execute("INSERT INTO results VALUES (1, 1, 5)");
          writer.execute("UPDATE tests SET course = 2 WHERE test = 1");
          world.sleep(Duration.ofSeconds(2));
          assertFalse(writer.process().isAlive());

          Checker.check(reader, List.of(united));
        });
  }

  private static String many(String record) {
    return IntStream.range(0, MANY)
        .mapToObj(i -> record.replace("#", Integer.toString(i)))
        .collect(joining(", "));
  }

  /** The step for the joined row is taken, and only the one that it leaves for the group fails. */
  @Test
  void aStepThatIsRefusedForAWhileIsNotLost() {
    Scenario.passes(
        world -> {
          Host host = open(world);
          Table totals = world.cluster().tableOf("totals");
          world.cluster().forbid(change -> change.table().equals(totals));
          host.execute("INSERT INTO results VALUES (1, 1, 5)");
          world.sleep(Duration.ofSeconds(10));
          host.execute("INSERT INTO results VALUES (2, 1, 7)");
          world.sleep(Duration.ofSeconds(10));
          assertEquals(0, world.cluster().sizeOf("totals"));

          world.cluster().forbid(change -> false);

          Checker.check(host, List.of(TOTALS));
        });
  }
}
