package dev.colonnade.cassandra.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.colonnade.ddl.Ddl;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts in which a change of the schema meets a slow process. */
class SchemaScenariosTest {
  private static final String USERS =
      """
      CREATE COLUMN FAMILY users (KEY (id int), VALUE (nickname int));
      INSERT INTO users VALUES (1, 7);
      """;
  private static final String DUPLICATE = "INSERT INTO users VALUES (2, 7)";
  private static final View LOGIN =
      View.sorting("login", "users", "(KEY (nickname))", "nickname, id").unique();
  private static final View NAMESAKES =
      View.of(
          "namesakes",
          "(KEY (nickname))",
          "nickname, n",
          "SELECT nickname, count(*) AS n FROM users GROUP BY nickname");
  private static final Duration LONG = Duration.ofSeconds(64);

  private static Host open(World world) {
    Host host = world.open();
    host.run(USERS);
    return host;
  }

  @Test
  void aCommitThatIsDelayedWhileAViewIsMadeUniqueIsRefused() {
    Scenario.passes(world -> delayDuplicate(world, Request.swap("users")))
        .failsIf(Fault.NOTES_VANISH, "the duplicate");
  }

  @Test
  void anIntentThatIsDelayedWhileAViewIsMadeUniqueIsRefused() {
    Scenario.passes(world -> delayDuplicate(world, Request.PUT_NOTE))
        .failsIf(Fault.THE_EPOCH_NEVER_RISES, "the duplicate");
  }

  private static void delayDuplicate(World world, Request delayed) {
    Host creator = open(world);
    Host writer = world.open();
    CompletableFuture<?> sent =
        writer.link().onNext(delayed, () -> Fate.answered(Duration.ofMillis(500), Fate.MOMENT));
    CompletableFuture<Outcome> insert = writer.start(DUPLICATE);
    world.join(sent);

    creator.execute(LOGIN.create());

    assertEquals(Outcome.NOTHING_CHANGED, world.join(insert), "the duplicate");
    Checker.check(creator, List.of(LOGIN));
  }

  @Test
  void aCreatorThatIsPausedMakesNoUniqueViewOverADuplicate() {
    Scenario.passes(
        world -> {
          Host writer = open(world);
          Host creator = world.open();
          CompletableFuture<?> paused = creator.pauseBefore(Request.write("login"), LONG);
          CompletableFuture<Outcome> creation = creator.start(LOGIN.create());
          world.join(paused);
          world.sleep(LONG.dividedBy(2));

          writer.execute(DUPLICATE);

          assertNotEquals(Outcome.MADE, world.join(creation));
          assertEquals(Set.of("users"), Checker.namesIn(world.open().store()));
          Checker.check(writer, List.of());
        });
  }

  @Test
  void aCreatorThatIsPausedBeforeItsFillSaysThatNothingWasChanged() {
    Scenario.passes(
        world -> {
          open(world);
          Host creator = world.open();
          var unused = creator.pauseBefore(Request.read("users"), LONG);

          assertEquals(Outcome.NOTHING_CHANGED, world.join(creator.start(NAMESAKES.create())));
        });
  }

  @Test
  void aFillFindsADuplicateThoughAnotherThreadReadsItsCatalogFirst() {
    Scenario.passes(
        world -> {
          Host host = open(world);
          host.execute(DUPLICATE);
          Duration slow = Duration.ofSeconds(3);
          CompletableFuture<?> sent =
              host.link()
                  .onNext(Request.write(Request.CATALOG), () -> Fate.answered(Fate.MOMENT, slow));
          CompletableFuture<Outcome> creation = host.start(LOGIN.create());
          world.join(sent);
          world.sleep(slow.dividedBy(2));

          assertEquals(Set.of("users"), Checker.namesIn(host.store()));

          assertEquals(Outcome.NOTHING_CHANGED, world.join(creation));
          assertEquals(Set.of("users"), Checker.namesIn(host.store()));
        });
  }

  /** The course changes when the joined row is there, but not yet the index of tests by course. */
  @Test
  void aJoinOverAnotherNewViewSeesAParentThatChangesDuringTheFill() {
    Scenario.passes(
        world -> {
          String joins = " JOIN tests USING (test) JOIN courses USING (course)";
          View marks = View.of("marks", "", "id, test", "SELECT id, test FROM results");
          View reports =
              View.stacked(
                  "reports",
                  "AS SELECT id, teacher FROM marks" + joins,
                  "id, teacher",
                  "SELECT id, teacher FROM results" + joins);
          Host writer = world.open();
          writer.run(
              """
              CREATE COLUMN FAMILY courses (KEY (course int), VALUE (teacher int));
              CREATE COLUMN FAMILY tests (KEY (test int), VALUE (course int));
              CREATE COLUMN FAMILY results (KEY (id int), VALUE (test int));
              INSERT INTO courses VALUES (1, 1);
              INSERT INTO tests VALUES (1, 1);
              INSERT INTO results VALUES (1, 1);
              """);
          Host creator = world.open();
          Duration slow = Duration.ofSeconds(2);
          CompletableFuture<?> filled =
              creator.link().onNext(Request.write("marks"), () -> Fate.PROMPT);
          creator.process().spawn(() -> creator.run(marks.create() + ";" + reports.create()));
          world.join(filled);
          creator.link().onNext(Request.read("tests"), () -> Fate.answered(slow, Fate.MOMENT));
          world.sleep(slow.dividedBy(2));

          writer.execute("UPDATE courses SET teacher = 2 WHERE course = 1");

          Checker.check(writer, List.of(marks, reports));
          assertEquals(List.of("1,2"), writer.query("SELECT id, teacher FROM reports"));
        });
  }

  /** The epoch has not been raised yet, so only the row can tell the second writer. */
  @Test
  void aDeleteByAnEarlierCatalogLeavesNoEntryBehind() {
    Scenario.passes(
            world -> {
              View sorted =
                  View.sorting("sorted", "users", "(KEY (nickname), COLUMN (id))", "nickname, id");
              Host creator = open(world);
              Host ahead = world.open();
              world.sleep(Duration.ofSeconds(1));
              Host behind = world.open();
              CompletableFuture<?> sent =
                  creator
                      .link()
                      .onNext(
                          Request.write(Request.CATALOG),
                          () -> Fate.answered(Duration.ofMillis(200), Duration.ofSeconds(3)));
              CompletableFuture<Outcome> creation = creator.start(sorted.create());
              world.join(sent);
              world.sleep(Duration.ofMillis(300));

              ahead.execute("INSERT INTO users VALUES (2, 8)");
              behind.execute("DELETE FROM users WHERE id = 2");

              assertEquals(Outcome.MADE, world.join(creation));
              Checker.check(behind, List.of(sorted));
            })
        .failsIf(Fault.A_STATE_FORGETS_ITS_CATALOG, "sorted differs");
  }

  @Test
  void aCreatorThatIsPausedDropsNoLaterTable() {
    Scenario.passes(
            world -> {
              Host other = open(world);
              Host creator = world.open();
              CompletableFuture<?> paused = creator.pauseBefore(Request.LIST_TABLES, LONG);
              CompletableFuture<Outcome> creation =
                  creator.start("CREATE COLUMN FAMILY early (KEY (k int))");
              world.join(paused);

              other.run("CREATE COLUMN FAMILY late (KEY (k int)); INSERT INTO late VALUES (1);");

              assertEquals(Outcome.NOTHING_CHANGED, world.join(creation));
              assertEquals(List.of("1"), other.query("SELECT k FROM late"));
            })
        .failsIf(Fault.TABLES_ARE_DROPPED_WITHOUT_THE_CLAIM, "late is lost");
  }

  private static CompletableFuture<Outcome> rewrite(Host host) {
    Schema wanted =
        Ddl.schema("CREATE COLUMN FAMILY users (COLUMN (id bigint), VALUE (nickname int))");
    return host.start(
        () ->
            host.attempt(
                "rewriting",
                () ->
                    host.store()
                        .apply(wanted, Migration.Removal.REFUSE, Migration.Writers.STOPPED)));
  }

  /** It was told to stop, and has not. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5, 20, 50, 100, 200, 400, 800, 64_000})
  void aWriteThatMeetsARewriteIsKeptOrFails(int delay) {
    for (Request delayed :
        List.of(Request.PUT_NOTE, Request.swap("users"), Request.write("users"))) {
      Scenario.passes(
          world -> {
            Host rewriter = open(world);
            Host writer = world.open();
            CompletableFuture<?> paused = writer.pauseBefore(delayed, Duration.ofMillis(delay));
            CompletableFuture<Outcome> insert = writer.start(DUPLICATE);
            world.join(paused);
            // A write that came after this read would not be copied.
            rewriter
                .link()
                .onNext(
                    Request.read("users"),
                    () -> Fate.answered(Fate.MOMENT, Duration.ofMillis(500)));
            assertEquals(Outcome.MADE, world.join(rewrite(rewriter)));
            List<String> expected =
                world.join(insert) == Outcome.MADE ? List.of("1", "2") : List.of("1");
            assertEquals(expected, world.open().query("SELECT id FROM users"));
          });
    }
  }

  @Test
  void aFamilyTakesWritesAgainSoonAfterItsRewriterDies() {
    Scenario.passes(
        world -> {
          Host writer = open(world);
          Host rewriter = world.open();
          CompletableFuture<?> dead = rewriter.dieBefore(Request.read("users"));
          var unused = rewrite(rewriter);
          world.join(dead);
          assertEquals(Outcome.FAILED, writer.attempt(DUPLICATE));
          world.sleep(Duration.ofSeconds(30));
          writer.execute(DUPLICATE);
          assertEquals(List.of("1", "2"), writer.query("SELECT id FROM users ORDER BY id"));
        });
  }

  /** After its commit it has yet to empty the schedule that the view needed. */
  @Test
  void aDropThatIsPausedAfterItsCommitSucceeds() {
    Scenario.passes(
        world -> {
          Host other = open(world);
          other.run(
              NAMESAKES.create()
                  + "; CREATE COLUMN FAMILY more (KEY (k int), VALUE (v int));"
                  + " CREATE VIEW kept AS SELECT v, count(*) AS n FROM more GROUP BY v;"
                  + " INSERT INTO users VALUES (2, 8) USING TTL 1000");
          Host dropper = world.open();
          var unused = dropper.pauseBefore(Request.write(Request.CATALOG), LONG);

          assertEquals(Outcome.MADE, world.join(dropper.start("DROP VIEW namesakes")));

          assertEquals(Set.of("users", "more", "kept"), Checker.namesIn(other.store()));
        });
  }
}
