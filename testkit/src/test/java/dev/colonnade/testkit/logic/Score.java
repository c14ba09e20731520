package dev.colonnade.testkit.logic;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Runs queries of sqllogictest on Colonnade, and counts what becomes of them. */
final class Score {
  enum Verdict {
    /** It has the file's answer. */
    RIGHT,
    /** It has SQLite's answer under real division and a CAST that rounds, and not the file's. */
    REAL_DIVISION,
    /** It has SQLite's answer under a CAST that rounds, and does not divide. */
    ROUNDING_CAST,
    /** It fails for dividing by zero, as it does in SQLite, which makes NULL of that. */
    DIVISION_BY_ZERO,
    REFUSED,
    WRONG
  }

  private final Map<String, Multiset<Verdict>> kinds = new TreeMap<>();
  private final Multiset<Verdict> total = EnumMultiset.create(Verdict.class);
  private final Multiset<String> refusals = LinkedHashMultiset.create();

  /** The shortest query that got each refusal. */
  private final Map<String, String> examples = new HashMap<>();

  private final List<String> wrong = new ArrayList<>();

  /** Runs the steps of one file on an empty store. */
  void run(String kind, List<Step> steps, SqlRunner colonnade) throws SQLException {
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      Translation translation = new Translation(SqlRunner.on(sqlite), colonnade);
      Differences differences = new Differences(sqlite);
      for (Step step : steps) {
        if (step instanceof Step.SetUp setUp) {
          translation.setUp(setUp.sql());
        } else if (step instanceof Step.Query query) {
          Verdict verdict =
              judge(query, translation.translate(query.sql()), colonnade, differences);
          kinds.computeIfAbsent(kind, key -> EnumMultiset.create(Verdict.class)).add(verdict);
          total.add(verdict);
        }
      }
    }
  }

  private Verdict judge(Step.Query query, String sql, SqlRunner colonnade, Differences differences)
      throws SQLException {
    List<List<Object>> results;
    try {
      results = colonnade.run(sql);
    } catch (SQLException refusal) {
      if (refusal.getMessage().contains("by zero") && differences.dividesByZero(query)) {
        return Verdict.DIVISION_BY_ZERO;
      }
      String message =
          refusal.getMessage().lines().findFirst().orElseThrow().replaceAll("'[^']*'|\\d+", "_");
      refusals.add(message);
      examples.merge(message, sql, (a, b) -> a.length() <= b.length() ? a : b);
      return Verdict.REFUSED;
    } catch (RuntimeException fault) {
      return wrong(query, sql, fault + " at " + fault.getStackTrace()[0]);
    }
    if (query.isAnsweredBy(results)) {
      return Verdict.RIGHT;
    } else if (differences.explain(query, results)) {
      return sql.contains("/") ? Verdict.REAL_DIVISION : Verdict.ROUNDING_CAST;
    }
    return wrong(query, sql, results.subList(0, Math.min(results.size(), 10)));
  }

  private Verdict wrong(Step.Query query, String sql, Object given) {
    wrong.add(query.place() + ": " + sql + "\n  gives " + given + "\n  and not " + query.answer());
    return Verdict.WRONG;
  }

  Set<String> kinds() {
    return kinds.keySet();
  }

  Multiset<Verdict> total() {
    return total;
  }

  /** Returns each query that had a wrong answer or met a fault, with what it gave. */
  List<String> wrong() {
    return wrong;
  }

  /** Returns the share that is right, leaving out those that a listed difference explains. */
  double shareRight() {
    double right = total.count(Verdict.RIGHT);
    return right / (right + total.count(Verdict.REFUSED) + total.count(Verdict.WRONG));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    kinds.forEach((kind, verdicts) -> text.append("%-22s %s%n".formatted(kind, verdicts)));
    text.append("%-22s %s%n".formatted(total.size() + " queries", total));
    text.append("%.2f%% right, apart from the listed differences%n".formatted(100 * shareRight()));
    for (Multiset.Entry<String> each : Multisets.copyHighestCountFirst(refusals).entrySet()) {
      String example = examples.get(each.getElement()).replaceAll("\\s+", " ");
      text.append("%6d %s%n       %.200s%n".formatted(each.getCount(), each.getElement(), example));
    }
    return text.toString();
  }
}
