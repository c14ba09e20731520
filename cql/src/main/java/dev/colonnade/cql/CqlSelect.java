package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT, and the table as it was when the statement came.
 *
 * @param selectors none for {@code *}
 */
public record CqlSelect(
    CqlTable table,
    List<Selector> selectors,
    boolean isDistinct,
    List<Relation> where,
    List<Term> groupBy,
    List<Ordering> orderBy,
    @Nullable Term perPartitionLimit,
    @Nullable Term limit,
    boolean allowsFiltering,
    Place place) {

  /** One result. */
  public record Selector(Term value, @Nullable CqlName alias) {}

  /**
   * One column of an ORDER BY.
   *
   * @param annOf the vector of a search for the nearest rows
   */
  public record Ordering(CqlName column, boolean descends, @Nullable Term annOf) {}

  /** Returns whether it asks for the rows that are nearest to a vector. */
  public boolean isAnn() {
    return orderBy.stream().anyMatch(ordering -> ordering.annOf() != null);
  }

  /**
   * Returns whether the server must sort the rows of several partitions, which it does only
   * unpaged.
   */
  public boolean sortsPartitionsTogether() {
    return !orderBy.isEmpty()
        && !isAnn()
        && where.stream()
            .anyMatch(
                each ->
                    each.operator().isIn()
                        && table.column(each.columns().get(0)).role() == CqlTable.Role.PARTITION);
  }
}
