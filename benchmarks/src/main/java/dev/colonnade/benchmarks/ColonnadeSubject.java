package dev.colonnade.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Cursor;
import dev.colonnade.Family;
import dev.colonnade.Ranked;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/** Colonnade on disk, through its public API. */
final class ColonnadeSubject implements Subject {
  static final String SCHEMA =
      "CREATE COLUMN FAMILY scores (KEY (game bigint), COLUMN (points bigint DESC, player bigint),"
          + " VALUE (nick text));";

  static final String TOP_TEN = "SELECT points, player, nick FROM scores WHERE game = ? LIMIT 10";

  private final Store store;
  private final Family scores;
  private final Session session;

  ColonnadeSubject(Path directory, boolean durable, boolean cached) {
    this.store = open(directory, SCHEMA + "CREATE QUERY top_ten AS " + TOP_TEN, durable, cached);
    this.scores = store.family("scores");
    this.session = Session.on(store);
  }

  static Store open(Path directory, String schema, boolean durable, boolean cached) {
    StoreOptions options =
        durable ? StoreOptions.defaults() : StoreOptions.defaults().withRelaxedDurability();
    return Store.open(
        directory.toString(), Ddl.schema(schema), cached ? options : options.withCacheBytes(0));
  }

  /** Loads lines of CSV, each made from its number, into some fields of a family. */
  static void copy(Session session, String into, int lines, IntFunction<String> line)
      throws IOException {
    Path csv = Data.ROOT.resolve("copied.csv");
    Files.write(csv, Iterables.transform(ContiguousSet.closedOpen(0, lines), line::apply), UTF_8);
    session.execute(
        "COPY " + into + " FROM " + Values.toLiteral(csv.toString()) + " WITH header = false");
    Files.delete(csv);
  }

  /** Returns the checksum of a row's first ten columns. */
  @CanIgnoreReturnValue
  static long topTenOf(Row row) {
    long sum = 0;
    for (Column column : row.first(10)) {
      sum = fold(sum, column);
    }
    return sum;
  }

  private static long fold(long sum, Column column) {
    ColumnKey name = column.name();
    return Score.fold(
        sum, name.get(0, Long.class), name.get(1, Long.class), column.value().get(0, String.class));
  }

  @Override
  public long topTen(long game) {
    return topTenOf(scores.row(game));
  }

  /** As {@link #topTen}, with ranks and ties. */
  long topTenRanked(long game) {
    long sum = 0;
    for (Ranked place : scores.row(game).top(10)) {
      sum = fold(sum, place.column());
    }
    return sum;
  }

  /** As {@link #topTen}, from the text of a statement. */
  long topTenBy(String statement, long game) {
    long sum = 0;
    for (Tuple each : session.query(statement, game).toList()) {
      sum =
          Score.fold(
              sum, each.get(0, Long.class), each.get(1, Long.class), each.get(2, String.class));
    }
    return sum;
  }

  @Override
  public long get(long game, long points, long player) {
    return Score.fold(
        0,
        points,
        player,
        scores
            .row(game)
            .get(ColumnKey.of(points, player))
            .orElseThrow()
            .value()
            .get(0, String.class));
  }

  /** As {@link #get}, from the text of a statement. */
  long getBySelect(long game, long points, long player) {
    return Score.fold(
        0,
        points,
        player,
        session
            .query(
                "SELECT nick FROM scores WHERE game = ? AND points = ? AND player = ?",
                game,
                points,
                player)
            .next()
            .get(0, String.class));
  }

  @Override
  public long scan() {
    long sum = 0;
    try (Cursor<Column> all = scores.scan()) {
      while (all.hasNext()) {
        Column column = all.next();
        sum = fold(sum, column) + column.rowKey().get(0, Long.class);
      }
    }
    return sum;
  }

  @Override
  public void put(List<Score> records) {
    Batch batch = store.batch();
    for (Score score : records) {
      batch
          .on(scores.row(score.game()))
          .put(ColumnKey.of(score.points(), score.player()), Tuple.of(score.nick()));
    }
    batch.commit();
  }

  @Override
  public void close() {
    store.close();
  }
}
