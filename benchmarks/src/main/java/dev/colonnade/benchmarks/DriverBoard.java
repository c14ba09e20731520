package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;

/** Scores and their ranking, in two tables that are kept in step by hand. Thread-safe. */
final class DriverBoard {
  private final CqlSession session;
  private final PreparedStatement read;
  private final PreparedStatement write;
  private final PreparedStatement writeIf;
  private final PreparedStatement rank;
  private final PreparedStatement unrank;

  /** Makes the tables, with {@code name} and a suffix. */
  DriverBoard(CqlSession session, String name) {
    String best = name + "_best";
    String board = name + "_board";
    String record = " WHERE game = ? AND player = ?";
    session.execute(
        "CREATE TABLE "
            + best
            + " (game bigint, player bigint, points bigint, PRIMARY KEY (game, player))");
    session.execute(
        "CREATE TABLE "
            + board
            + " (game bigint, points bigint, player bigint, PRIMARY KEY (game, points, player))"
            + " WITH CLUSTERING ORDER BY (points DESC, player ASC)");
    this.session = session;
    this.read = session.prepare("SELECT points FROM " + best + record);
    this.write = session.prepare("UPDATE " + best + " SET points = ?" + record);
    this.writeIf =
        session.prepare("UPDATE " + best + " SET points = ?" + record + " IF points = ?");
    this.rank =
        session.prepare("INSERT INTO " + board + " (game, points, player) VALUES (?, ?, ?)");
    this.unrank =
        session.prepare("DELETE FROM " + board + " WHERE game = ? AND points = ? AND player = ?");
  }

  /** Adds a point by a read and a logged batch, which goes wrong when two writers race. */
  void raiseInBatch(long game, long player) {
    Row old = session.execute(read.bind(game, player)).one();
    long points = old == null ? 0 : old.getLong(0) + 1;
    BatchStatement batch =
        BatchStatement.newInstance(
            BatchType.LOGGED, write.bind(points, game, player), rank.bind(game, points, player));
    session.execute(old == null ? batch : batch.add(unrank.bind(game, points - 1, player)));
  }

  /** Adds a point by a read and a lightweight transaction, which leaves the ranking behind. */
  void raiseConditionally(long game, long player) {
    long points;
    do {
      points = requireNonNull(session.execute(read.bind(game, player)).one()).getLong(0);
    } while (!session.execute(writeIf.bind(points + 1, game, player, points)).wasApplied());
  }
}
