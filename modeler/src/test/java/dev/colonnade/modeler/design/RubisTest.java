package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Cost;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.modeler.model.Model;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RUBiS in four mixes, against the two schemas that NoSE publishes for it. */
class RubisTest {
  private static final String MODEL = SamplesTest.modelOf("rubis");

  /**
   * The transactions of the benchmark: their weights when bidding and when browsing, and their
   * statements.
   */
  private static final String TRANSACTIONS =
      """
      765 444 log_in all_categories
      539 321 all_regions
      1594 2777 in_category
      634 826 in_region
      1417 2295 item_page bids_on
      154 238 title_of history
      248 441 user_page comments_on
      116 0 nickname_of item_page
      540 0 log_in item_page first_bids
      46 0 log_in item_page user_page
      171 0 user_page comments_on author_of my_purchases my_items my_bids
      53 0 new_item
      107 0 new_user
      110 0 stock_of take_stock new_purchase
      374 0 new_bid top_bid_of outbid
      45 0 rating_of rerate new_comment
      """;

  /**
   * Indexes of ids, and lookups. Those of items are views with a SELECT, so that a bid does not
   * write them.
   */
  private static final String NORMALIZED =
      """
      CREATE VIEW by_category (KEY (category_id), COLUMN (closes, item_id)) AS SELECT category_id, closes, item_id FROM item;
      CREATE VIEW by_seller (KEY (seller_id), COLUMN (closes, item_id)) AS SELECT seller_id, closes, item_id FROM item;
      CREATE VIEW by_buyer FROM purchase (KEY (buyer_id), COLUMN (bought_at, purchase_id), VALUE ());
      CREATE VIEW by_region (KEY (region_id, category_id), COLUMN (closes, item_id))
        AS SELECT region_id, category_id, closes, item_id FROM item JOIN user ON user_id = seller_id;
      CREATE VIEW by_bidder FROM bid (KEY (bidder_id), COLUMN (bid_id), VALUE ());
      CREATE VIEW by_item FROM bid (KEY (item_id), COLUMN (bid_id), VALUE ());
      CREATE VIEW by_subject FROM comment (KEY (subject_id), COLUMN (comment_id), VALUE ());
      """;

  /**
   * Bids and comments are copied to where they are read. This one has no index by region; it is
   * given the other's.
   */
  private static final String EXPERT =
      """
      CREATE VIEW by_category (KEY (category_id), COLUMN (closes, item_id)) AS SELECT category_id, closes, item_id FROM item;
      CREATE VIEW by_seller (KEY (seller_id), COLUMN (closes, item_id)) AS SELECT seller_id, closes, item_id FROM item;
      CREATE VIEW by_buyer FROM purchase (KEY (buyer_id), COLUMN (bought_at, purchase_id));
      CREATE VIEW by_region (KEY (region_id, category_id), COLUMN (closes, item_id))
        AS SELECT region_id, category_id, closes, item_id FROM item JOIN user ON user_id = seller_id;
      CREATE VIEW by_bidder (KEY (bidder_id), COLUMN (closes, bid_id)) AS SELECT bidder_id, closes, bid_id, item_id FROM bid JOIN item USING (item_id);
      CREATE VIEW by_item (KEY (item_id), COLUMN (bid_id))
        AS SELECT item_id, bid_id, bidder_id, nickname, wanted, amount, bid_at FROM bid JOIN user ON user_id = bidder_id;
      CREATE VIEW by_subject FROM comment (KEY (subject_id), COLUMN (comment_id));
      """;

  private static final String ITEMS_BY_INDEX =
      """
      in_category: SELECT i.* FROM by_category v JOIN item i USING (item_id) WHERE v.category_id = ? AND v.closes >= ? LIMIT 25
      in_region: SELECT i.* FROM by_region v JOIN item i USING (item_id) WHERE region_id = ? AND v.category_id = ? AND v.closes >= ? LIMIT 25
      my_items: SELECT i.* FROM by_seller v JOIN item i USING (item_id) WHERE v.seller_id = ? AND v.closes >= ?
      author_of: SELECT nickname FROM comment JOIN user ON user_id = author_id WHERE comment_id = ?
      """;

  private static final String NORMALIZED_READS =
      """
      bids_on: SELECT b.* FROM by_item v JOIN bid b USING (bid_id) WHERE v.item_id = ?
      first_bids: SELECT b.* FROM by_item v JOIN bid b USING (bid_id) WHERE v.item_id = ? ORDER BY b.amount LIMIT 2 ALLOW FILTERING
      history: SELECT b.*, nickname FROM by_item v JOIN bid b USING (bid_id) JOIN user ON user_id = b.bidder_id WHERE v.item_id = ? ORDER BY b.bid_at ALLOW FILTERING
      comments_on: SELECT c.* FROM by_subject v JOIN comment c USING (comment_id) WHERE v.subject_id = ?
      my_purchases: SELECT i.* FROM by_buyer v JOIN purchase p USING (purchase_id) JOIN item i USING (item_id) WHERE v.buyer_id = ? AND v.bought_at >= ?
      my_bids: SELECT i.* FROM by_bidder v JOIN bid USING (bid_id) JOIN item i USING (item_id) WHERE v.bidder_id = ? AND closes >= ? ALLOW FILTERING
      """;

  private static final String EXPERT_READS =
      """
      bids_on: SELECT * FROM by_item WHERE item_id = ?
      first_bids: SELECT * FROM by_item WHERE item_id = ? ORDER BY amount LIMIT 2 ALLOW FILTERING
      history: SELECT * FROM by_item WHERE item_id = ? ORDER BY bid_at ALLOW FILTERING
      comments_on: SELECT * FROM by_subject WHERE subject_id = ?
      my_purchases: SELECT i.* FROM by_buyer JOIN item i USING (item_id) WHERE buyer_id = ? AND bought_at >= ?
      my_bids: SELECT i.* FROM by_bidder v JOIN item i USING (item_id) WHERE bidder_id = ? AND v.closes >= ?
      """;

  /** The EXPECTs of a mix, and its transactions a second. */
  private record Mix(String rates, double transactions) {
    /**
     * The transactions that write are multiplied by {@code writes}; with 0, it is the browsing mix.
     */
    static Mix of(int writes) {
      Map<String, Integer> calls = new LinkedHashMap<>();
      List<String> lines = TRANSACTIONS.lines().toList();
      int transactions = 0;
      for (int i = 0; i < lines.size(); i++) {
        List<String> words = Splitter.on(' ').splitToList(lines.get(i));
        int weight =
            Integer.parseInt(words.get(writes == 0 ? 1 : 0)) * (i >= lines.size() - 5 ? writes : 1);
        words.stream().skip(2).forEach(name -> calls.merge(name, weight, Integer::sum));
        transactions += weight;
      }
      return new Mix(
          calls.entrySet().stream()
              .map(
                  each ->
                      "EXPECT %s (CALLS %d PER SECOND);\n"
                          .formatted(each.getKey(), each.getValue()))
              .collect(joining()),
          transactions);
    }
  }

  private static Bill billOf(String schema) {
    Review review = Review.of(Model.parse(schema));
    assertThat(review.findings()).noneMatch(Finding::isError);
    return review.analysis().bill();
  }

  /**
   * Returns the model with a family for each entity, some views, and other SELECTs for some
   * queries.
   */
  private static String published(String views, String reads) {
    int queries = MODEL.indexOf("-- Browsing");
    String families =
        Designer.design(
            Model.parse(
                MODEL.substring(0, queries) + "SELECT * FROM region; SELECT * FROM category;"));
    String statements = MODEL.substring(queries);
    for (String read : (ITEMS_BY_INDEX + reads).lines().toList()) {
      List<String> parts = Splitter.on(": ").splitToList(read);
      statements =
          statements.replaceFirst(
              "QUERY " + parts.get(0) + " AS[^;]*",
              "QUERY " + parts.get(0) + " AS " + parts.get(1));
    }
    return families + views + statements;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10, 100})
  void theDesignCostsNoMoreThanEitherPublishedSchema(int writes) {
    String rates = Mix.of(writes).rates();
    double designed = billOf(Designer.design(Model.parse(MODEL + rates))).perSecond().units();
    assertThat(designed)
        .isLessThanOrEqualTo(
            billOf(published(NORMALIZED, NORMALIZED_READS) + rates).perSecond().units())
        .isLessThanOrEqualTo(billOf(published(EXPERT, EXPERT_READS) + rates).perSecond().units());
  }

  /**
   * NoSE knows no internal tables. Each entry that an UPDATE changes is charged a delete as well.
   */
  @ParameterizedTest
  @CsvSource({"0, 14", "1, 29"})
  void byTheConstantsOfNose(int writes, double most) {
    Mix mix = Mix.of(writes);
    double total = 0;
    for (Bill.Line line : billOf(Designer.design(Model.parse(MODEL + mix.rates()))).statements()) {
      Cost cost = line.work().cost();
      double entries = line.work().fanOuts().stream().mapToDouble(FanOut::entries).sum();
      double written =
          line.written() == null
              ? 0
              : 13.3 * (1 + entries) + (line.name().startsWith("new_") ? 0 : 1.33 * entries);
      total +=
          line.callsPerSecond()
              * (7.84 * cost.steps()
                  + 1.37 * cost.partitionsRead()
                  + 0.0117 * cost.recordsRead()
                  + written);
    }
    assertThat(total / mix.transactions()).isLessThanOrEqualTo(most);
  }
}
