package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import redis.clients.jedis.Jedis;

/**
 * One long leaderboard, as users ask about it. In Colonnade each question is the text of a
 * statement.
 */
interface Standings extends AutoCloseable {
  int MOST_POINTS = 1_000_000;

  /**
   * Returns a board with relaxed durability, on which {@code changes} scores have been set anew.
   * One on disk is made only once.
   */
  static Standings open(String store, int players, int changes) throws Exception {
    Path directory = Data.ROOT.resolve("standings " + store + " " + players + " " + changes);
    boolean isNew = store.equals("REDIS") || !Files.exists(directory);
    Files.createDirectories(directory);
    Standings board =
        switch (store) {
          case "SQLITE" -> new OnSqlite(directory);
          case "REDIS" -> new OnRedis(directory);
          default -> new OnColonnade(directory);
        };
    if (isNew) {
      board.load(players);
      SplittableRandom random = new SplittableRandom(2);
      for (int i = 0; i < changes; i++) {
        board.setPoints(random.nextInt(players), random.nextInt(MOST_POINTS));
      }
    }
    return board;
  }

  void load(int players) throws Exception;

  void setPoints(long player, long points) throws Exception;

  long rankOf(long player) throws Exception;

  /** Both ends are included. */
  long countBetween(long least, long most) throws Exception;

  /** Reads the ten players and scores after an offset, and returns the sum of the scores. */
  long page(int offset) throws Exception;

  @Override
  void close() throws IOException;

  /**
   * Checks that the boards give the same answers. Redis orders ties in its own way, so one player's
   * rank is compared where there are none.
   */
  static void checkAgreement(List<String> stores) throws Exception {
    Set<List<Long>> answers = new HashSet<>();
    for (String store : stores) {
      try (Standings board = open(store, 20_000, 5000)) {
        board.setPoints(7, MOST_POINTS / 2);
        answers.add(
            List.of(board.rankOf(7), board.countBetween(1000, 700_000), board.page(12_345)));
      }
    }
    checkState(answers.size() == 1, "the standings disagree: %s", answers);
  }

  final class OnColonnade implements Standings {
    private final Store store;
    private final Session session;

    OnColonnade(Path directory) {
      store =
          ColonnadeSubject.open(
              directory,
              """
              CREATE COLUMN FAMILY players (KEY (player bigint), VALUE (points bigint));
              CREATE VIEW board FROM players (COLUMN (points DESC, player));
              """,
              /* durable= */ false,
              /* cached= */ true);
      session = Session.on(store).allowingFiles();
    }

    @Override
    public void load(int players) throws IOException {
      ColonnadeSubject.copy(
          session, "players (player, points)", players, n -> n + "," + Score.pointsOf(n));
    }

    @Override
    public void setPoints(long player, long points) {
      session.execute("UPDATE players SET points = ? WHERE player = ?", points, player);
    }

    @Override
    public long rankOf(long player) {
      return session
          .query("SELECT rank(board) FROM players WHERE player = ?", player)
          .next()
          .get(0, Long.class);
    }

    @Override
    public long countBetween(long least, long most) {
      return session
          .query("SELECT count(*) FROM players WHERE points BETWEEN ? AND ?", least, most)
          .next()
          .get(0, Long.class);
    }

    @Override
    public long page(int offset) {
      long sum = 0;
      for (Tuple each :
          session
              .query(
                  "SELECT player, points FROM players ORDER BY points DESC LIMIT 10 OFFSET ?",
                  offset)
              .toList()) {
        sum += each.get(0, Long.class) < 0 ? 0 : each.get(1, Long.class);
      }
      return sum;
    }

    @Override
    public void close() {
      store.close();
    }
  }

  final class OnSqlite implements Standings {
    private final Connection connection;
    private final PreparedStatement update;
    private final PreparedStatement rank;
    private final PreparedStatement count;
    private final PreparedStatement page;

    OnSqlite(Path directory) throws SQLException {
      connection =
          SqliteSubject.connect(
              directory,
              /* durable= */ false,
              "CREATE TABLE IF NOT EXISTS players (player INTEGER PRIMARY KEY, points INTEGER)"
                  + " WITHOUT ROWID",
              "CREATE INDEX IF NOT EXISTS board ON players (points DESC, player)");
      update = connection.prepareStatement("UPDATE players SET points = ?2 WHERE player = ?1");
      rank =
          connection.prepareStatement(
              "SELECT 1 + count(*) FROM players WHERE points > (SELECT points FROM players WHERE"
                  + " player = ?)");
      count =
          connection.prepareStatement("SELECT count(*) FROM players WHERE points BETWEEN ? AND ?");
      page =
          connection.prepareStatement(
              "SELECT points, player FROM players ORDER BY points DESC LIMIT 10 OFFSET ?");
    }

    private static long sumOf(PreparedStatement query) throws SQLException {
      long sum = 0;
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          sum += rows.getLong(1);
        }
      }
      return sum;
    }

    @Override
    public void load(int players) throws SQLException {
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO players VALUES (?, ?)")) {
        for (long player = 0; player < players; player++) {
          SqliteSubject.given(insert, player, Score.pointsOf(player)).executeUpdate();
        }
      }
      connection.setAutoCommit(true);
    }

    @Override
    public void setPoints(long player, long points) throws SQLException {
      SqliteSubject.given(update, player, points).executeUpdate();
    }

    @Override
    public long rankOf(long player) throws SQLException {
      return sumOf(SqliteSubject.given(rank, player));
    }

    @Override
    public long countBetween(long least, long most) throws SQLException {
      return sumOf(SqliteSubject.given(count, least, most));
    }

    @Override
    public long page(int offset) throws SQLException {
      return sumOf(SqliteSubject.given(page, offset));
    }

    @Override
    public void close() throws IOException {
      SqliteSubject.close(connection);
    }
  }

  /** A server of its own, on loopback, that saves nothing. */
  final class OnRedis implements Standings {
    private static final String BOARD = "board";

    private final Process server;
    private final Jedis redis;

    OnRedis(Path directory) throws IOException {
      int port;
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      server =
          new ProcessBuilder(
                  "redis-server",
                  "--bind",
                  "127.0.0.1",
                  "--port",
                  "" + port,
                  "--save",
                  "",
                  "--dir",
                  directory.toString())
              .redirectErrorStream(true)
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
      checkState(
          server.inputReader(UTF_8).lines().anyMatch(line -> line.contains("Ready to accept")),
          "redis-server did not start");
      redis = new Jedis("127.0.0.1", port);
    }

    @Override
    public void load(int players) {
      for (List<Integer> some : Iterables.partition(ContiguousSet.closedOpen(0, players), 1000)) {
        redis.zadd(
            BOARD,
            some.stream()
                .collect(toMap(player -> "" + player, player -> (double) Score.pointsOf(player))));
      }
    }

    @Override
    public void setPoints(long player, long points) {
      redis.zadd(BOARD, (double) points, Long.toString(player));
    }

    @Override
    public long rankOf(long player) {
      return 1 + redis.zrevrank(BOARD, Long.toString(player));
    }

    @Override
    public long countBetween(long least, long most) {
      return redis.zcount(BOARD, (double) least, (double) most);
    }

    @Override
    public long page(int offset) {
      return redis.zrevrangeWithScores(BOARD, offset, offset + 9L).stream()
          .mapToLong(each -> (long) each.getScore())
          .sum();
    }

    @Override
    public void close() {
      redis.close();
      server.destroy();
    }
  }
}
