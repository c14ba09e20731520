package dev.colonnade.cassandra.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** Writes to both sides of views that fan out, unnest, have subqueries, unite, and total. */
final class FeedWorkload implements Workload {
  private static final int USERS = 4;
  private static final int POSTS = 5;
  private static final List<String> TAGS = List.of("[]", "['a']", "['a', 'b']", "['b', 'c']");

  /** From here on, each client has a user and a post to itself. */
  private static final int OWN = 100;

  static final String FAMILIES =
      """
      CREATE COLUMN FAMILY follows (KEY (follower int), COLUMN (followee int));
      CREATE COLUMN FAMILY posts (KEY (post int), VALUE (author int NULL, at int, tags set<text>));
      CREATE COLUMN FAMILY seen (KEY (reader int), COLUMN (post int));
      """;

  static final View TIMELINE =
      View.of(
          "timeline",
          "(KEY (follower), COLUMN (at DESC, post))",
          "follower, at, post",
          "SELECT follower, at, post FROM follows JOIN posts ON author = followee");

  static final View READERS =
      View.of(
          "readers",
          "",
          "post, at, reader",
          "SELECT p.post, at, reader FROM posts p LEFT JOIN seen ON seen.post = p.post");

  private static final View BY_TAG =
      View.of(
          "by_tag",
          "(KEY (tag), COLUMN (at DESC, post))",
          "tag, at, post",
          "SELECT tag, at, post FROM posts, UNNEST(tags) AS tag");

  private static final View UNREAD =
      View.of(
          "unread",
          "(KEY (follower))",
          "follower, n",
          "SELECT follower, count(*) AS n FROM follows JOIN posts p ON author = followee WHERE NOT"
              + " EXISTS (SELECT 1 FROM seen WHERE reader = follower AND seen.post = p.post)"
              + " GROUP BY follower");

  private static final View SILENT =
      View.of(
          "silent",
          "",
          "follower, followee",
          "SELECT follower, followee FROM follows WHERE followee NOT IN (SELECT author FROM"
              + " posts)");

  private static final View PEOPLE =
      View.of(
          "people", "", "id", "SELECT follower AS id FROM follows UNION SELECT author FROM posts");

  private static final View TOTAL =
      View.of("total", "", "n, latest", "SELECT count(*) AS n, max(at) AS latest FROM posts");

  private int lastTime;

  @Override
  public String families() {
    return FAMILIES + "INSERT INTO follows VALUES (0, 1), (2, 1), (2, 3);";
  }

  @Override
  public List<View> views() {
    return List.of(TIMELINE, READERS, BY_TAG, UNREAD, PEOPLE, TOTAL);
  }

  @Override
  public List<View> passingViews() {
    return List.of(TIMELINE, READERS, BY_TAG, UNREAD, SILENT, PEOPLE, TOTAL);
  }

  @Override
  public void act(Host host, int client) {
    Simulation time = host.world().time();
    int user = time.random().nextInt(USERS);
    int other = time.random().nextInt(USERS);
    int post = time.random().nextInt(POSTS);
    String ttl = time.oneIn(5) ? " USING TTL 3" : "";
    switch (time.random().nextInt(12)) {
      case 0, 1, 2 ->
          host.attempt(
              "INSERT INTO posts VALUES (?, ?, ?, " + time.oneOf(TAGS) + ")" + ttl,
              post,
              time.oneIn(8) ? null : user,
              other);
      case 3 -> host.attempt("DELETE FROM posts WHERE post = ?", post);
      case 4, 5 -> host.attempt("INSERT INTO follows VALUES (?, ?)" + ttl, user, other);
      case 6 ->
          host.attempt("DELETE FROM follows WHERE follower = ? AND followee >= ?", user, other);
      case 7, 8 -> host.attempt("INSERT INTO seen VALUES (?, ?)" + ttl, user, post);
      case 9 -> host.attempt("DELETE FROM seen WHERE reader = ? AND post <= ?", user, post);
      default -> readOwnPost(host, OWN + client);
    }
  }

  private void readOwnPost(Host host, int own) {
    int at = ++lastTime;
    if (host.attempt("INSERT INTO follows VALUES (?, ?)", own, own) == Outcome.MADE
        && host.attempt("INSERT INTO posts VALUES (?, ?, ?, [])", own, own, at) == Outcome.MADE) {
      host.attempt(
          "reading its own post",
          () ->
              assertEquals(
                  List.of("" + at),
                  host.query("SELECT at FROM timeline WHERE follower = ?", own),
                  "its own write, in a view that fans out"));
    }
  }
}
