package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.physical.Arrangement;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.Site;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.physical.TallyNode;
import dev.colonnade.query.physical.UnnestNode;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One family or view, tried against a request. */
final class Candidate {
  private final Request request;
  private final Planning planning;
  private final TableSlice slice;
  private final Map<Integer, ViewPart> parts;

  /** How it is read to meet all of the need, if it can be. */
  private final @Nullable Arrangement ordered;

  private String disorder = "";

  private Candidate(
      Request request, Planning planning, FamilySchema table, Map<Integer, ViewPart> parts) {
    this.request = request;
    this.planning = planning;
    this.slice =
        new TableSlice(
            request.where(),
            table,
            planning.query.select().allowsFiltering()
                || table.identityNames().stream().allMatch(request.where()::lists));
    this.parts = parts;
    SortOrder order = request.need().order();
    this.ordered =
        arrange(
            matcher ->
                matcher.takePartitions(order)
                    && matcher.takeOrder(order.within())
                    && matcher.takeGroups());
  }

  /**
   * Plans a read of the table that serves a request: what FROM names if it can, or else the family,
   * or else the oldest view. If none does, it reads the one that leaves least to filters and sorts.
   */
  static Planned choose(Request request, Planning planning) {
    planning.count(request);
    List<Candidate> all =
        planning.options.tables().apply(request.item()).stream()
            .flatMap(table -> of(request, planning, table).stream())
            .toList();
    if (all.isEmpty()) {
      planning.refuse(new Obstacle("it lacks a field or a record", request, /* isFinal= */ true));
      return Planned.of(UnnestNode.ONE, null, Planned.Size.ANY);
    }
    List<Candidate> serving = all.stream().filter(each -> each.obstacle() == null).toList();
    if (!serving.isEmpty()) {
      return serving.stream()
          .filter(Candidate::countsInView)
          .findFirst()
          .orElse(serving.get(0))
          .plan(null);
    }
    Obstacle why = new Obstacle(requireNonNull(all.get(0).obstacle()), request);
    return Collections.max(
            all,
            Comparator.comparing(Candidate::isExact)
                .thenComparing(each -> !each.scansEachTime())
                .thenComparingInt(Candidate::merit))
        .plan(why);
  }

  /** Returns nothing if the table lacks a field that is read, or a record that could pass. */
  private static Optional<Candidate> of(Request request, Planning planning, FamilySchema table) {
    Where where = request.where();
    List<ViewPart> all = ViewPart.of(table, request.item().family());
    if (!request.fields().allMatch(table::has)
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
    return Optional.of(new Candidate(request, planning, table, parts));
  }

  /** A merge opens all its reads at once, so it comes second. */
  private @Nullable Arrangement arrange(Predicate<OrderMatcher> demands) {
    for (boolean merges : List.of(false, true)) {
      OrderMatcher matcher = matcher(merges);
      if (demands.test(matcher)) {
        return matcher.finish();
      }
      disorder = matcher.obstacle();
    }
    return null;
  }

  private OrderMatcher matcher(boolean merges) {
    return new OrderMatcher(request, planning.query.spelling(), slice, merges);
  }

  /** Returns whether the records are few, or the slice has just those that are asked for. */
  private boolean isExact() {
    return slice.listsRecords() || (planning.excused.containsAll(slice.rest()) && !scansEachTime());
  }

  /** Returns whether it would look for rows anew for each left row of a join. */
  private boolean scansEachTime() {
    return slice.scansRows()
        && request.where().conditions().stream().anyMatch(request.need()::varies);
  }

  /**
   * Returns why the work would not be bounded by the results, or by the records that the statement
   * lists.
   */
  private @Nullable String obstacle() {
    if (!isExact()) {
      return slice.rest().stream()
          .filter(each -> !planning.excused.contains(each))
          .findFirst()
          .map(slice::obstacleTo)
          .orElse("a JOIN or a subquery must give = or IN for its whole row key");
    }
    return ordered != null || slice.listsRecords() ? null : disorder;
  }

  /** Returns a measure of how little work it leaves to filters and sorts. */
  private int merit() {
    return 2 * slice.narrowness() + (ordered != null ? 1 : 0);
  }

  /** One group shows no order, so a view that has counts may answer in the family's place. */
  private boolean countsInView() {
    Rel.Group group = request.need().group();
    return group != null
        && group.keys().isEmpty()
        && ordered != null
        && request.sources().items().size() == 1
        && !slice.table().equals(request.item().family())
        && TallyNode.suits(
            new ReadNode(slice, parts, ordered, /* isGrouped= */ false), group.aggregates());
  }

  private Planned plan(@Nullable Obstacle why) {
    if (!isExact()) {
      planning.refuse(requireNonNull(why));
    }
    Arrangement grouped = ordered != null ? ordered : arrange(OrderMatcher::takeGroups);
    Arrangement stored = grouped != null ? grouped : matcher(/* merges= */ false).finish();
    List<Expr> groups = request.groupKeys();
    Planned planned =
        new Planned(
            new ReadNode(slice, parts, stored, groups != null && !groups.isEmpty()),
            SortKey.asStored(stored.order()),
            /* comesInOrder= */ true,
            ordered != null,
            grouped == null ? -1 : stored.grouping(),
            grouped != null,
            slice.listsRecords() ? Planned.Size.FEW : Planned.Size.ANY,
            why);
    Planned read =
        planning.options.site() != Site.EMBEDDED && slice.scansAllRows()
            ? new TokenOrder(request, planned, planning).rewrite()
            : planned;
    return read.under(FilterNode.of(read.node(), slice.rest()));
  }
}
