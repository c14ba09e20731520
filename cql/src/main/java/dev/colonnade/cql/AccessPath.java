package dev.colonnade.cql;

import com.google.common.collect.Iterables;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How Cassandra would find the rows of a SELECT: by key, by index, or by filtering. */
final class AccessPath {
  private final CqlSelect select;
  private final CqlTable table;
  private final Restrictions where;

  /** What the keys do not answer, and so is left to indexes or to filtering. */
  private final List<Restriction> filters = new ArrayList<>();

  /** Whether it reads a range of partitions, and not those that it names. */
  final boolean scans;

  final boolean usesIndex;

  AccessPath(CqlSelect select, Restrictions where) {
    this.select = select;
    this.table = select.table();
    this.where = where;
    boolean hasIndex = select.isAnn() || where.all().anyMatch(this::isIndexed);
    this.scans = !where.namesPartitions();
    boolean filtersKeys = scans && !where.partition.isEmpty();
    boolean filtersSlice = where.outsideSlice().isPresent();
    boolean indexFindsKeys =
        hasIndex
            && (filtersKeys
                || (scans && where.token == null)
                || filtersSlice
                || (scans && where.clustering.stream().anyMatch(this::isIndexed)));
    this.usesIndex = indexFindsKeys || (hasIndex && (select.isAnn() || !where.others.isEmpty()));
    if (filtersKeys) {
      filters.addAll(where.partition);
    }
    if (indexFindsKeys || filtersSlice) {
      filters.addAll(where.clustering);
    }
    filters.addAll(where.others);
  }

  private boolean isIndexed(Restriction restriction) {
    return table.indexes().stream().anyMatch(restriction::canUse);
  }

  /** Refuses what not even ALLOW FILTERING permits. */
  void checkPossible() {
    checkLikeHasIndex();
    checkInWithIndex();
    filters.forEach(this::checkFilter);
    if (select.isAnn()) {
      checkAnnFilters();
    }
  }

  private void checkLikeHasIndex() {
    for (Restriction each : where.all().toList()) {
      if (each.first().operator() == Operator.LIKE && !isIndexed(each)) {
        throw Refusal.invalid(
            each.place(),
            "LIKE needs a SASI index, and " + each.cited() + " has none",
            "for a prefix of a clustering column, test a range: >= 'ab' AND < 'ac'");
      }
    }
  }

  private void checkInWithIndex() {
    Optional<Restriction> in = where.partition.stream().filter(Restriction::isIn).findFirst();
    if (in.isPresent() && usesIndex && (!scans || where.token == null)) {
      throw Refusal.invalid(
          in.get().place(),
          "a query that uses an index cannot have IN on its partition key",
          "send one SELECT for each partition");
    }
  }

  private void checkFilter(Restriction each) {
    boolean isLeftToSlice = where.narrowsSlice(each) && !isIndexed(each);
    boolean isRangeOrList = each.isRange() || (each.isIn() && each.columns().size() > 1);
    if (each.isOnTuple() && isRangeOrList && !isLeftToSlice) {
      throw Refusal.invalid(
          each.place(),
          "a tuple of columns can only be tested as a slice of a partition",
          "give = on the clustering columns before it, and use no index; or test each column by"
              + " itself");
    } else if (where.others.contains(each)
        && each.columns().get(0).type().kind() == CqlType.Kind.VECTOR
        && isCovered(each)) {
      throw Refusal.invalid(
          each.place(),
          "the index of a vector serves only a search for the nearest",
          "write ORDER BY "
              + Wording.excerpt(each.columns().get(0).toString())
              + " ANN OF ? LIMIT 10");
    }
  }

  private void checkAnnFilters() {
    Optional<Restriction> unindexed =
        filters.stream()
            .filter(each -> where.partition.contains(each) || !isCovered(each))
            .findFirst();
    if (unindexed.isPresent()) {
      throw Refusal.invalid(
          unindexed.get().place(),
          "a search by ANN can test only what is indexed, and "
              + unindexed.get().cited()
              + " is not",
          "give it an index USING 'sai', or give the whole partition key");
    }
  }

  private boolean isCovered(Restriction restriction) {
    return table.indexes().stream()
        .anyMatch(index -> index.covers(restriction.columns().get(0).name()));
  }

  /** Returns why it needs ALLOW FILTERING, if it does. */
  Optional<Refusal> filtering() {
    if (filters.isEmpty()) {
      return scans && !where.clustering.isEmpty() && !select.isAnn()
          ? withoutPartitionKey(where.clustering.get(0))
          : Optional.empty();
    }
    Optional<Restriction> afterRange = afterRange();
    if (afterRange.isEmpty()
        && groups()
            .anyMatch(group -> filters.stream().allMatch(each -> each.isAnsweredBy(group)))) {
      return Optional.empty();
    }
    Restriction culprit =
        afterRange
            .or(() -> filters.stream().filter(each -> !isIndexed(each)).findFirst())
            .orElse(null);
    if (culprit == null) {
      return because(
          Iterables.getLast(filters), "only indexes USING 'sai' can answer several tests together");
    } else if (where.partition.contains(culprit)) {
      return because(
          culprit,
          "the partition key needs = or IN on "
              + Restrictions.cite(where.unfixed(table.partitionKey())));
    } else if (where.clustering.contains(culprit)) {
      return where
          .outsideSlice()
          .flatMap(stray -> because(stray, where.whyOutsideSlice(stray)))
          .or(() -> withoutPartitionKey(culprit));
    }
    return because(
        culprit,
        culprit.cited()
            + (isCovered(culprit)
                ? " has an index, but not one that serves " + culprit.first().operator()
                : " is not in the primary key, and has no index"));
  }

  /**
   * Returns a test of a clustering column that sorts after one with a range. The server checks them
   * in the order of the WHERE, and allows such a pair only if the one that is written second has an
   * index.
   */
  private Optional<Restriction> afterRange() {
    List<Restriction> written =
        where.clustering.stream()
            .sorted(Comparator.comparingInt(each -> each.place().start()))
            .toList();
    int furthest = -1;
    for (Restriction each : written) {
      int position = where.clustering.indexOf(each);
      if (furthest >= 0
          && !isIndexed(each)
          && where.clustering.get(Math.min(position, furthest)).isRange()) {
        return Optional.of(where.clustering.get(Math.max(position, furthest)));
      }
      furthest = Math.max(furthest, position);
    }
    return Optional.empty();
  }

  /**
   * Returns the sets of indexes that one query can use: all those of SAI, or any other by itself.
   */
  private Stream<List<Index>> groups() {
    return Stream.concat(
        Stream.of(table.indexes().stream().filter(Index::isSai).toList()),
        table.indexes().stream().filter(index -> !index.isSai() && !select.isAnn()).map(List::of));
  }

  private Optional<Refusal> withoutPartitionKey(Restriction culprit) {
    return because(
        culprit,
        "it tests "
            + culprit.cited()
            + " without the partition key ("
            + Restrictions.cite(table.partitionKey())
            + ")");
  }

  private static Optional<Refusal> because(Restriction culprit, String reason) {
    return Optional.of(Refusal.needsFiltering(culprit.place(), reason));
  }

  Effect.Access access() {
    if (!scans) {
      return Effect.Access.PARTITIONS;
    }
    return usesIndex
        ? Effect.Access.INDEX
        : filtering().isPresent() ? Effect.Access.FILTERED_SCAN : Effect.Access.SCAN;
  }
}
