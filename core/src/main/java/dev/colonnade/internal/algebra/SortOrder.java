package dev.colonnade.internal.algebra;

import dev.colonnade.internal.operator.SortKey;
import java.util.List;
import java.util.stream.Stream;

/**
 * An order of rows, in which those of each partition come together.
 *
 * @param ofPartitions keys that are the same throughout a partition, and put the partitions in
 *     order
 * @param partition what the rows of one share. Any order of these keys will do, and their own is
 *     used if it takes a sort.
 * @param within the order of each partition; with no partitions, that of all the rows
 */
public record SortOrder(List<SortKey> ofPartitions, List<SortKey> partition, List<SortKey> within) {
  /** Any order. */
  public static final SortOrder NONE = of(List.of());

  /** Returns an order that has no partitions. */
  public static SortOrder of(List<SortKey> keys) {
    return new SortOrder(List.of(), List.of(), keys);
  }

  /** Returns the keys whose directions are asked for. */
  public List<SortKey> directed() {
    return Stream.concat(ofPartitions.stream(), within.stream()).toList();
  }

  /** Returns keys that put rows in this order, whatever order they came in. */
  public List<SortKey> keys() {
    return Stream.of(ofPartitions, partition, within).flatMap(List::stream).toList();
  }

  /** Returns whether any order will do. */
  public boolean isNone() {
    return keys().isEmpty();
  }
}
