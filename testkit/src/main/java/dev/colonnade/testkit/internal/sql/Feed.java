package dev.colonnade.testkit.internal.sql;

import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The joins, subqueries and ranks that are served, and some that nearly are, over users who follow
 * the authors of posts. An author has many more posts than a SELECT wants, so that reading them all
 * shows.
 */
final class Feed implements Scenario {
  private static final int USERS = 8;
  private static final int LATEST = 200;

  private final Dice dice;
  private final List<Text> setUp = new ArrayList<>();

  Feed(Dice dice) {
    this.dice = dice;
    List<String> users = new ArrayList<>();
    List<String> follows = new ArrayList<>();
    List<String> posts = new ArrayList<>();
    for (int id = 0; id < USERS; id++) {
      users.add(id + ", 'u" + dice.between(0, 5) + "'");
      for (int followee : distinct(dice.between(id == 0 ? 1 : 0, 4), USERS + 1)) {
        follows.add(id + ", " + followee);
      }
      for (int at : distinct(id == 1 ? 0 : dice.between(60, 100), LATEST)) {
        String topic = dice.oneIn(5) ? "NULL" : Integer.toString(dice.between(0, 15));
        posts.add(id + ", " + at + ", " + dice.between(0, 50) + ", " + topic);
      }
    }
    family("users", "KEY (id int), VALUE (name text)", "id, name", users);
    family("follows", "KEY (follower int), COLUMN (followee int)", "follower, followee", follows);
    family(
        "posts",
        "KEY (author int), COLUMN (at int DESC), VALUE (likes int, topic int NULL)",
        "author, at, likes, topic",
        posts);
    view("by_likes", "KEY (author), COLUMN (likes DESC, at)");
    view("by_topic", "KEY (author, topic), COLUMN (at DESC)");
  }

  private List<Integer> distinct(int count, int bound) {
    return dice.some(count, IntStream.range(0, bound).boxed().toList());
  }

  private void family(String name, String clauses, String fields, List<String> records) {
    setUp.add(
        new Text(
            "CREATE COLUMN FAMILY " + name + " (" + clauses + ")",
            "CREATE TABLE " + name + " (" + fields + ")"));
    setUp.add(Text.of("INSERT INTO " + name + " VALUES (" + String.join("), (", records) + ")"));
  }

  private void view(String name, String clauses) {
    setUp.add(
        new Text(
            "CREATE VIEW " + name + " FROM posts (" + clauses + ")",
            "CREATE VIEW " + name + " AS SELECT * FROM posts"));
  }

  @Override
  public List<Text> setUp() {
    return setUp;
  }

  @Override
  public List<String> views() {
    return List.of("by_likes", "by_topic");
  }

  @Override
  public Question draw() {
    return switch (dice.between(0, 9)) {
      case 0, 1 -> joinToASlice();
      case 2, 3 -> joinThatMerges();
      case 4, 5 -> subqueryOfASlice();
      case 6, 7 -> rankInStoredOrder();
      case 8 -> queryOfSlices();
      default -> bareRank();
    };
  }

  /** Returns the end of a test that selects one user, or a few. */
  private String some() {
    return dice.oneIn(3)
        ? " IN (" + Wording.list(distinct(dice.between(2, 3), USERS + 1)) + ")"
        : " = " + dice.between(0, USERS - 1);
  }

  /**
   * Returns a further condition that few posts meet: a slice of the family, of a view or of none.
   */
  private String few() {
    int at = dice.between(0, LATEST);
    return switch (dice.between(0, 6)) {
      case 0 -> " AND p.likes >= " + dice.between(45, 50);
      case 1 -> " AND p.topic = " + dice.between(0, 15);
      case 2 -> " AND p.likes % 17 = 1";
      case 3 -> " AND p.at > " + (LATEST - dice.between(5, 15));
      default -> " AND p.at BETWEEN " + at + " AND " + (at + 12);
    };
  }

  private String order() {
    return " ORDER BY "
        + dice.pick(
            List.of("p.at DESC", "p.at DESC", "p.at", "p.likes DESC", "p.likes DESC, p.at"));
  }

  /**
   * Returns a FROM and a WHERE that join the posts to another family, in one of the ways to say so.
   */
  private String joined(String other, String on, String where) {
    return String.format(
        dice.pick(
            List.of(
                " FROM %1$s JOIN posts p ON %2$s WHERE %3$s",
                " FROM posts p JOIN %1$s ON %2$s WHERE %3$s",
                " FROM posts p, %1$s WHERE %3$s AND %2$s")),
        other,
        on,
        where);
  }

  private Question joinToASlice() {
    String who = "u.id" + some();
    String on = "p.author = u.id" + few();
    String rest =
        dice.oneIn(3)
            ? " FROM users u LEFT JOIN posts p ON " + on + " WHERE " + who
            : joined("users u", on, who);
    String slices = "(SELECT 1 + 2 * count(*) FROM users u WHERE " + who + ")";
    return dice.oneIn(4)
        ? question(
            Form.JOIN_TO_A_SLICE,
            Text.of("u.id, count(p.at), max(p.likes)"),
            rest + " GROUP BY u.id",
            "",
            Question.Limit.NONE,
            "count(*), " + slices + rest)
        : question(
            Form.JOIN_TO_A_SLICE,
            Text.of("u.name, p.at, p.likes"),
            rest,
            "",
            dice.oneIn(3) ? Question.Limit.draw(/* isOrdered= */ false, dice) : Question.Limit.NONE,
            "0, " + slices);
  }

  private Question joinThatMerges() {
    String who = "f.follower = " + dice.between(0, USERS - 1);
    String more =
        dice.oneIn(5) ? few() : dice.oneIn(3) ? " AND p.at < " + dice.between(1, LATEST) : "";
    String rest =
        dice.oneIn(5)
            ? " FROM posts p WHERE p.author IN (SELECT followee FROM follows f WHERE "
                + who
                + ")"
                + more
            : joined("follows f", "p.author = f.followee", who + more);
    // A view by topic serves it too, with a lookup in follows for each post of the topic.
    String lookedUp =
        more.contains("topic") ? "(SELECT count(*) FROM posts p WHERE true" + more + ")" : "0";
    return question(
        Form.JOIN_THAT_MERGES,
        Text.of("p.author, p.at, p.likes"),
        rest,
        order(),
        Question.Limit.draw(/* isOrdered= */ true, dice),
        lookedUp + ", 1 + count(*) FROM follows f WHERE " + who);
  }

  private Question subqueryOfASlice() {
    String who = "u.id" + some();
    String own = " FROM posts p WHERE p.author = u.id";
    String aggregated = "0";
    String subquery;
    if (dice.oneIn(2)) {
      String slice = own + few();
      subquery =
          "(SELECT " + dice.pick(List.of("count(*)", "sum(p.likes)", "min(p.at)")) + slice + ")";
      aggregated = "coalesce(sum((SELECT count(*)" + slice + ")), 0)";
    } else if (dice.oneIn(2)) {
      subquery = "EXISTS (SELECT 1" + own + (dice.oneIn(2) ? few() : "") + ")";
    } else {
      subquery = "(SELECT p.likes" + own + order() + " LIMIT 1)";
    }
    return question(
        Form.SUBQUERY_OF_A_SLICE,
        Text.of("u.name, " + subquery),
        " FROM users u WHERE " + who,
        "",
        Question.Limit.NONE,
        aggregated + ", 1 + count(*) FROM users u WHERE " + who);
  }

  private Question rankInStoredOrder() {
    String order = order();
    String function =
        dice.pick(
            order.contains("p.at")
                ? List.of("rank", "dense_rank", "row_number", "percent_rank")
                : List.of("rank", "rank", "dense_rank", "percent_rank"));
    String rest = " FROM posts p WHERE p.author" + some() + (dice.oneIn(5) ? few() : "");
    String window = dice.oneIn(2) ? "PARTITION BY p.author" + order : order.trim();
    String sort = dice.oneIn(6) ? order() : order;
    boolean ranksAll = function.equals("percent_rank") || !sort.equals(order);
    // Posts of different authors can tie on every key, and then have no one numbering.
    boolean mayTie = function.equals("row_number") && rest.contains(" IN (");
    return question(
        Form.RANK_IN_STORED_ORDER,
        Text.of("p.at, " + (mayTie ? "rank" : function) + "() OVER (" + window + ")"),
        rest,
        sort,
        Question.Limit.draw(/* isOrdered= */ true, dice),
        "%s, max(1, count(DISTINCT p.author))%s".formatted(ranksAll ? "count(*)" : "0", rest));
  }

  /** What is asked of a subquery must reach the family, or else the SELECT must be refused. */
  private Question queryOfSlices() {
    String slice = "SELECT * FROM posts p WHERE p.author";
    String inner =
        switch (dice.between(0, 3)) {
          case 0 -> slice + some() + few() + " UNION ALL " + slice + some() + few();
          case 1 -> slice + some() + " UNION ALL " + slice + some();
          case 2 -> slice + some();
          default -> "SELECT * FROM posts";
        };
    String where =
        inner.contains("WHERE") && dice.oneIn(2) ? "" : " WHERE p.author" + some() + few();
    String order = dice.oneIn(2) ? order() : "";
    return question(
        Form.QUERY_OF_SLICES,
        Text.of("p.author, p.at"),
        " FROM (" + inner + ") p" + where,
        order,
        dice.oneIn(3) ? Question.Limit.NONE : Question.Limit.draw(!order.isEmpty(), dice),
        "0, " + (inner.contains("UNION") ? 2 : 1) * ((inner + where).contains(" IN (") ? 3 : 1));
  }

  /** With no ORDER BY it is the place in the family's row, whichever view is read. */
  private Question bareRank() {
    String rest = " FROM posts p WHERE p.author" + some();
    if (dice.oneIn(2)) {
      String order = order();
      return question(
          Form.BARE_RANK,
          new Text("p.at, rank()", "p.at, rank() OVER (" + order + ")"),
          rest,
          order,
          Question.Limit.draw(/* isOrdered= */ true, dice),
          "0, 3");
    }
    return question(
        Form.BARE_RANK,
        new Text(
            "p.at, rank()",
            "p.at, (SELECT count(*) FROM posts WHERE author = p.author AND at >= p.at)"),
        rest + " AND p.at < " + dice.between(1, LATEST),
        "",
        Question.Limit.NONE,
        "count(*), 3" + rest);
  }

  private static Question question(
      Form form, Text outputs, String rest, String order, Question.Limit limit, String cost) {
    return new Question(
        new Text(
            "SELECT " + outputs.ours() + rest + order + limit.ours(),
            "SELECT %s, dense_rank() OVER (%s) AS tie%s ORDER BY tie"
                .formatted(outputs.sqlite(), order, rest)),
        limit,
        Optional.of("SELECT " + cost),
        Set.of(form),
        /* namesView= */ false);
  }
}
