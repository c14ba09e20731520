package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Home timelines. Each reader follows all of 500 authors. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class Timelines {
  private static final int READERS = 1000;
  private static final int AUTHORS = 500;

  private static final String FAMILIES =
      """
      CREATE COLUMN FAMILY follows (KEY (follower bigint), COLUMN (followee bigint));
      CREATE COLUMN FAMILY posts (KEY (post bigint), VALUE (author bigint, at bigint));
      CREATE VIEW timeline (KEY (follower), COLUMN (at DESC, post)) AS
        SELECT follower, at, post, author FROM follows JOIN posts ON author = followee;
      """;

  private static final String TRIGGER =
      """
      CREATE TRIGGER fan_out AFTER INSERT ON posts BEGIN
        INSERT INTO timeline SELECT follower, new.at, new.post, new.author FROM follows WHERE followee = new.author;
      END
      """;

  @Param("COLONNADE")
  String store = "";

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Store colonnade;
  private @Nullable Session session;
  private @Nullable Connection sqlite;
  private @Nullable PreparedStatement insert;
  private @Nullable PreparedStatement join;
  private long posts;

  @Setup
  public void open(BenchmarkParams run) throws Exception {
    boolean reads = run.getBenchmark().endsWith("head");
    Path directory = Files.createDirectories(Data.fresh("timelines"));
    // A reader's head does not depend on the others, so ten of them do for that.
    int readers = reads ? 10 : READERS;
    if (store.equals("SQLITE")) {
      openSqlite(directory, readers, /* fansOut= */ !reads);
    } else {
      colonnade =
          ColonnadeSubject.open(directory, FAMILIES, /* durable= */ false, /* cached= */ true);
      session = Session.on(colonnade).allowingFiles();
      ColonnadeSubject.copy(
          session,
          "follows (follower, followee)",
          readers * AUTHORS,
          n -> n / AUTHORS + "," + n % AUTHORS);
    }
    while (reads && posts < 20 * AUTHORS) {
      post();
    }
    checkState(
        !reads || head() == LongStream.range(posts - 10, posts).sum(), "not the latest posts");
  }

  private void openSqlite(Path directory, int readers, boolean fansOut) throws SQLException {
    sqlite =
        SqliteSubject.connect(
            directory,
            /* durable= */ false,
            "CREATE TABLE follows (follower INTEGER, followee INTEGER, PRIMARY KEY (follower,"
                + " followee)) WITHOUT ROWID",
            "CREATE INDEX followers ON follows (followee, follower)",
            "CREATE TABLE posts (post INTEGER PRIMARY KEY, author INTEGER, at INTEGER)",
            "CREATE INDEX by_author ON posts (author, at DESC, post)",
            "CREATE TABLE timeline (follower INTEGER, at INTEGER, post INTEGER, author INTEGER,"
                + " PRIMARY KEY (follower, at DESC, post)) WITHOUT ROWID",
            ("WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT %d) INSERT INTO"
                    + " follows SELECT i / %d, i %% %d FROM n")
                .formatted(readers * AUTHORS, AUTHORS, AUTHORS),
            fansOut ? TRIGGER : "ANALYZE");
    insert = sqlite.prepareStatement("INSERT INTO posts VALUES (?1, ?2, ?1)");
    join =
        sqlite.prepareStatement(
            "SELECT post, author FROM follows JOIN posts ON author = followee WHERE follower = ?"
                + " ORDER BY at DESC, post LIMIT 10");
  }

  @TearDown
  public void close() throws SQLException {
    if (colonnade != null) {
      colonnade.close();
    } else {
      requireNonNull(sqlite).close();
    }
  }

  /** Returns the sum of the ten latest posts of a reader. */
  @Benchmark
  public long head() throws SQLException {
    long reader = random.nextInt(10);
    long sum = 0;
    if (session != null) {
      for (Tuple each :
          session
              .query("SELECT post, author FROM timeline WHERE follower = ? LIMIT 10", reader)
              .toList()) {
        sum += each.get(0, Long.class);
      }
      return sum;
    }
    try (ResultSet latest = SqliteSubject.given(requireNonNull(join), reader).executeQuery()) {
      while (latest.next()) {
        sum += latest.getLong(1);
      }
    }
    return sum;
  }

  @Benchmark
  public void post() throws SQLException {
    long post = posts++;
    if (session != null) {
      session.execute("INSERT INTO posts VALUES (?, ?, ?)", post, post % AUTHORS, post);
    } else {
      SqliteSubject.given(requireNonNull(insert), post, post % AUTHORS).executeUpdate();
    }
  }
}
