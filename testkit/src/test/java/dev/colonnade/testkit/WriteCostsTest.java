package dev.colonnade.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.CellCounter;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * With equalities, a write costs a small multiple of the results that it changes. Each write here
 * is next to a crowd of records that it must not read.
 */
class WriteCostsTest {
  private static final int CROWD = 400;

  /** The cells that may be read or written for the record itself, and for each changed result. */
  private static final int MULTIPLE = 30;

  /**
   * The crowd follows author 1, who has one post. Author 2 has a crowd of posts, with one tag, and
   * follower 3, who has seen them all. The crowd has seen post 1. Author 4 has two followers.
   */
  private static final String FAMILIES =
      """
      CREATE COLUMN FAMILY users (KEY (name int), VALUE (shown text));
      CREATE COLUMN FAMILY follows (KEY (follower int), COLUMN (followee int));
      CREATE COLUMN FAMILY posts (KEY (post int), VALUE (author int NULL, at int, tags set<text>));
      CREATE COLUMN FAMILY seen (KEY (reader int), COLUMN (post int));
      INSERT INTO users VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), %s;
      INSERT INTO follows VALUES (3, 2), (3, 4), (2, 4), %s;
      INSERT INTO posts VALUES (1, 1, 1, ['tea']), (4, 4, 4, ['cats']), %s;
      INSERT INTO seen VALUES %s, %s;
      -- The first delete in a family starts the search for what can be reclaimed.
      DELETE FROM follows WHERE follower = 0;
      DELETE FROM posts WHERE post = 0;
      DELETE FROM seen WHERE reader = 0;
      """
          .formatted(
              crowd("(#, 'u')"),
              crowd("(#, 1)"),
              crowd("(#, 2, #, ['cats'])"),
              crowd("(3, #)"),
              crowd("(#, 1)"));

  private static final List<String> WRITES =
      List.of(
          "INSERT INTO posts VALUES (5, 2, 5, ['cats'])",
          "INSERT INTO posts VALUES (6, 1, 6, ['cats', 'tea'])",
          "UPDATE posts SET tags = tags + {'maps'} WHERE post = 6",
          "UPDATE posts SET at = 7 WHERE post = 1001",
          "UPDATE posts SET author = 4 WHERE post = 1002",
          "INSERT INTO posts VALUES (9, 3, 9, [])",
          "INSERT INTO follows VALUES (2, 3)",
          "INSERT INTO follows VALUES (3, 1)",
          "INSERT INTO follows VALUES (4, 2)",
          "INSERT INTO seen VALUES (3, 1)",
          "INSERT INTO seen VALUES (3, 5)",
          "UPDATE users SET shown = 'e' WHERE name = 4",
          "INSERT INTO users VALUES (5, 'f')",
          "INSERT INTO posts VALUES (7, NULL, 7, [])",
          "INSERT INTO posts VALUES (8, NULL, 8, [])",
          "DELETE FROM posts WHERE post = 8",
          "DELETE FROM posts WHERE post = 7",
          "DELETE FROM seen WHERE reader = 1003 AND post = 1",
          "DELETE FROM seen WHERE reader = 3 AND post = 1003",
          "DELETE FROM follows WHERE follower = 1000 AND followee = 1",
          "DELETE FROM follows WHERE follower = 4 AND followee = 2",
          "DELETE FROM posts WHERE post = 1399",
          "DELETE FROM posts WHERE post = 6");

  private static String crowd(String record) {
    return IntStream.range(1000, 1000 + CROWD)
        .mapToObj(i -> record.replace("#", Integer.toString(i)))
        .collect(joining(", "));
  }

  @TestFactory
  Stream<DynamicTest> aWriteCostsAboutWhatItChanges() {
    return Stream.of(
            "(KEY (follower), COLUMN (at DESC, post)) AS SELECT follower, at, post, shown"
                + " FROM follows JOIN posts ON author = followee JOIN users ON name = author",
            "(KEY (tag), COLUMN (at DESC, post)) AS"
                + " SELECT tag, at, post FROM posts, UNNEST(tags) AS tag",
            "AS SELECT name, post FROM users LEFT JOIN posts ON author = name",
            "AS SELECT name, post FROM users FULL JOIN posts ON author = name",
            "AS SELECT follower, post FROM follows JOIN posts p ON author = followee WHERE NOT"
                + " EXISTS (SELECT 1 FROM seen WHERE reader = follower AND seen.post = p.post)",
            "AS SELECT post FROM posts WHERE NOT EXISTS"
                + " (SELECT 1 FROM follows WHERE followee = author)",
            "AS SELECT follower, followee FROM follows WHERE EXISTS"
                + " (SELECT 1 FROM posts WHERE author = followee)",
            "AS SELECT name FROM users WHERE name NOT IN (SELECT author FROM posts)",
            "AS SELECT post FROM posts WHERE author NOT IN (SELECT followee FROM follows)",
            "AS SELECT post FROM posts WHERE author IN (SELECT followee FROM follows)",
            "AS SELECT name, (SELECT count(*) FROM posts WHERE author = name) AS n FROM users",
            "AS SELECT name, (SELECT max(at) FROM posts WHERE author = name) AS n FROM users",
            "AS SELECT follower AS id FROM follows UNION SELECT author FROM posts",
            "AS SELECT followee FROM follows EXCEPT ALL SELECT author FROM posts",
            "AS SELECT followee FROM follows INTERSECT ALL SELECT author FROM posts",
            "AS SELECT reader, post FROM seen WHERE (reader, post) IN (SELECT author, at FROM"
                + " posts) OR post = 5",
            "AS SELECT name FROM users WHERE NOT EXISTS (SELECT 1 FROM posts WHERE author = name"
                + " UNION ALL SELECT 1 FROM follows WHERE followee = name)",
            "AS SELECT name FROM users WHERE NOT EXISTS (SELECT 1 FROM posts p WHERE author = name"
                + " AND NOT EXISTS (SELECT 1 FROM seen WHERE reader = name AND seen.post ="
                + " p.post))",
            "AS SELECT name, count(post) AS n FROM users LEFT JOIN posts ON author = name GROUP BY"
                + " name",
            "AS SELECT DISTINCT author FROM posts",
            "AS SELECT count(DISTINCT author) AS n, sum(DISTINCT at) AS s FROM posts")
        .map(view -> dynamicTest(view, () -> check(view)));
  }

  private static void check(String view) {
    CellCounter cells = CellCounter.ofTransactions();
    StoreOptions options =
        StoreOptions.defaults()
            .withCacheBytes(0)
            .withClock(new TestClock(Instant.parse("2030-01-01T00:00:00Z")));
    try (Store store = Store.on(cells.around(EmbeddedEngine.inMemory()), options)) {
      Session session = Session.on(store);
      session.run(Source.of("script", FAMILIES + "CREATE VIEW v " + view));
      List<String> costly = new ArrayList<>();
      int allChanged = 0;
      Multiset<Tuple> before = resultsIn(session);
      for (String write : WRITES) {
        cells.take();
        session.execute(write);
        long cost = cells.take();
        Multiset<Tuple> after = resultsIn(session);
        int changed =
            Math.max(
                Multisets.difference(before, after).size(),
                Multisets.difference(after, before).size());
        assertThat(cost).as(write).isGreaterThan(changed);
        if (cost > MULTIPLE * (1L + changed)) {
          costly.add(write + " took " + cost + " cells for " + changed + " results");
        }
        allChanged += changed;
        before = after;
      }
      assertThat(costly).isEmpty();
      assertThat(allChanged).isPositive();
    }
  }

  private static Multiset<Tuple> resultsIn(Session session) {
    return HashMultiset.create(session.query("SELECT * FROM v").toList());
  }
}
