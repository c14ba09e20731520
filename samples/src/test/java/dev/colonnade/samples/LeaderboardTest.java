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
}
