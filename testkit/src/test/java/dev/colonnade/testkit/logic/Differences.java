package dev.colonnade.testkit.logic;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.sqlite.Function;

/**
 * Tells whether a difference that the manual lists explains an answer that is not the file's. It
 * has SQLite run the query by Colonnade's rules, so a query is not excused merely because it
 * divides.
 */
final class Differences {
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|[\\w.]+|[<>=!|]+|\\S");

  /** A quotient has 16 digits here, and 53 bits in SQLite. */
  private static final double TOLERANCE = 1e-9;

  private final SqlRunner sqlite;
  private int zeroDivisors;

  Differences(Connection connection) throws SQLException {
    this.sqlite = SqlRunner.on(connection);
    Function.create(
        connection,
        "divisor",
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            if (value_text(0) == null) {
              result();
            } else {
              zeroDivisors += value_double(0) == 0 ? 1 : 0;
              result(value_double(0));
            }
          }
        });
  }

  /** Returns whether these are the results if {@code 7 / 2} is 3.5, and CAST rounds. */
  boolean explain(Step.Query query, List<List<Object>> results) throws SQLException {
    if (!query.sql().contains("/") && !query.sql().contains("CAST")) {
      return false;
    }
    List<List<Object>> unmatched = new ArrayList<>(sqlite.run(rewrite(query.sql())));
    for (List<Object> result : results) {
      int found =
          IntStream.range(0, unmatched.size())
              .limit(query.isOrdered() ? 1 : Long.MAX_VALUE)
              .filter(i -> areClose(unmatched.get(i), result))
              .findFirst()
              .orElse(-1);
      if (found < 0) {
        return false;
      }
      unmatched.remove(found);
    }
    return unmatched.isEmpty();
  }

  /** Returns whether SQLite meets a divisor of zero in the query, where it gives NULL. */
  boolean dividesByZero(Step.Query query) throws SQLException {
    zeroDivisors = 0;
    sqlite.run(rewrite(query.sql()));
    return zeroDivisors > 0;
  }

  private static boolean areClose(List<Object> left, List<Object> right) {
    return left.size() == right.size()
        && IntStream.range(0, left.size()).allMatch(i -> isClose(left.get(i), right.get(i)));
  }

  private static boolean isClose(Object left, Object right) {
    return (left instanceof Number a && right instanceof Number b)
        ? Math.abs(a.doubleValue() - b.doubleValue())
            <= TOLERANCE * Math.max(1, Math.abs(a.doubleValue()))
        : Objects.equals(left, right);
  }

  private static String rewrite(String sql) {
    List<String> tokens = TOKEN.matcher(sql).results().map(MatchResult::group).toList();
    List<String> written = new ArrayList<>(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).equals("/")) {
        wrap("divisor", i + 1, endOfOperand(tokens, i + 1), written);
      } else if (tokens.get(i).equals("CAST")) {
        int end = endOfOperand(tokens, i);
        if (tokens.get(end - 1).equals("INTEGER")) {
          wrap("round", i + 2, end - 3, written);
        }
      }
    }
    return String.join(" ", written);
  }

  /** Makes the tokens from {@code first} to {@code last} the argument of a function. */
  private static void wrap(String function, int first, int last, List<String> tokens) {
    tokens.set(first, function + "(" + tokens.get(first));
    tokens.set(last, tokens.get(last) + ")");
  }

  /** Returns the last token of the signed name, number, call, CASE or bracket at {@code start}. */
  private static int endOfOperand(List<String> tokens, int start) {
    int depth = 0;
    for (int i = start; ; i++) {
      String token = tokens.get(i);
      depth += token.matches("\\(|CASE") ? 1 : token.matches("\\)|END") ? -1 : 0;
      boolean goesOn = i + 1 < tokens.size() && tokens.get(i + 1).equals("(");
      if (depth == 0 && !token.matches("[-+]") && !goesOn) {
        return i;
      }
    }
  }
}
