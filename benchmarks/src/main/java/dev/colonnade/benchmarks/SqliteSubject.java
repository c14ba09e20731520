package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

/** SQLite with a write-ahead log, a table that is its own index, and prepared statements. */
final class SqliteSubject implements Subject {
  static final String INSERT = "INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?)";
  static final String TABLE =
      "CREATE TABLE IF NOT EXISTS scores (game INTEGER, points INTEGER, player INTEGER, nick TEXT,"
          + " PRIMARY KEY (game, points DESC, player)) WITHOUT ROWID";

  private final Connection connection;
  private final PreparedStatement top;
  private final PreparedStatement one;
  private final PreparedStatement all;
  private final PreparedStatement insert;

  SqliteSubject(Path directory, boolean durable) throws SQLException {
    connection = connect(directory, durable, TABLE);
    top =
        connection.prepareStatement(
            "SELECT points, player, nick FROM scores WHERE game = ? ORDER BY points DESC, player"
                + " LIMIT 10");
    one =
        connection.prepareStatement(
            "SELECT nick FROM scores WHERE game = ? AND points = ? AND player = ?");
    all =
        connection.prepareStatement(
            "SELECT points, player, nick, game FROM scores ORDER BY game, points DESC, player");
    insert = connection.prepareStatement(INSERT);
  }

  static Connection connect(Path directory, boolean durable, String... schema) throws SQLException {
    Properties settings = new Properties();
    // Otherwise the driver follows every insert with a query of its own.
    settings.setProperty("jdbc.get_generated_keys", "false");
    Connection connection =
        DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("data.sqlite"), settings);
    try (Statement setup = connection.createStatement()) {
      setup.execute("PRAGMA journal_mode = WAL");
      setup.execute("PRAGMA synchronous = " + (durable ? "FULL" : "NORMAL"));
      setup.execute("PRAGMA cache_size = -" + MEMORY_MIB * 1024);
      setup.execute("PRAGMA mmap_size = " + (1L << 31));
      for (String statement : schema) {
        setup.execute(statement);
      }
    }
    return connection;
  }

  static long fold(PreparedStatement query) throws SQLException {
    long sum = 0;
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        sum = Score.fold(sum, rows.getLong(1), rows.getLong(2), rows.getString(3));
      }
    }
    return sum;
  }

  static void bind(PreparedStatement insert, Score score) throws SQLException {
    insert.setLong(1, score.game());
    insert.setLong(2, score.points());
    insert.setLong(3, score.player());
    insert.setString(4, score.nick());
  }

  @Override
  public long topTen(long game) throws SQLException {
    top.setLong(1, game);
    return fold(top);
  }

  @Override
  public long get(long game, long points, long player) throws SQLException {
    one.setLong(1, game);
    one.setLong(2, points);
    one.setLong(3, player);
    try (ResultSet row = one.executeQuery()) {
      checkState(row.next());
      return Score.fold(0, points, player, row.getString(1));
    }
  }

  @Override
  public long scan() throws SQLException {
    long sum = 0;
    try (ResultSet rows = all.executeQuery()) {
      while (rows.next()) {
        sum =
            Score.fold(sum, rows.getLong(1), rows.getLong(2), rows.getString(3)) + rows.getLong(4);
      }
    }
    return sum;
  }

  /** SQLite has one writer at a time, and a lock here is quicker than its own, which polls. */
  @Override
  public synchronized void put(List<Score> scores) throws SQLException {
    connection.setAutoCommit(scores.size() == 1);
    for (Score score : scores) {
      bind(insert, score);
      insert.addBatch();
    }
    insert.executeBatch();
    connection.setAutoCommit(true);
  }

  @Override
  public void close() throws IOException {
    close(connection);
  }

  static void close(Connection connection) throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  /** Gives a statement the values of its parameters, and returns it. */
  static PreparedStatement given(PreparedStatement statement, long... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setLong(i + 1, values[i]);
    }
    return statement;
  }
}
