package dev.colonnade.samples;

import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Ranked;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.Store;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.OptionalLong;

/** A game's leaderboard: each player's best score, kept in the order of a ranking. Thread-safe. */
public final class Leaderboard {
  /** The schema that a store needs for this class. */
  public static final String SCHEMA =
      """
      CREATE COLUMN FAMILY best (KEY (level string), COLUMN (player string), VALUE (score bigint));
      CREATE VIEW board FROM best (KEY (level), COLUMN (score DESC, player));
      """;

  /** A line of the board. Players with the same score have the same rank. */
  public record Place(long rank, String player, long score) {}

  private record Entry(String player, long score) {}

  private final Family best;
  private final Family board;

  /** Keeps its scores in a store that has {@link #SCHEMA}. */
  public Leaderboard(Store store) {
    this.best = store.family("best");
    this.board = store.family("board");
  }

  /** Records a score, unless the player has done better. */
  public void submit(String level, String player, long score) {
    Row row = best.row(level);
    if (!row.putIfAbsent(ColumnKey.of(player), Tuple.of(score))) {
      row.update(ColumnKey.of(player), old -> Tuple.of(Math.max(score, old.getLong("score"))));
    }
  }

  /** Returns the first places, and those who tie with the last of them. */
  public List<Place> top(String level, int count) {
    return board.row(level).top(count).stream().map(Leaderboard::placeOf).toList();
  }

  private static Place placeOf(Ranked ranked) {
    Entry entry = ranked.column().as(Entry.class);
    return new Place(ranked.rank(), entry.player(), entry.score());
  }

  /** Returns a player's rank, if that player has a score. */
  public OptionalLong rankOf(String level, String player) {
    return board.rankOf(RowKey.of(level), ColumnKey.of(player));
  }
}
