package dev.colonnade.query.plan;

import dev.colonnade.internal.operator.SortKey;
import java.util.List;

/**
 * How a slice is read so that its records come in some order.
 *
 * @param order tells any two of the records apart
 * @param grouping how many of those keys the records of one group share
 * @param merges whether each combination of the values that IN lists is read by itself, and merged
 *     with the others
 * @param rowDepth for PER ROW LIMIT, the records of one row of FROM share this many leading fields
 * @param rowHasBucket whether they also share the time bucket
 */
public record Arrangement(
    List<SortKey> order,
    int grouping,
    boolean rowsReversed,
    boolean namesReversed,
    boolean merges,
    int rowDepth,
    boolean rowHasBucket) {}
