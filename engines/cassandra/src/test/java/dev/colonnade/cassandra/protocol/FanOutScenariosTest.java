package dev.colonnade.cassandra.protocol;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripts in which one post goes to so many followers that it takes many steps. */
class FanOutScenariosTest {
  private static final String POST = "INSERT INTO posts VALUES (1, 1)";

  /** The index of the followers is a table of the view. */
  private static final Request READ = Request.read("timeline");

  /** The first table drives the join: a post has many rows, or many records refer to it. */
  private enum Join {
    POSTS_FIRST("posts JOIN follows", 1024, 256),
    FOLLOWS_FIRST("follows JOIN posts", 256, 1);

    private final String tables;
    private final int followersAStep;
    private final int followers;

    /** Followers that share a row are quicker to simulate. */
    private final int followersAShard;

    Join(String tables, int followersAStep, int followersAShard) {
      this.followersAShard = followersAShard;
      this.tables = tables;
      this.followersAStep = followersAStep;
      this.followers = 10 * followersAStep;
    }

    View timeline() {
      return View.of(
          "timeline",
          "(KEY (shard), COLUMN (follower, post DESC, followee))",
          "shard, follower, post, followee",
          "SELECT shard, follower, post, followee FROM " + tables + " ON author = followee");
    }

    /** Everybody follows author 1, and the first also follows author 2. */
    Host open(World world) {
      Host host = world.open();
      host.run(
          """
          CREATE COLUMN FAMILY follows (KEY (shard int), COLUMN (follower int, followee int));
          CREATE COLUMN FAMILY posts (KEY (post int), VALUE (author int));
          """);
      host.load(
          "follows",
          IntStream.range(0, followers)
              .mapToObj(i -> i / followersAShard + "," + i + ",1\n")
              .collect(joining("", "shard,follower,followee\n", "0,0,2\n")));
      host.execute(timeline().create());
      return host;
    }

    void assertTheLastShardHasThePost(Host host) {
      assertEquals(List.of("1"), headOf(followers / followersAShard - 1, host));
    }
  }

  private static List<String> headOf(int shard, Host host) {
    return host.query("SELECT post FROM timeline WHERE shard = ? LIMIT 1", shard);
  }

  private static List<String> postAndRead(int post, Host host) {
    host.execute("INSERT INTO posts VALUES (?, 2)", post);
    return headOf(0, host);
  }

  /** Has each step of a fan-out take long, and returns a count of the reads that they make. */
  @CanIgnoreReturnValue
  private static AtomicInteger slowDown(Host host, Duration read) {
    AtomicInteger reads = new AtomicInteger();
    host.link()
        .setFates(
            it -> {
              reads.addAndGet(it.equals(READ) ? 1 : 0);
              return it.equals(READ) ? Fate.answered(read, Fate.MOMENT) : Fate.PROMPT;
            });
    return reads;
  }

  @ParameterizedTest
  @EnumSource
  void onlyTheThreadThatPostedWaitsForAllOfIt(Join join) {
    Scenario.passes(
        world -> {
          Host other = join.open(world);
          Host host = world.open();
          slowDown(host, Duration.ofMillis(100));

          host.execute(POST);

          assertEquals(0, world.cluster().sizeOf("timeline"));
          assertEquals(List.of("2"), postAndRead(2, other));
          assertEquals(List.of("3"), world.join(host.start(() -> postAndRead(3, host))));
          assertThat(world.cluster().sizeOf("timeline"))
              .isBetween(join.followersAStep, 4 * join.followersAStep);
          join.assertTheLastShardHasThePost(host);
        });
  }

  /** A load commits its rows on other threads. */
  @Test
  void theThreadOfALoadWaitsForAllOfIt() {
    Join join = Join.POSTS_FIRST;
    Scenario.passes(
        world -> {
          Host host = join.open(world);
          slowDown(host, Duration.ofMillis(100));

          host.load(
              "posts",
              IntStream.range(2, 100)
                  .mapToObj(i -> i + ",3\n")
                  .collect(joining("", "post,author\n1,1\n", "")));

          join.assertTheLastShardHasThePost(host);
        });
  }

  @Test
  void anotherProcessLeavesItToOneThatIsClosing_andGoesOnFromWhereThatDied() {
    Join join = Join.POSTS_FIRST;
    Scenario.passes(
        world -> {
          Host heir = join.open(world);
          AtomicInteger inherited = slowDown(heir, Fate.MOMENT);
          Host host = world.open();
          AtomicInteger own = slowDown(host, Duration.ofSeconds(1));
          host.execute(POST);
          host.process().spawn(host.store()::close);

          while (world.cluster().sizeOf("timeline") < join.followers * 8 / 10) {
            world.sleep(Duration.ofMillis(500));
          }
          assertEquals(0, inherited.get(), "while the writer lived");
          host.process().kill();
          world.sleep(Duration.ofSeconds(30));

          assertThat(inherited.get()).isBetween(1, own.get() / 2);
          Checker.check(heir, List.of(join.timeline()));
        });
  }

  @Test
  void itWaitsForASlowerViewAndDoesNotFillTheHeap() {
    Join join = Join.FOLLOWS_FIRST;
    Scenario.passes(
        world -> {
          Host host = join.open(world);
          host.execute("CREATE VIEW entries AS SELECT count(*) AS n FROM timeline");
          assertEquals(List.of("0"), host.query("SELECT n FROM entries"));
          slowDown(host, Duration.ofMillis(100));
          host.link()
              .onNext(
                  Request.swap("entries"), () -> Fate.answered(Duration.ofSeconds(9), Fate.MOMENT));

          host.execute(POST);
          world.sleep(Duration.ofSeconds(8));

          assertThat(world.cluster().sizeOf("timeline")).isBetween(1, 9 * join.followersAStep);
          assertEquals(List.of("" + join.followers), host.query("SELECT n FROM entries"));
        });
  }
}
