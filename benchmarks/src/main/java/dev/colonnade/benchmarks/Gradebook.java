package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import dev.colonnade.Store;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Grades, and a ranking of their students. It has relaxed durability. */
interface Gradebook extends AutoCloseable {
  /** What the students are ranked by, and what else is kept of each. */
  enum Kept {
    /** SQLite computes it as it is asked. */
    AVERAGE("avg(score) AS points"),
    /** SQLite keeps it by a trigger, in a table with an index. */
    TOTAL("sum(score) AS points"),
    TOTAL_AND_BEST("sum(score) AS points, max(score) AS best");

    final String selected;

    Kept(String selected) {
      this.selected = selected;
    }
  }

  /** A student's scores start out falling with the number of the test. */
  static long scoreOf(int student, int test) {
    return Score.pointsOf(student) - test;
  }

  /** Returns a new one, in which each student has taken each test. */
  static Gradebook load(String store, Kept kept, int students, int tests) throws Exception {
    Path directory = Data.fresh("gradebook");
    Files.createDirectories(directory);
    return store.equals("SQLITE")
        ? new OnSqlite(directory, kept, students, tests)
        : new OnColonnade(directory, kept, students, tests);
  }

  void set(long student, long test, long score) throws Exception;

  /** Reads the ten best students with their points, and returns a checksum. */
  long topTen() throws Exception;

  @Override
  void close() throws IOException;

  /** Checks that the stores have the same ranking after the same changes. */
  static void checkAgreement() throws Exception {
    for (Kept kept : List.of(Kept.AVERAGE, Kept.TOTAL)) {
      Set<Long> answers = new HashSet<>();
      for (String store : List.of("COLONNADE", "SQLITE")) {
        try (Gradebook book = load(store, kept, 100, 10)) {
          book.set(7, 3, 50_000_000);
          answers.add(book.topTen());
        }
      }
      checkState(answers.size() == 1, "the gradebooks disagree: %s", answers);
    }
  }

  final class OnColonnade implements Gradebook {
    private final Store store;
    private final Session session;

    OnColonnade(Path directory, Kept kept, int students, int tests) throws IOException {
      store =
          ColonnadeSubject.open(
              directory,
              """
              CREATE COLUMN FAMILY grades (KEY (student bigint), COLUMN (test bigint), VALUE (score bigint));
              CREATE VIEW standings (COLUMN (points DESC, student)) AS SELECT student, %s FROM grades GROUP BY student;
              """
                  .formatted(kept.selected),
              /* durable= */ false,
              /* cached= */ true);
      session = Session.on(store).allowingFiles();
      ColonnadeSubject.copy(
          session,
          "grades (student, test, score)",
          students * tests,
          n -> n / tests + "," + n % tests + "," + scoreOf(n / tests, n % tests));
    }

    @Override
    public void set(long student, long test, long score) {
      session.execute(
          "UPDATE grades SET score = ? WHERE student = ? AND test = ?", score, student, test);
    }

    @Override
    public long topTen() {
      long sum = 0;
      for (Tuple each : session.query("SELECT student, points FROM standings LIMIT 10").toList()) {
        sum = 31 * sum + each.get(0, Long.class) + each.get(1, Number.class).longValue();
      }
      return sum;
    }

    @Override
    public void close() {
      store.close();
    }
  }

  final class OnSqlite implements Gradebook {
    private final Connection connection;
    private final PreparedStatement update;
    private final PreparedStatement top;

    OnSqlite(Path directory, Kept kept, int students, int tests) throws SQLException {
      connection =
          SqliteSubject.connect(
              directory,
              /* durable= */ false,
              "CREATE TABLE grades (student INTEGER, test INTEGER, score INTEGER, PRIMARY KEY"
                  + " (student, test)) WITHOUT ROWID");
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO grades VALUES (?, ?, ?)");
          Statement statement = connection.createStatement()) {
        for (int n = 0; n < students * tests; n++) {
          SqliteSubject.given(insert, n / tests, n % tests, scoreOf(n / tests, n % tests))
              .execute();
        }
        if (kept != Kept.AVERAGE) {
          statement.executeUpdate(
              """
              CREATE TABLE totals (student INTEGER PRIMARY KEY, points INTEGER) WITHOUT ROWID;
              INSERT INTO totals SELECT student, sum(score) FROM grades GROUP BY student;
              CREATE INDEX standings ON totals (points DESC, student);
              CREATE TRIGGER keep AFTER UPDATE ON grades BEGIN
                UPDATE totals SET points = points + new.score - old.score WHERE student = new.student;
              END
              """);
        }
      }
      connection.setAutoCommit(true);
      update =
          connection.prepareStatement(
              "UPDATE grades SET score = ?3 WHERE student = ?1 AND test = ?2");
      top =
          connection.prepareStatement(
              (kept == Kept.AVERAGE
                      ? "SELECT student, avg(score) AS points FROM grades GROUP BY student"
                      : "SELECT student, points FROM totals")
                  + " ORDER BY points DESC, student LIMIT 10");
    }

    @Override
    public void set(long student, long test, long score) throws SQLException {
      SqliteSubject.given(update, student, test, score).execute();
    }

    @Override
    public long topTen() throws SQLException {
      long sum = 0;
      try (ResultSet best = top.executeQuery()) {
        while (best.next()) {
          sum = 31 * sum + best.getLong(1) + (long) best.getDouble(2);
        }
      }
      return sum;
    }

    @Override
    public void close() throws IOException {
      try {
        connection.close();
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }
  }
}
