package dev.colonnade.cql;

import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A WHERE, sorted by the part of the table that each relation tests. */
final class Restrictions {
  final CqlTable table;
  final List<Restriction> partition;
  final List<Restriction> clustering;

  /** Those on static and regular columns. */
  final List<Restriction> others;

  final @Nullable Restriction token;

  Restrictions(List<Relation> where, TypeChecker typeChecker) {
    this.table = typeChecker.table;
    List<Restriction> all = new ArrayList<>();
    Restriction onToken = null;
    for (Relation relation : where) {
      Restriction next = Restriction.of(relation, typeChecker);
      if (relation.operator() == Operator.IS_NOT_NULL) {
        throw Refusal.invalid(
            relation.place(),
            "IS NOT NULL is only for the WHERE of a materialized view",
            "filter in the client");
      } else if (relation.isOnToken()) {
        onToken = onToken == null ? next : onToken.and(next);
      } else {
        add(next, all);
      }
    }
    List<Column> key = table.primaryKey();
    all.sort(Comparator.comparingInt(each -> key.indexOf(each.columns().get(0))));
    this.token = onToken;
    this.partition = withRole(all, EnumSet.of(CqlTable.Role.PARTITION));
    this.clustering = withRole(all, EnumSet.of(CqlTable.Role.CLUSTERING));
    this.others = withRole(all, EnumSet.of(CqlTable.Role.STATIC, CqlTable.Role.REGULAR));
    if (table.partitionKey().size() == 1) {
      partition.forEach(Restrictions::checkNotEmpty);
    }
  }

  private static void add(Restriction next, List<Restriction> all) {
    for (int i = 0; i < all.size(); i++) {
      if (!Collections.disjoint(all.get(i).columns(), next.columns())) {
        Restriction earlier = all.remove(i);
        add(earlier.and(next), all);
        return;
      }
    }
    all.add(next);
  }

  private static List<Restriction> withRole(List<Restriction> all, Set<CqlTable.Role> roles) {
    return all.stream().filter(each -> roles.contains(each.columns().get(0).role())).toList();
  }

  private static void checkNotEmpty(Restriction key) {
    for (Term value : key.isRange() ? List.<Term>of() : key.first().values()) {
      if (value instanceof Term.Constant constant
          && Set.of("''", "0x").contains(constant.toString())) {
        throw Refusal.invalid(
            value.place(), "a partition key cannot be empty", "give " + key.cited() + " a value");
      }
    }
  }

  Stream<Restriction> all() {
    return Stream.of(partition, clustering, others).flatMap(List::stream);
  }

  /** Returns whether a column is tested with =. */
  boolean fixes(Column column) {
    return all().anyMatch(each -> each.isEquality() && each.columns().contains(column));
  }

  /** Returns the columns, among these, that are tested by neither = nor IN. */
  List<Column> unfixed(List<Column> columns) {
    return columns.stream()
        .filter(
            column ->
                all()
                    .noneMatch(
                        each ->
                            (each.isEquality() || each.isIn()) && each.columns().contains(column)))
        .toList();
  }

  boolean namesPartitions() {
    return unfixed(table.partitionKey()).isEmpty();
  }

  /** Returns the first restriction that does not narrow a slice of the partition. */
  Optional<Restriction> outsideSlice() {
    List<Column> columns = table.clustering();
    int next = 0;
    for (Restriction each : clustering) {
      if (each.isContainment()
          || each.first().operator() == Operator.LIKE
          || columns.indexOf(each.columns().get(0)) != next) {
        return Optional.of(each);
      }
      next += each.isRange() ? 0 : each.columns().size();
    }
    return Optional.empty();
  }

  /** Returns whether a restriction of clustering columns comes before any {@link #outsideSlice}. */
  boolean narrowsSlice(Restriction restriction) {
    return outsideSlice()
        .map(stray -> clustering.indexOf(restriction) < clustering.indexOf(stray))
        .orElse(true);
  }

  /** Says why {@link #outsideSlice} is so. */
  String whyOutsideSlice(Restriction stray) {
    List<Column> before =
        table.clustering().subList(0, table.clustering().indexOf(stray.columns().get(0)));
    return unfixed(before).stream()
        .findFirst()
        .map(
            gap ->
                stray.cited()
                    + " is tested, but "
                    + gap.name().cited()
                    + ", which sorts before it, has no = or IN")
        .orElse(
            stray.first().operator() + " on " + stray.cited() + " does not select a range of rows");
  }

  static String cite(List<Column> columns) {
    return Wording.list(Lists.transform(columns, column -> column.name().cited()));
  }
}
