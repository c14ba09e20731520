package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** One write that changes far more entries of a view than the heap holds. */
class LargeFanOutTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY follows (KEY (follower bigint), COLUMN (followee int));
      CREATE COLUMN FAMILY posts (KEY (post int), VALUE (author int, at int));
      CREATE VIEW timeline (KEY (follower), COLUMN (at DESC, post)) AS
        SELECT follower, at, post, 1 / (follower - at) AS nearness FROM follows JOIN posts ON author = followee;
      """;

  @TempDir Path directory;

  @Test
  void isAtomicInASmallHeap() throws IOException, InterruptedException {
    run(100_000, "-Xmx64m");
  }

  @Test
  @EnabledIfSystemProperty(named = "colonnade.slow", matches = ".*")
  void fiveMillionFollowersFit256Megabytes() throws IOException, InterruptedException {
    run(5_000_000, "-Xmx256m", "-XX:TieredStopAtLevel=4");
  }

  private void run(int followers, String... options) throws IOException, InterruptedException {
    ChildJvm.run(List.of(options), LargeFanOutTest.class, directory, followers);
  }

  public static void main(String[] args) throws IOException {
    int followers = Integer.parseInt(args[1]);
    Path csv = Path.of(args[0], "follows.csv");
    Files.write(
        csv,
        Iterables.concat(
            List.of("follower,followee"),
            Iterables.transform(ContiguousSet.closed(1, followers), n -> n + ",1")),
        UTF_8);
    try (Store store = Store.open(Path.of(args[0], "store"), Ddl.schema(SCHEMA))) {
      Session session = Session.on(store).allowingFiles();
      session.execute("COPY follows FROM " + Values.toLiteral(csv.toString()));
      String count = "SELECT count(*) FROM timeline";

      // It fails for the last follower.
      assertThatThrownBy(() -> session.execute("INSERT INTO posts VALUES (1, 1, ?)", followers))
          .hasMessageContaining("division by zero");
      assertEquals(Tuple.of(0), session.query(count).next());

      Stopwatch watch = Stopwatch.createStarted();
      session.execute("INSERT INTO posts VALUES (1, 1, 0)");
      System.out.println("A post to " + followers + " followers took " + watch);
      assertEquals(Tuple.of(followers), session.query(count).next());
    }
  }
}
