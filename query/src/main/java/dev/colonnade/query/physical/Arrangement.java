package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a slice is read so that its records come in some order.
 *
 * @param order tells any two of the records apart; or is empty, if they are gathered or sorted
 *     afterwards
 * @param grouping how many of those keys the records of one group share
 * @param merges whether each combination of the values that IN lists is read by itself, and merged
 *     with the others
 * @param rowDepth for PER ROW LIMIT, the records of one row of FROM share this many leading fields
 * @param rowHasBucket whether they also share the time bucket
 */
public record Arrangement(
    List<SortKey> order,
    int grouping,
    Rows rows,
    boolean namesReversed,
    boolean merges,
    int rowDepth,
    boolean rowHasBucket) {
  /** The order in which rows are read. */
  public enum Rows {
    STORED,
    REVERSED,
    /** As a cluster scans them. */
    BY_TOKEN
  }

  /** Returns whether rows come in the mirror of their stored order. */
  public boolean rowsReversed() {
    return rows == Rows.REVERSED;
  }

  /** Returns whether the whole table is read as the engine scans it. */
  public boolean goesByToken() {
    return rows == Rows.BY_TOKEN;
  }

  /**
   * Returns the value that has the place of a record's row in such a scan, if the order needs it.
   */
  public Expr.@Nullable Column rowPosition() {
    return goesByToken() && !order.isEmpty() ? (Expr.Column) order.get(0).expr() : null;
  }
}
