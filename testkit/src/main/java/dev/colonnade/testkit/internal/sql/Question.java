package dev.colonnade.testkit.internal.sql;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A SELECT to put to both systems.
 *
 * @param text for SQLite it has no limit, and a last field that numbers the sets of results that
 *     tie, which come in that order
 * @param cost SQL for two numbers: the records that it may have to read if they are more than it
 *     returns and skips, and the slices that they are in. Without it, the reading is not judged.
 * @param namesView whether it cannot be asked once the views are dropped
 */
record Question(Text text, Limit limit, Optional<String> cost, Set<Form> forms, boolean namesView) {
  /**
   * Which of the results are returned.
   *
   * @param count negative for all
   * @param row for a PER ROW LIMIT, how many of the first fields the records of one row share
   */
  record Limit(int count, boolean withTies, int offset, OptionalInt row) {
    static final Limit NONE = new Limit(-1, false, 0, OptionalInt.empty());

    static Limit draw(boolean isOrdered, Dice dice) {
      return new Limit(
          dice.between(1, 5),
          isOrdered && dice.oneIn(4),
          dice.oneIn(4) ? dice.between(1, 2) : 0,
          OptionalInt.empty());
    }

    /** Returns it in Colonnade's language. */
    String ours() {
      return (count < 0 ? "" : (row.isPresent() ? " PER ROW LIMIT " : " LIMIT ") + count)
          + (withTies ? " WITH TIES" : "")
          + (offset > 0 ? " OFFSET " + offset : "");
    }
  }
}
