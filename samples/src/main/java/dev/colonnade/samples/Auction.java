package dev.colonnade.samples;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.UniqueViolationException;
import dev.colonnade.query.Session;
import dev.colonnade.samples.auction.Queries;
import java.math.BigDecimal;

/**
 * An auction site, on the schema that is designed from samples/auction/model.ddl. The build
 * generates {@link Queries} from that, so there is no statement here; and the store keeps every
 * copy, count and maximum. Thread-safe.
 */
public final class Auction {
  private final Store store;
  private final Queries queries;

  /** Keeps its data in a store that has {@link Queries#schema}. */
  public Auction(Store store) {
    this.store = store;
    this.queries = new Queries(Session.on(store));
  }

  /**
   * Adds a user, or gives one another nickname. Returns false if someone else has that, in any
   * case.
   */
  @CanIgnoreReturnValue
  public boolean name(long user, String nickname) {
    try {
      return queries.nameUser(user, nickname) > 0;
    } catch (InvalidInputException e) {
      if (e.getCause() instanceof UniqueViolationException) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Puts an item up for sale, with a first bid by its seller as the reserve. Both are made, or
   * neither.
   */
  public void list(long item, long seller, String title, BigDecimal reserve) {
    store.transaction(
        transaction -> {
          Queries atOnce = new Queries(Session.on(transaction));
          atOnce.listItem(item, seller, title);
          atOnce.placeBid(item, reserve, seller);
        });
  }

  /** Returns the rest of what the site does, each of which is one statement. */
  public Queries queries() {
    return queries;
  }
}
