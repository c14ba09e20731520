package dev.colonnade.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.samples.auction.Queries;
import dev.colonnade.testkit.WithStore;
import java.math.BigDecimal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithStore(schema = "auction/schema.ddl")
class AuctionTest {
  private Auction site;
  private Queries queries;

  @BeforeEach
  void open(Store store) {
    site = new Auction(store);
    queries = site.queries();
    site.name(1, "otter");
    site.name(2, "heron");
    site.list(10, 1, "Sextant", new BigDecimal("40.00"));
    queries.listItem(11, 1, "Lantern");
    queries.listItem(12, 2, "Oar");
    queries.placeBid(10, new BigDecimal("55.50"), 2);
    queries.leaveComment(2, 1, "Well packed");
  }

  @Test
  void aPageFollowsItsBids() {
    assertThat(queries.itemPage(11)).contains(new Queries.ItemPageRow("Lantern", "otter", 0, null));
    assertThat(queries.itemPage(10))
        .contains(new Queries.ItemPageRow("Sextant", "otter", 2, new BigDecimal("55.50")));

    queries.retractBid(10, new BigDecimal("55.50"));

    assertThat(queries.itemPage(10))
        .contains(new Queries.ItemPageRow("Sextant", "otter", 1, new BigDecimal("40.00")));
  }

  @Test
  void aNewNicknameShowsEverywhere() {
    site.name(2, "egret");

    assertThat(queries.bestBids(10))
        .map(Queries.BestBidsRow::nickname)
        .containsExactly("egret", "otter");
    assertThat(queries.topSellers())
        .containsExactly(
            new Queries.TopSellersRow("otter", 2), new Queries.TopSellersRow("egret", 1));
    assertThat(queries.feedback(1))
        .containsExactly(new Queries.FeedbackRow("egret", "Well packed"));
    assertThat(queries.login("Egret")).containsExactly(new Queries.LoginRow(2));
    assertThat(queries.login("heron")).isEmpty();
  }

  @Test
  void aNicknameIsTakenOnce() {
    assertThat(site.name(3, "OTTER")).isFalse();
    assertThat(queries.login("otter")).containsExactly(new Queries.LoginRow(1));
  }
}
