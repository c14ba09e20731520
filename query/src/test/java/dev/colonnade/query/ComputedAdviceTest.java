package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The view that a refusal prints serves the SELECT, with the same answer. */
class ComputedAdviceTest {
  private static final String SCHEMA =
      """
      CREATE COLUMN FAMILY follows (KEY (follower text), COLUMN (followee text));
      CREATE COLUMN FAMILY posts (
        KEY (post int),
        VALUE (author text, at int, topic text NULL, likes int NULL, tags set<text>, words list<text>));
      CREATE COLUMN FAMILY seen (KEY (reader text), COLUMN (post int));
      """;
  private static final String DATA =
      """
      INSERT INTO follows VALUES ('a', 'b'), ('a', 'c'), ('c', 'a'), ('c', 'b'), ('d', 'e');
      INSERT INTO posts VALUES
        (1, 'b', 10, 'x', 3, ['cats'], ['ho', 'ho']), (2, 'c', 20, NULL, 3, ['cats', 'tea'], ['ho']),
        (3, 'a', 30, 'y', NULL, ['tea'], []), (4, 'b', 40, 'x', 3, [], ['hi']);
      INSERT INTO seen VALUES ('c', 4), ('a', 2);
      """;

  private Desk desk;

  @BeforeEach
  void fill(@TempDir Path directory) {
    desk = new Desk(directory, SCHEMA);
    desk.run(DATA);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT post FROM follows JOIN posts ON author = followee WHERE follower = 'a'"
            + " ORDER BY at DESC LIMIT 10",
        "SELECT post FROM follows JOIN posts ON author = followee WHERE follower = 'a'"
            + " ORDER BY at * -1 LIMIT 10",
        "SELECT followee, post FROM follows LEFT JOIN posts ON author = followee"
            + " WHERE follower = 'd' ORDER BY at + 1",
        "SELECT follower, count(*) AS n FROM follows JOIN posts ON author = followee"
            + " GROUP BY follower ORDER BY n DESC, follower",
        "SELECT post FROM posts, UNNEST(tags) AS tag WHERE tag = 'cats' ORDER BY at DESC LIMIT 10",
        "SELECT upper(tag) AS tag FROM posts, UNNEST(tags) AS tag WHERE tag = 'cats' ORDER BY at",
        "SELECT post FROM posts, UNNEST(words) AS word WHERE word = 'ho' ORDER BY at",
        "SELECT w, count(*) AS n FROM posts, UNNEST(words) AS w GROUP BY w ORDER BY n DESC",
        "SELECT DISTINCT upper(author) AS who FROM posts WHERE likes = 3 ORDER BY who",
        "SELECT DISTINCT tag FROM posts, UNNEST(tags) AS tag WHERE author = 'c' ORDER BY tag",
        "SELECT post FROM posts p WHERE author = 'b'"
            + " AND NOT EXISTS (SELECT 1 FROM seen WHERE seen.post = p.post) ORDER BY at",
        "SELECT post FROM follows JOIN posts p ON author = followee WHERE follower = 'c' AND NOT"
            + " EXISTS (SELECT 1 FROM seen s WHERE reader = follower AND s.post = p.post)"
            + " ORDER BY at + 1",
        "SELECT topic, sum(likes) AS n FROM posts GROUP BY topic ORDER BY n",
        "SELECT topic, count(*) AS n FROM posts WHERE likes + 1 = 4 GROUP BY topic ORDER BY topic",
        "SELECT count(*), max(at) FROM posts WHERE likes + 1 > 100",
        "SELECT count(*) FROM posts WHERE likes + 1 > 100 HAVING count(*) > 0",
        "SELECT count(*), max(at) FROM posts WHERE likes + 1 = 100"
      })
  void theAdviceHasTheSameAnswer(String select) {
    String expected = desk.run(select + " ALLOW FILTERING");
    String advice = adviceOn(select);
    assertThat(
            desk.run(
                advice.contains("by its name")
                    ? afterFirstLine(advice)
                    : afterFirstLine(advice) + select))
        .as(advice)
        .isEqualTo(expected);
  }

  @Test
  void aTotalIsReadAsItIsKept() {
    assertThat(adviceOn("SELECT count(*) AS n FROM posts WHERE likes + 1 > 100"))
        .endsWith("SELECT n FROM posts_totals;");
  }

  @Test
  void aSubqueryWithAParameterCannotBeKept() {
    String select =
        "SELECT post FROM posts p WHERE likes + 1 = 4 AND NOT EXISTS"
            + " (SELECT 1 FROM seen WHERE reader = ? AND seen.post = p.post)";
    assertThatThrownBy(() -> desk.session().query(select, "a"))
        .hasMessageContaining("ALLOW FILTERING")
        .hasMessageNotContaining("CREATE VIEW");
  }

  private String adviceOn(String select) {
    String refusal = desk.refusal(select);
    assertThat(refusal).contains("this view would serve it");
    return refusal.substring(refusal.indexOf("this view would serve it")).strip();
  }

  private static String afterFirstLine(String text) {
    return text.substring(text.indexOf('\n'));
  }
}
