package dev.colonnade.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Store;
import dev.colonnade.testkit.WithStore;
import java.math.BigDecimal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithStore(schema = "auction/schema.ddl")
class AuctionTest {
  private Auction site;

  @BeforeEach
  void open(Store store) {
    site = new Auction(store);
    site.name(1, "otter");
    site.name(2, "heron");
    site.list(10, 1, "Sextant");
    site.list(11, 1, "Lantern");
    site.list(12, 2, "Oar");
    site.bid(10, 2, new BigDecimal("40.00"));
    site.bid(10, 2, new BigDecimal("55.50"));
    site.comment(2, 1, "Well packed");
  }

  @Test
  void aPageFollowsItsBids() {
    assertThat(site.pageOf(11)).contains(new Auction.ItemPage("Lantern", "otter", 0, null));
    assertThat(site.pageOf(10))
        .contains(new Auction.ItemPage("Sextant", "otter", 2, new BigDecimal("55.50")));
    site.retract(10, new BigDecimal("55.50"));
    assertThat(site.pageOf(10))
        .contains(new Auction.ItemPage("Sextant", "otter", 1, new BigDecimal("40.00")));
  }

  @Test
  void aNewNicknameShowsEverywhere() {
    site.name(2, "egret");
    assertThat(site.bestBids(10)).map(Auction.Bid::nickname).containsExactly("egret", "egret");
    assertThat(site.topSellers())
        .containsExactly(new Auction.Seller("otter", 2), new Auction.Seller("egret", 1));
    assertThat(site.feedbackOn(1)).containsExactly(new Auction.Comment("egret", "Well packed"));
    assertThat(site.userNamed("Egret")).contains(2L);
    assertThat(site.userNamed("heron")).isEmpty();
  }

  @Test
  void aNicknameIsTakenOnce() {
    assertThatThrownBy(() -> site.name(3, "OTTER"))
        .hasMessageContaining("'user_by_nickname' is unique");
    assertThat(site.userNamed("otter")).contains(1L);
  }
}
