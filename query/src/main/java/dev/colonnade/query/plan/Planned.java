package dev.colonnade.query.plan;

import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan of a subtree, and what is known of its rows.
 *
 * @param order keys on which no two rows tie, or null if none are known
 * @param comesInOrder whether the rows come in that order, and do not merely have it
 * @param isSorted whether they come in the order that was needed
 * @param grouping how many of those keys the rows of a group share, if that is known
 * @param isGrouped whether the rows of each group that was needed come together
 * @param shortfall why it is not served if the rows must be sorted or gathered; null if the reason
 *     is just that
 */
record Planned(
    PlanNode node,
    @Nullable List<SortKey> order,
    boolean comesInOrder,
    boolean isSorted,
    int grouping,
    boolean isGrouped,
    Size size,
    @Nullable Obstacle shortfall) {
  /** What can be done to the rows without ALLOW FILTERING. */
  enum Size {
    /** The statement itself says how many there are at most, so anything can. */
    FEW,
    /** They have been aggregated or ranked, which bounds the work of a filter too. */
    SUMMED_UP,
    ANY
  }

  /** Returns that of rows which meet no need. */
  static Planned of(PlanNode node, @Nullable List<SortKey> order, Size size) {
    return new Planned(node, order, true, false, -1, false, size, null);
  }

  /** Returns that of a node which passes on these rows, or some of them. */
  Planned under(PlanNode parent) {
    return under(parent, order, size);
  }

  Planned under(PlanNode parent, @Nullable List<SortKey> otherOrder, Size otherSize) {
    return new Planned(
        parent,
        otherOrder,
        comesInOrder,
        isSorted,
        otherOrder == null ? -1 : grouping,
        isGrouped,
        otherSize,
        shortfall);
  }

  /** Returns the same rows, as they meet another need. */
  Planned meeting(boolean sorted, boolean grouped) {
    return new Planned(node, order, comesInOrder, sorted, -1, grouped, size, shortfall);
  }

  Planned summedUp() {
    return under(node, order, isFew() ? size : Size.SUMMED_UP);
  }

  boolean startsWithScan() {
    return node.readUnder(each -> true).filter(read -> read.slice().scansRows()).isPresent();
  }

  boolean isFew() {
    return size == Size.FEW;
  }
}
