package dev.colonnade.samples;

import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Ranked;
import dev.colonnade.RowKey;
import dev.colonnade.Store;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.OptionalDouble;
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
    best.row(level)
        .merge(
            ColumnKey.of(player),
            Tuple.of(score),
            (old, given) -> old.getLong("score") >= score ? old : given);
  }

  /** Returns the first places, and those who tie with the last of them. */
  public List<Place> top(String level, int count) {
    return placesOf(board.row(level).top(count));
  }

  private static Place placeOf(Ranked ranked) {
    Entry entry = ranked.column().as(Entry.class);
    return new Place(ranked.rank(), entry.player(), entry.score());
  }

  /** Returns a player's rank, if that player has a score. */
  public OptionalLong rankOf(String level, String player) {
    return board.rankOf(RowKey.of(level), ColumnKey.of(player));
  }

  /** Returns one page of the board, of which the first is 0. */
  public List<Place> page(String level, long page, int size) {
    return placesOf(board.row(level).ranked(page * size, size));
  }

  /** Returns a player's place, and up to {@code count} on each side of it. */
  public List<Place> around(String level, String player, int count) {
    return placesOf(board.around(RowKey.of(level), ColumnKey.of(player), count));
  }

  /** Returns the places of those of some players that have one, the best first. */
  public List<Place> placesOf(String level, List<String> players) {
    return placesOf(
        board.ranksOf(List.of(RowKey.of(level)), players.stream().map(ColumnKey::of).toList()));
  }

  /** Returns the share of the other players that are ahead of one, from 0 to 1. */
  public OptionalDouble percentileOf(String level, String player) {
    return board.percentRankOf(RowKey.of(level), ColumnKey.of(player));
  }

  /** Forgets every score of a level. */
  public void reset(String level) {
    best.row(level).delete();
  }

  private static List<Place> placesOf(List<Ranked> entries) {
    return entries.stream().map(Leaderboard::placeOf).toList();
  }
}
