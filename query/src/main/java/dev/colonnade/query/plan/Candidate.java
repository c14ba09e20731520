package dev.colonnade.query.plan;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One family or view, tried against a demand. */
final class Candidate {
  private final Demand demand;
  private final BoundSelect query;
  private final TableSlice slice;
  private final Map<Integer, ViewPart> parts;
  private final Optional<Arrangement> ordered;
  private String obstacle = "";

  private Candidate(Demand demand, FamilySchema table, Map<Integer, ViewPart> parts) {
    this.demand = demand;
    this.query = demand.query();
    this.slice =
        new TableSlice(
            demand.where(),
            table,
            query.select().allowsFiltering()
                || table.identityNames().stream().allMatch(demand.where()::lists));
    this.parts = parts;
    this.ordered =
        arrange(
            matcher ->
                matcher.takeRows(demand.orderOfRows(), query.row())
                    && matcher.takeOrder(demand.order())
                    && takeGroups(matcher));
  }

  /** Returns nothing if the table lacks a field that is read, or a record that could pass. */
  static Optional<Candidate> of(Demand demand, FamilySchema table) {
    Where where = demand.where();
    FromItem from = demand.query().from();
    List<ViewPart> all = ViewPart.of(table, from.family());
    Stream<Name> ranked =
        demand.lookedUp().values().stream()
            .flatMap(Expr::parts)
            .flatMap(each -> from.fieldOf(each).stream());
    if (!Stream.concat(demand.query().fields().stream(), ranked).allMatch(table::has)
        || !(all.size() > 1 ? table.keyNames() : table.identityNames())
            .stream().allMatch(where::excludesNulls)) {
      return Optional.empty();
    }
    Map<Integer, ViewPart> parts = new LinkedHashMap<>();
    for (int i = 0; i < all.size(); i++) {
      List<Name> nulls = all.get(i).nulls();
      if (table.identityNames().stream()
          .noneMatch(
              field ->
                  nulls.contains(field) ? where.excludesNulls(field) : where.demandsNull(field))) {
        parts.put(i, all.get(i));
      }
    }
    return Optional.of(new Candidate(demand, table, parts));
  }

  private boolean takeGroups(OrderMatcher matcher) {
    Grouping groups = query.grouping();
    return groups == null || matcher.takeGroups(groups);
  }

  /** A merge opens all its reads at once, so it comes second. */
  private Optional<Arrangement> arrange(Predicate<OrderMatcher> demands) {
    for (boolean merges : List.of(false, true)) {
      OrderMatcher matcher = new OrderMatcher(query, slice, merges);
      if (demands.test(matcher)) {
        return Optional.of(matcher.finish());
      }
      obstacle = matcher.obstacle();
    }
    return Optional.empty();
  }

  /**
   * Returns why the work would not be bounded by the results, or by the records that the statement
   * lists.
   */
  Optional<String> obstacle() {
    return slice.listsRecords()
        ? Optional.empty()
        : slice.obstacle().or(() -> ordered.isPresent() ? Optional.empty() : Optional.of(obstacle));
  }

  /** Returns a measure of how little work it leaves to filters and sorts. */
  int merit() {
    return 2 * slice.narrowness() + (ordered.isPresent() ? 1 : 0);
  }

  Plan.Read plan() {
    if (ordered.isPresent()) {
      return new Plan.Read(
          demand, slice, parts, ordered.get(), /* gathers= */ false, List.of(), null);
    }
    Optional<Arrangement> grouped = arrange(this::takeGroups);
    return new Plan.Read(
        demand,
        slice,
        parts,
        grouped.orElseGet(() -> new OrderMatcher(query, slice, /* merges= */ false).finish()),
        grouped.isEmpty(),
        demand.sortKeys(),
        null);
  }
}
