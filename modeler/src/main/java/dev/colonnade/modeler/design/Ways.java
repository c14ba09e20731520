package dev.colonnade.modeler.design;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.Precomputation;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Lists the ways to serve each query. Every one gives the query's answer. */
final class Ways {
  /** Of up to so many tables, every choice between copy and lookup is tried. */
  private static final int MOST_FOR_EVERY_CHOICE = 3;

  private final Premises premises;
  private final BoundModel model;

  private final Scope scope;

  private final Map<Object, Object> groups = new HashMap<>();

  Ways(Premises premises) {
    this.premises = premises;
    this.model = premises.model;
    this.scope = new Scope(premises.provisional, null);
  }

  /**
   * Returns them with the plainest first. Some may turn out not to serve it.
   *
   * @throws ScriptException if the query makes no sense
   */
  List<Way> of(Query query) {
    Select select = premises.selectOf(query);
    BoundSelect bound = BoundSelect.of(select, scope);
    if (isLeftAlone(query, bound)) {
      return List.of(
          new Way(
              query, "what the model declares", List.of(), Way.Filtering.ALWAYS, unused -> select));
    }
    List<Way> ways = new ArrayList<>();
    TableAccess access = new TableAccess(query, bound, scope);
    Way.Filtering allowed = select.allowsFiltering() ? Way.Filtering.ALWAYS : Way.Filtering.OF_FEW;
    AccessPattern pattern = AccessPattern.of(query, bound).orElse(null);
    if (pattern != null) {
      ways.add(
          new Way(
              query,
              phraseOf(bound),
              List.of(new Requirement.Order(pattern)),
              Way.Filtering.NEVER,
              all -> all.get(0)));
    } else if (bound.chain().isEmpty()) {
      ways.add(
          new Way(
              query,
              phraseOf(bound),
              needsOf(access.inOrder(item -> true)),
              allowed,
              unused -> select));
    }
    boolean readsOne =
        bound
                .tree()
                .items()
                .findFirst()
                .filter(first -> Where.of(bound.tree(), first).identifiesOne())
                .isPresent()
            && !joinsMany(bound);
    if (pattern == null || !(pattern.ranksOne() || (readsOne && select.readsOneTable()))) {
      // Only a stated rate is reason to store a record twice under the same key.
      if (!readsOne || ways.isEmpty() || model.callsPerSecondOf(query.statement()).isPresent()) {
        addViews(query, bound, pattern != null, ways);
      }
      KeptTotals.of(bound, scope)
          .ifPresent(totals -> addTotals(query, totals, access, allowed, ways));
      boolean isSameSlice = pattern != null && pattern.required() == 0;
      if (!isSameSlice && !ComputedAdvice.dependsOnRows(bound)) {
        List<AccessPattern> slices = access.unsorted();
        ways.add(
            new Way(
                query,
                slices.size() > 1
                    ? "slices that it joins as it reads"
                    : "a slice that it filters and sorts as it reads",
                needsOf(slices),
                allowed,
                unused -> select));
      }
    }
    if (select.allowsFiltering()) {
      ways.add(new Way(query, "a scan", List.of(), allowed, unused -> select));
    }
    return ways;
  }

  /** A SELECT that stands by itself, and allows filtering, is a question that is asked once. */
  private boolean isLeftAlone(Query query, BoundSelect bound) {
    return !query.isOnEntity()
        && bound
            .tree()
            .items()
            .allMatch(item -> model.schema().find(item.named().name()).isPresent())
        && Planner.plan(bound, model.schema(), !query.isNamed() && bound.select().allowsFiltering())
            instanceof Plan.Ready plan
        && !(query.isNamed() && plan.reads().anyMatch(Ways::hasPartOfKey));
  }

  private static boolean hasPartOfKey(ReadNode read) {
    return read.slice().scansRows()
        && read.slice().where().fields().stream().anyMatch(read.slice().where()::lists);
  }

  private static String phraseOf(BoundSelect bound) {
    if (bound.tree().parts().anyMatch(Rel.Group.class::isInstance)) {
      return "totals that it makes as it reads";
    }
    return bound
        .chain()
        .map(chain -> withLookups("one slice", chain.sources().items().stream().skip(1).toList()))
        .orElse("a merge on read");
  }

  private static boolean joinsMany(BoundSelect bound) {
    return bound.chain().isEmpty() && bound.tree().parts().noneMatch(Rel.Group.class::isInstance);
  }

  private static String withLookups(String phrase, Collection<FromItem> items) {
    return items.isEmpty()
        ? phrase
        : phrase + " with lookups of " + Wording.list(items.stream().map(FromItem::name).toList());
  }

  /** Leaves out the orders that the model has already. */
  private List<Requirement> needsOf(List<AccessPattern> patterns) {
    return patterns.stream()
        .filter(pattern -> !isStored(pattern))
        .<Requirement>map(Requirement.Order::new)
        .toList();
  }

  private boolean isStored(AccessPattern pattern) {
    QualifiedName name = pattern.bound().from().family().name();
    return model.schema().find(name).isPresent()
        && model.schema().tablesOf(name).stream().anyMatch(pattern::isSliceOf);
  }

  /**
   * A query whose answer depends on the row key cannot move to a view, unless it is on an entity.
   */
  private void addViews(Query query, BoundSelect bound, boolean canBeSorted, List<Way> ways) {
    if (!query.isOnEntity() && ComputedAdvice.dependsOnRows(bound)) {
      return;
    }
    boolean groups = bound.chain().map(chain -> chain.group() != null).orElse(false);
    String phrase =
        groups
            ? "totals that are kept"
            : joinsMany(bound) ? "a fan-out on write" : "a view with all that it shows";
    // Unlike a sorted copy, such a view is not written when a field changes that it does not have.
    if (groups
        || !canBeSorted
        || !bound.select().readsOneTable()
        || premises.isUpdated(query.from())) {
      addView(query, bound.select(), phrase, UnaryOperator.identity(), ways);
    }
    KeptTotals.withFilters(bound.select())
        .ifPresent(
            shared ->
                addView(
                    query,
                    shared,
                    "totals that are kept with a FILTER",
                    UnaryOperator.identity(),
                    ways));
    Narrowing.of(bound, scope)
        .ifPresent(
            narrowing -> {
              for (Set<FromItem> some : choicesAmong(narrowing.shownTables())) {
                narrowing
                    .lookingUp(some)
                    .filter(
                        narrow ->
                            !narrow.core().readsOneTable() || premises.isUpdated(query.from()))
                    .ifPresent(
                        narrow ->
                            addView(
                                query,
                                narrow.core(),
                                withLookups(
                                    joinsMany(bound) ? "a fan-out on write" : "a narrow view",
                                    some),
                                narrow.widen(),
                                ways));
              }
            });
  }

  private static Collection<Set<FromItem>> choicesAmong(Set<FromItem> tables) {
    if (tables.size() <= MOST_FOR_EVERY_CHOICE) {
      return Sets.filter(ImmutableSet.copyOf(Sets.powerSet(tables)), some -> !some.isEmpty());
    }
    return Stream.concat(
            Stream.of(tables),
            tables.stream()
                .flatMap(one -> Stream.of(Set.of(one), Sets.difference(tables, Set.of(one)))))
        .toList();
  }

  private void addView(
      Query query, Select select, String phrase, UnaryOperator<Select> finish, List<Way> ways) {
    resultsOf(query, select)
        .ifPresent(
            need ->
                ways.add(
                    new Way(
                        query,
                        phrase,
                        List.of(need),
                        Way.Filtering.NEVER,
                        all -> finish.apply(all.get(0)))));
  }

  private Optional<Requirement> resultsOf(Query query, Select select) {
    BoundSelect bound = BoundSelect.of(select, scope);
    return Precomputation.of(bound, scope.schema())
        .map(
            split ->
                new Requirement.Results(
                    query,
                    split,
                    bound.from().named().name(),
                    key -> groups.computeIfAbsent(key, unused -> new Object())));
  }

  private void addTotals(
      Query query, KeptTotals totals, TableAccess access, Way.Filtering allowed, List<Way> ways) {
    List<Requirement> kept =
        totals.selects().stream().flatMap(each -> resultsOf(query, each).stream()).toList();
    if (kept.size() == totals.selects().size()) {
      List<Requirement> needs =
          ImmutableList.copyOf(
              Iterables.concat(kept, needsOf(access.inOrder(item -> !totals.sumsUp(item)))));
      ways.add(
          new Way(
              query,
              "lookups of totals that are kept",
              needs,
              allowed,
              all -> totals.joining(all.subList(0, kept.size()))));
    }
  }

  /** Returns the error for a query that none of its ways serves. */
  ScriptException refusalOf(Query query) {
    BoundSelect bound = BoundSelect.of(premises.selectOf(query), scope);
    boolean groups = bound.tree().parts().anyMatch(Rel.Group.class::isInstance);
    String help =
        "a read is = or IN on some fields, then a range or an order on the next"
            + (groups
                ? "; a view cannot keep a median, and one of groups whose key can be null is yours"
                    + " to declare"
                : "; a field that is sorted needs a type that has an order")
            + ". If it reads few records, say so by EXPECT; or add ALLOW FILTERING";
    return query
        .select()
        .place()
        .error(
            "no order of '" + query.from().name() + "' serves " + query.label() + " with one slice",
            Planner.adviceOnBlindSource(bound).orElse(help));
  }
}
