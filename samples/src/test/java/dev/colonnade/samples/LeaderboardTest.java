package dev.colonnade.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LeaderboardTest {
  private final Leaderboard board = new Leaderboard(Store.inMemory(Ddl.schema(Leaderboard.SCHEMA)));

  @Test
  void keepsTheBestScoreOfEachPlayerAndSharesRanks() {
    board.submit("caves", "otter", 900);
    board.submit("caves", "otter", 100);
    board.submit("caves", "heron", 750);
    board.submit("caves", "lynx", 20);
    board.submit("caves", "lynx", 900);
    assertEquals(
        List.of(new Leaderboard.Place(1, "lynx", 900), new Leaderboard.Place(1, "otter", 900)),
        board.top("caves", 1));
    assertEquals(OptionalLong.of(3), board.rankOf("caves", "heron"));
    assertEquals(OptionalLong.empty(), board.rankOf("dunes", "heron"));
  }

  @Test
  void scoresThatArriveTogetherLeaveTheBest() {
    IntStream.range(0, 2000).parallel().forEach(score -> board.submit("caves", "otter", score));
    assertEquals(List.of(new Leaderboard.Place(1, "otter", 1999)), board.top("caves", 5));
  }

  @Test
  void findsAPlayerAmongManyWhoTie() {
    IntStream.range(100, 400).forEach(n -> board.submit("caves", "p" + n, n / 100));
    assertEquals(
        List.of(
            new Leaderboard.Place(1, "p399", 3),
            new Leaderboard.Place(101, "p200", 2),
            new Leaderboard.Place(101, "p201", 2)),
        board.around("caves", "p200", 1));
    assertEquals(
        List.of(new Leaderboard.Place(101, "p250", 2), new Leaderboard.Place(101, "p251", 2)),
        board.page("caves", 75, 2));
    assertEquals(
        List.of(new Leaderboard.Place(1, "p333", 3), new Leaderboard.Place(201, "p111", 1)),
        board.placesOf("caves", List.of("p111", "nobody", "p333")));
    assertEquals(200 / 299.0, board.percentileOf("caves", "p111").orElseThrow());
    board.reset("caves");
    assertEquals(List.of(), board.page("caves", 0, 2));
  }
}
