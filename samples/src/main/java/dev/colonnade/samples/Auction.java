package dev.colonnade.samples;

import dev.colonnade.Store;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An auction site, on the schema that is designed from samples/auction/model.ddl. Each method
 * writes one fact or runs one query: the store keeps every copy, count and maximum. Thread-safe.
 */
public final class Auction {
  /** What the page of an item shows. With no bids there is no highest. */
  public record ItemPage(String title, String nickname, long bids, @Nullable BigDecimal highest) {}

  /** A bid, with its bidder. */
  public record Bid(BigDecimal amount, String nickname) {}

  /** A user, with the number of items that they have listed. */
  public record Seller(String nickname, long items) {}

  /** A comment, with its author. */
  public record Comment(String nickname, String body) {}

  private final Session session;

  /** Keeps its data in a store that has samples/auction/schema.ddl. */
  public Auction(Store store) {
    this.session = Session.on(store);
  }

  /**
   * Adds a user, or gives one another nickname.
   *
   * @throws InvalidInputException if someone else has that nickname, in any case
   */
  public void name(long user, String nickname) {
    session.execute("INSERT INTO user VALUES (?, ?)", user, nickname);
  }

  /** Puts an item up for sale. */
  public void list(long item, long seller, String title) {
    session.execute("INSERT INTO item VALUES (?, ?, ?)", item, seller, title);
  }

  /** Bids for an item. Of two bids of one amount, the first stands. */
  public void bid(long item, long bidder, BigDecimal amount) {
    session.execute("INSERT INTO bid VALUES (?, ?, ?) IF NOT EXISTS", item, amount, bidder);
  }

  /** Takes a bid back. */
  public void retract(long item, BigDecimal amount) {
    session.execute("DELETE FROM bid WHERE item_id = ? AND amount = ?", item, amount);
  }

  /** Leaves a comment on a user. */
  public void comment(long from, long to, String body) {
    session.execute("INSERT INTO comment VALUES (now(), ?, ?, ?)", from, to, body);
  }

  /** Returns the user who has a nickname. */
  public Optional<Long> userNamed(String nickname) {
    return session.query("EXECUTE login (?)", nickname).toList().stream()
        .findFirst()
        .map(user -> user.getLong("user_id"));
  }

  /** Returns the page of an item. */
  public Optional<ItemPage> pageOf(long item) {
    return session.query("EXECUTE item_page (?)", item).as(ItemPage.class).toList().stream()
        .findFirst();
  }

  /** Returns the three highest bids for an item. */
  public List<Bid> bestBids(long item) {
    return session.query("EXECUTE best_bids (?)", item).as(Bid.class).toList();
  }

  /** Returns the ten users who have listed most. */
  public List<Seller> topSellers() {
    return session.query("EXECUTE top_sellers").as(Seller.class).toList();
  }

  /** Returns the latest comments on a user. */
  public List<Comment> feedbackOn(long user) {
    return session.query("EXECUTE feedback (?)", user).as(Comment.class).toList();
  }
}
