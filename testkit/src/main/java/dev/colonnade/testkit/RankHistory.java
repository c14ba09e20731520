package dev.colonnade.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Ranked;
import dev.colonnade.RowKey;
import dev.colonnade.Slice;
import dev.colonnade.query.Session;
import dev.colonnade.values.Tuple;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random writes of a leaderboard, with ties, deletes, expiry, loads and reopenings, against a
 * sorted list.
 */
final class RankHistory {
  private static final String BOARD =
      "CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player))";
  private static final String RANKED =
      "SELECT rank(), player FROM scores WHERE game = 1 ORDER BY score";

  /** {@code expiry} is the first instant at which it is gone. */
  private record Score(long player, long score, Instant expiry) {}

  private final Bench bench;
  private final Random random;
  private final int players;
  private final int spread;
  private final Map<Long, Score> scores = new HashMap<>();

  RankHistory(Bench bench, Random random, int players) {
    this.bench = bench;
    this.random = random;
    this.players = players;
    this.spread = random.nextBoolean() ? 30 : 10 * players;
  }

  void run(int steps) {
    bench.run(
        "CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player bigint), VALUE (score bigint"
            + " NULL));"
            + BOARD
            + "; INSERT INTO scores VALUES (0, 1, 5), (2, 1, 5)");
    load(players);
    for (int step = 0; step < steps; step++) {
      act();
      scores.values().removeIf(each -> !each.expiry().isAfter(bench.clock().instant()));
      ask(
          scores.values().stream()
              .sorted(
                  Comparator.comparingLong(Score::score)
                      .reversed()
                      .thenComparingLong(Score::player))
              .toList());
    }
    assertEquals(List.of(), bench.store().verify().problems());
  }

  private void act() {
    int choice = random.nextInt(20);
    if (choice < 9) {
      Batch batch = bench.store().batch();
      int ttl = random.nextInt(3) * 20;
      for (int i = random.nextInt(16); i >= 0; i--) {
        Score score = next(ttl == 0 ? Instant.MAX : bench.clock().instant().plusSeconds(ttl));
        batch
            .on(bench.store().family("scores").row(1))
            .withTtl(Duration.ofSeconds(ttl))
            .put(ColumnKey.of(score.player()), Tuple.of(score.score()));
      }
      batch.commit();
    } else if (choice < 12) {
      long from = random.nextInt(players);
      long to = from + (random.nextInt(4) == 0 ? players : 20);
      scores.keySet().removeIf(player -> player >= from && player < to);
      bench
          .session()
          .execute("DELETE FROM scores WHERE game = 1 AND player >= ? AND player < ?", from, to);
    } else if (choice < 15) {
      bench.clock().advance(Duration.ofSeconds(random.nextInt(25)));
    } else if (choice < 18) {
      load(1 + random.nextInt(players));
    } else if (choice < 19) {
      bench.reopen();
    } else {
      bench.run("DROP VIEW board;" + BOARD);
    }
  }

  private Score next(Instant expiry) {
    Score score = new Score(random.nextInt(players), random.nextInt(spread), expiry);
    scores.put(score.player(), score);
    return score;
  }

  private void load(int count) {
    String csv =
        Stream.generate(() -> next(Instant.MAX))
            .limit(count)
            .map(each -> "1," + each.player() + "," + each.score())
            .collect(joining("\n", "game,player,score\n", ""));
    Session.on(
            bench.store(),
            new ByteArrayInputStream(csv.getBytes(UTF_8)),
            OutputStream.nullOutputStream())
        .execute("COPY scores FROM STDIN WITH duplicates = 'last'");
  }

  private void ask(List<Score> sorted) {
    Family board = bench.store().family("board");
    int size = sorted.size();
    int offset = random.nextInt(size + 2);
    long bound = random.nextInt(spread);
    long above = sorted.stream().filter(each -> each.score() > bound).count();
    assertEquals(above, board.row(1).read(Slice.above(bound)).count());
    assertEquals(above + 1, board.row(1).rank(bound));
    assertEquals(
        List.of(Tuple.of(size - above)),
        query("SELECT count(*) FROM scores WHERE game = 1 AND score <= ?", bound));
    assertEquals(places(sorted, offset, offset + 5), placesOf(board.row(1).ranked(offset, 5)));
    assertEquals(
        places(sorted, offset, offset + 5), query(RANKED + " DESC LIMIT 5 OFFSET ?", offset));
    assertEquals(
        places(Lists.reverse(sorted), offset, offset + 5),
        query(RANKED + " LIMIT 5 OFFSET ?", offset));
    if (offset >= size) {
      return;
    }
    Score me = sorted.get(offset);
    ColumnKey player = ColumnKey.of(me.player());
    Tuple place = places(sorted, offset, offset + 1).get(0);
    assertEquals(OptionalLong.of(place.get(0, Long.class)), board.rankOf(RowKey.of(1), player));
    assertEquals(
        size == 1 ? 0 : (place.get(0, Long.class) - 1.0) / (size - 1),
        board.percentRankOf(RowKey.of(1), player).orElseThrow());
    assertEquals(
        places(sorted, offset - 3, offset + 4), placesOf(board.around(RowKey.of(1), player, 3)));
    assertEquals(
        places(sorted, offset - 3, offset + 4),
        query(RANKED + " DESC LIMIT 3 EACH SIDE OF player = ?", me.player()));
    List<Tuple> friends =
        random
            .ints(6, 0, size)
            .distinct()
            .sorted()
            .mapToObj(i -> places(sorted, i, i + 1).get(0))
            .toList();
    assertEquals(
        friends,
        placesOf(
            board.ranksOf(
                List.of(RowKey.of(1)),
                Lists.transform(friends, each -> ColumnKey.of(each.get(1, Long.class))))));
    assertEquals(
        friends,
        query(
            "SELECT rank(board), player FROM scores WHERE game = 1 AND player IN ? ORDER BY 1, 2",
            Lists.transform(friends, each -> each.get(1, Long.class))));
    assertEquals(
        (sorted.get((size - 1) / 2).score() + sorted.get(size / 2).score()) / 2.0,
        query("SELECT median(score) FROM scores WHERE game = 1")
            .get(0)
            .get(0, BigDecimal.class)
            .doubleValue());
  }

  private List<Tuple> query(String select, Object... parameters) {
    return bench.session().query(select, parameters).toList();
  }

  private static List<Tuple> places(List<Score> sorted, int from, int to) {
    List<Long> values = Lists.transform(sorted, Score::score);
    return IntStream.range(Math.max(0, from), Math.min(to, sorted.size()))
        .mapToObj(i -> Tuple.of(values.indexOf(values.get(i)) + 1, sorted.get(i).player()))
        .toList();
  }

  private static List<Tuple> placesOf(List<Ranked> ranked) {
    return ranked.stream().map(each -> Tuple.of(each.rank(), each.column().name().get(1))).toList();
  }
}
