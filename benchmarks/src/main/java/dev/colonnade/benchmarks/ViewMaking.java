package dev.colonnade.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.colonnade.Store;
import dev.colonnade.query.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;

/** The time to sum up existing grades, a hundred to a student, by the weights of their tests. */
final class ViewMaking {
  private static final int TESTS = 100;
  private static final String SELECT =
      "SELECT course, student, sum(score * weight) AS points FROM grades JOIN tests USING (test)"
          + " GROUP BY course, student";
  private static final String SUM = "SELECT sum(points) FROM standings";

  /** {@code sum} is that of all the points. */
  record Made(double seconds, long sum) {}

  private ViewMaking() {}

  private static String tests() {
    return IntStream.range(0, TESTS)
        .mapToObj(test -> "(%d, %d, %d)".formatted(test, test % 10, 1 + test % 3))
        .collect(joining(", ", "INSERT INTO tests VALUES ", ""));
  }

  static Made onColonnade(int grades) throws IOException {
    String families =
        """
        CREATE COLUMN FAMILY grades (KEY (student bigint), COLUMN (test bigint), VALUE (score bigint));
        CREATE COLUMN FAMILY tests (KEY (test bigint), VALUE (course bigint, weight bigint));
        """;
    try (Store store =
        ColonnadeSubject.open(
            Data.fresh("making"), families, /* durable= */ false, /* cached= */ true)) {
      Session session = Session.on(store).allowingFiles();
      ColonnadeSubject.copy(
          session,
          "grades (student, test, score)",
          grades,
          n -> n / TESTS + "," + n % TESTS + "," + n % 997);
      session.execute(tests());
      long start = System.nanoTime();
      session.execute(
          "CREATE VIEW standings (KEY (course), COLUMN (points DESC, student)) AS " + SELECT);
      return new Made(
          (System.nanoTime() - start) / 1e9, session.query(SUM).next().get(0, Long.class));
    }
  }

  static Made onSqlite(int grades) throws IOException, SQLException {
    try (Connection connection =
            SqliteSubject.connect(
                Files.createDirectories(Data.fresh("making")),
                /* durable= */ false,
                "CREATE TABLE grades (student INTEGER, test INTEGER, score INTEGER, PRIMARY KEY"
                    + " (student, test)) WITHOUT ROWID",
                "CREATE TABLE tests (test INTEGER PRIMARY KEY, course INTEGER, weight INTEGER)",
                "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT %d) INSERT INTO grades SELECT i / %d, i %% %d, i %% 997 FROM n"
                    .formatted(grades, TESTS, TESTS),
                tests());
        Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      statement.execute("CREATE TABLE standings AS " + SELECT);
      statement.execute("CREATE INDEX ranking ON standings (course, points DESC, student)");
      double seconds = (System.nanoTime() - start) / 1e9;
      try (ResultSet sum = statement.executeQuery(SUM)) {
        return new Made(seconds, sum.getLong(1));
      }
    }
  }
}
