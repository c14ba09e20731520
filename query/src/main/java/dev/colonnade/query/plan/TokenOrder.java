package dev.colonnade.query.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.Arrangement;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a read of every row for a cluster, which has its rows in token order. There a read in
 * key order must list all the keys first, and then takes a request for each row.
 */
final class TokenOrder {
  private static final FieldType POSITION = FieldType.named("blob");

  private final Request request;
  private final Need need;
  private final Planned planned;
  private final ReadNode read;
  private final Arrangement stored;
  private final Planning planning;

  /** {@code planned} is the read in key order. */
  TokenOrder(Request request, Planned planned, Planning planning) {
    this.request = request;
    this.need = request.need();
    this.planned = planned;
    this.read = (ReadNode) planned.node();
    this.stored = read.arrangement();
    this.planning = planning;
  }

  /**
   * Returns a read from which the same results follow, in the same order as far as one is needed.
   * It is the same read if key order lets that leave much of the table unread.
   */
  Planned rewrite() {
    List<Expr> groups = request.groupKeys();
    if (groups != null && groups.isEmpty()) {
      return unordered();
    } else if (planned.isSorted() && canStream(groups)) {
      Arrangement streaming = streaming();
      return new Planned(
          readAs(streaming),
          SortKey.asStored(streaming.order()),
          true,
          true,
          streaming.grouping(),
          true,
          planned.size(),
          planned.shortfall());
    } else if (planned.isSorted()
        && (need.cuts().contains(Need.Cut.LIMIT) || need.cuts().contains(Need.Cut.PER_ROW))) {
      return planned;
    }
    boolean staysGrouped =
        groups != null && planned.isGrouped() && isForward() && isWithinRow(groups);
    return staysGrouped ? outOfOrder(streaming(), /* isGrouped= */ true) : unordered();
  }

  /** Returns whether all that is needed of the order holds within each row. */
  private boolean canStream(@Nullable List<Expr> groups) {
    SortOrder order = need.order();
    return isForward()
        && !need.cuts().contains(Need.Cut.EACH_SIDE)
        && (order.partition().isEmpty()
            ? order.isNone()
            : order.ofPartitions().isEmpty()
                && isWithinRow(Lists.transform(order.partition(), SortKey::expr)))
        && (groups == null || isWithinRow(groups));
  }

  private boolean isForward() {
    return !stored.rowsReversed() && !stored.namesReversed();
  }

  /** Returns whether records that share these keys are in one row, and in one of its buckets. */
  private boolean isWithinRow(List<Expr> keys) {
    FamilySchema table = read.table();
    FromItem item = read.item();
    Set<Expr> known = Set.copyOf(keys);
    // -0.0 and 0.0 are equal, but may be two rows.
    return table.key().stream()
            .noneMatch(
                field ->
                    field.type().sortsAs(Comparators.DOUBLE)
                        || field.type().sortsAs(Comparators.FLOAT))
        && Stream.concat(
                item.columns(table.keyNames()).stream(),
                Stream.ofNullable(table.bucket()).map(item::periodOf))
            .allMatch(each -> request.sources().determines(known, each));
  }

  /** The order starts with the {@link ScanPosition} of the row, as a value that records have. */
  private Arrangement streaming() {
    SortKey row = new SortKey(new Expr.Column(planning.newPositions(1), POSITION), Direction.ASC);
    return new Arrangement(
        ImmutableList.copyOf(Iterables.concat(List.of(row), stored.order())),
        stored.grouping() + 1,
        Arrangement.Rows.BY_TOKEN,
        /* namesReversed= */ false,
        /* merges= */ false,
        stored.rowDepth(),
        stored.rowHasBucket());
  }

  private Planned unordered() {
    return outOfOrder(
        new Arrangement(
            List.of(),
            0,
            Arrangement.Rows.BY_TOKEN,
            /* namesReversed= */ false,
            /* merges= */ false,
            0,
            /* rowHasBucket= */ false),
        /* isGrouped= */ false);
  }

  /**
   * No two records tie in the stored order, so a sort that ends with it gives what key order gives.
   */
  private Planned outOfOrder(Arrangement arrangement, boolean isGrouped) {
    return new Planned(
        readAs(arrangement),
        planned.order(),
        false,
        false,
        planned.grouping(),
        isGrouped,
        planned.size(),
        planned.shortfall());
  }

  private ReadNode readAs(Arrangement arrangement) {
    return new ReadNode(read.slice(), read.parts(), arrangement, read.isGrouped());
  }
}
