package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** A board whose scores change: a view in Colonnade, and a covering index in SQLite. */
interface Leaderboard extends AutoCloseable {
  int PLAYERS = 100_000;

  /** Returns a new board, with relaxed durability, in which every player has a score. */
  static Leaderboard open(Subject.Kind kind) throws Exception {
    Path directory = Data.fresh("board");
    return kind == Subject.Kind.SQLITE
        ? new OnSqlite(directory)
        : new OnColonnade(directory, kind == Subject.Kind.COLONNADE);
  }

  void setPoints(long player, long points) throws Exception;

  long topTen() throws Exception;

  @Override
  void close() throws IOException;

  /** Checks that the boards give the same answers while their heads change. */
  static void checkAgreement() throws Exception {
    Set<Long> answers = new HashSet<>();
    for (Subject.Kind kind :
        List.of(Subject.Kind.COLONNADE, Subject.Kind.UNCACHED, Subject.Kind.SQLITE)) {
      try (Leaderboard board = open(kind)) {
        SplittableRandom random = new SplittableRandom(1);
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
          board.setPoints(random.nextInt(50), 999_800 + random.nextInt(300));
          sum = 31 * sum + board.topTen();
        }
        answers.add(sum);
      }
    }
    checkState(answers.size() == 1, "the boards disagree");
  }

  final class OnColonnade implements Leaderboard {
    private final Store store;
    private final Family players;
    private final Row board;

    OnColonnade(Path directory, boolean cached) {
      String schema =
          """
          CREATE COLUMN FAMILY players (KEY (player bigint), VALUE (points bigint, nick text));
          CREATE VIEW board FROM players (COLUMN (points DESC, player));
          """;
      store = ColonnadeSubject.open(directory, schema, /* durable= */ false, cached);
      players = store.family("players");
      board = store.family("board").row();
      Batch batch = store.batch();
      for (long player = 0; player < PLAYERS; player++) {
        batch.on(players.row(player)).put(Tuple.of(Score.pointsOf(player), "player-" + player));
      }
      batch.commit();
    }

    @Override
    public void setPoints(long player, long points) {
      players.row(player).update(ColumnKey.of(), value -> value.with(0, points));
    }

    @Override
    public long topTen() {
      return ColonnadeSubject.topTenOf(board);
    }

    @Override
    public void close() {
      store.close();
    }
  }

  final class OnSqlite implements Leaderboard {
    private final Connection connection;
    private final PreparedStatement update;
    private final PreparedStatement top;

    OnSqlite(Path directory) throws SQLException {
      connection =
          SqliteSubject.connect(
              directory,
              /* durable= */ false,
              "CREATE TABLE players (player INTEGER PRIMARY KEY, points INTEGER,"
                  + " nick TEXT) WITHOUT ROWID",
              "CREATE INDEX board ON players (points DESC, player, nick)");
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO players VALUES (?1, ?2, 'player-' || ?1)")) {
        for (long player = 0; player < PLAYERS; player++) {
          insert.setLong(1, player);
          insert.setLong(2, Score.pointsOf(player));
          insert.executeUpdate();
        }
      }
      connection.setAutoCommit(true);
      update = connection.prepareStatement("UPDATE players SET points = ? WHERE player = ?");
      top =
          connection.prepareStatement(
              "SELECT points, player, nick FROM players ORDER BY points DESC, player LIMIT 10");
    }

    @Override
    public void setPoints(long player, long points) throws SQLException {
      update.setLong(1, points);
      update.setLong(2, player);
      update.executeUpdate();
    }

    @Override
    public long topTen() throws SQLException {
      return SqliteSubject.fold(top);
    }

    @Override
    public void close() throws IOException {
      SqliteSubject.close(connection);
    }
  }
}
