package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the cheapest design. A decision is the way to serve a query, or the key of the family of an
 * entity. If the designs are few, all are priced. Otherwise it takes turns over the decisions that
 * bear on one family or view, until no turn finds a better design.
 */
final class Search {
  /** Up to so many combinations of some decisions, each is tried. */
  private static final int MOST_COMBINATIONS = 256;

  /** The best other way to serve a query, with the price of the whole design then. */
  record RunnerUp(Way way, Price price) {}

  private final Premises premises;
  private final List<List<Way>> ways;
  private final List<QualifiedName> entities;
  private final List<List<LayoutChooser.KeyChoice>> keys;
  private final Set<QualifiedName> taken = new HashSet<>();
  private final Map<List<Object>, Holding> holdings = new HashMap<>();
  private final Pricing pricing;

  /** For each query, and then for each of {@link #entities}. */
  private List<Integer> best;

  private Price lowest;

  /** {@code ways} has at least one for each query. */
  Search(Premises premises, List<List<Way>> ways) {
    this.premises = premises;
    this.ways = ways;
    this.entities = premises.unstored().stream().map(Entity::name).toList();
    this.keys = premises.unstored().stream().map(this::keysOf).toList();
    this.pricing = new Pricing(premises);
    premises.provisional.definitions().forEach(definition -> taken.add(definition.name()));
    for (Query query : premises.model.queries()) {
      if (query.statement() instanceof SchemaStatement.CreateQuery create) {
        taken.add(new QualifiedName(query.from().keyspace(), create.name().name()));
      }
    }
    premises
        .model
        .writes()
        .forEach(
            write ->
                taken.add(
                    new QualifiedName(write.target().keyspace(), write.statement().name().name())));
    this.best = Collections.nCopies(ways.size() + entities.size(), 0);
    this.lowest = priceOf(best);
    run();
  }

  /**
   * How a key is split matters to a view that joins the family by a part of it, which else needs an
   * index.
   */
  private List<LayoutChooser.KeyChoice> keysOf(Entity entity) {
    List<AccessPattern> writes = premises.soughtBy(entity.name());
    boolean isJoined =
        premises.model.queries().stream()
            .map(premises::selectOf)
            .anyMatch(
                select ->
                    !select.readsOneTable() && Holding.tablesOf(select).contains(entity.name()));
    return Stream.concat(
            IntStream.range(0, isJoined ? entity.shape().key().size() : 1)
                .mapToObj(last -> new LayoutChooser.KeyChoice(writes, /* isFree= */ false, last)),
            premises.mayRekey(entity)
                ? Stream.of(new LayoutChooser.KeyChoice(writes, /* isFree= */ true, 0))
                : Stream.of())
        .toList();
  }

  private void run() {
    List<Integer> all = ContiguousSet.closedOpen(0, best.size()).asList();
    if (areFew(all)) {
      tryAll(all);
      return;
    }
    SetMultimap<Object, Integer> byGroup = LinkedHashMultimap.create();
    for (int i = 0; i < ways.size(); i++) {
      for (Way way : ways.get(i)) {
        for (Requirement need : way.needs) {
          byGroup.put(need.group(), i);
        }
      }
    }
    for (int i = 0; i < entities.size(); i++) {
      byGroup.put(entities.get(i), ways.size() + i);
      // The split of a key also bears on the views that join its family.
      for (int query = 0; query < ways.size() && keys.get(i).size() > 1; query++) {
        if (Holding.tablesOf(premises.selectOf(ways.get(query).get(0).query))
            .contains(entities.get(i))) {
          byGroup.put(entities.get(i), query);
        }
      }
    }
    byGroup.values().removeIf(decision -> alternativesOf(decision).size() == 1);
    Map<Object, Set<Integer>> turns = new LinkedHashMap<>(Multimaps.asMap(byGroup));
    // A turn is needless if a larger one tries all that it would.
    turns
        .values()
        .removeIf(
            own ->
                byGroup.asMap().values().stream()
                    .anyMatch(
                        other ->
                            other.size() > own.size() && other.containsAll(own) && areFew(other)));
    Set<Object> due = new LinkedHashSet<>(turns.keySet());
    while (!due.isEmpty()) {
      Object group = due.iterator().next();
      Set<Integer> decisions = requireNonNull(turns.get(group));
      Price before = lowest;
      improve(group, List.copyOf(decisions));
      due.remove(group);
      if (lowest.beats(before)) {
        due.addAll(
            Maps.filterValues(
                    turns,
                    other ->
                        !Collections.disjoint(other, decisions)
                            && !(decisions.containsAll(other) && areFew(decisions)))
                .keySet());
      }
    }
  }

  /**
   * Of many decisions, it changes one at a time; and all together, as a view pays only if it is
   * shared, or if all leave it.
   */
  private void improve(Object group, List<Integer> decisions) {
    if (areFew(decisions)) {
      tryAll(decisions);
      return;
    }
    for (boolean isUsed : List.of(true, false)) {
      List<Integer> trial = new ArrayList<>(best);
      for (int query : decisions) {
        if (query < ways.size()) {
          IntPredicate fits =
              way ->
                  ways.get(query).get(way).needs.stream()
                          .anyMatch(need -> need.group().equals(group))
                      == isUsed;
          IntStream.concat(
                  IntStream.of(best.get(query)), IntStream.range(0, ways.get(query).size()))
              .filter(fits)
              .filter(way -> priceOf(with(trial, query, way)).unserved() <= lowest.unserved())
              .findFirst()
              .ifPresent(way -> trial.set(query, way));
        }
      }
      consider(trial);
    }
    decisions.forEach(decision -> tryAll(List.of(decision)));
  }

  private List<Integer> alternativesOf(int decision) {
    return ContiguousSet.closedOpen(
            0,
            decision < ways.size()
                ? ways.get(decision).size()
                : keys.get(decision - ways.size()).size())
        .asList();
  }

  private boolean areFew(Collection<Integer> decisions) {
    return decisions.stream()
            .mapToDouble(each -> alternativesOf(each).size())
            .reduce(1, (a, b) -> a * b)
        <= MOST_COMBINATIONS;
  }

  private void tryAll(List<Integer> decisions) {
    for (List<Integer> combination :
        Lists.cartesianProduct(Lists.transform(decisions, this::alternativesOf))) {
      List<Integer> trial = new ArrayList<>(best);
      Streams.forEachPair(decisions.stream(), combination.stream(), trial::set);
      consider(trial);
    }
  }

  private void consider(List<Integer> trial) {
    if (!trial.equals(best)) {
      Price price = priceOf(trial);
      if (price.beats(lowest)) {
        best = trial;
        lowest = price;
      }
    }
  }

  private static List<Integer> with(List<Integer> choices, int decision, int alternative) {
    List<Integer> other = new ArrayList<>(choices);
    other.set(decision, alternative);
    return other;
  }

  private Price priceOf(List<Integer> choices) {
    return pricing.of(trialOf(choices));
  }

  /** Its views have names that are free, but two of different groups may have the same. */
  private Design trialOf(List<Integer> choices) {
    return designOf(
        choices,
        holdings,
        () -> {
          Set<QualifiedName> own = new HashSet<>();
          return name -> !taken.contains(name) && own.add(name);
        });
  }

  /** Returns every combination of the decisions. */
  List<List<Integer>> allChoices() {
    return Lists.cartesianProduct(
        IntStream.range(0, best.size()).mapToObj(this::alternativesOf).toList());
  }

  /** Returns the design that some decisions make. */
  Design designOf(List<Integer> choices) {
    Set<QualifiedName> names = new HashSet<>(taken);
    return designOf(choices, new HashMap<>(), () -> names::add);
  }

  private Design designOf(
      List<Integer> choices,
      Map<List<Object>, Holding> made,
      Supplier<Predicate<QualifiedName>> names) {
    List<Way> chosen =
        IntStream.range(0, ways.size()).mapToObj(i -> ways.get(i).get(choices.get(i))).toList();
    Map<Object, List<Requirement>> needs = new LinkedHashMap<>();
    entities.forEach(entity -> needs.put(entity, new ArrayList<>()));
    chosen.forEach(
        way ->
            way.needs.forEach(
                need ->
                    needs.computeIfAbsent(need.group(), unused -> new ArrayList<>()).add(need)));
    Map<Object, Holding> held = new LinkedHashMap<>();
    needs.forEach(
        (group, some) -> {
          int entity = group instanceof QualifiedName name ? entities.indexOf(name) : -1;
          LayoutChooser.KeyChoice key =
              entity < 0
                  ? LayoutChooser.KeyChoice.NONE
                  : keys.get(entity).get(choices.get(ways.size() + entity));
          held.put(
              group,
              made.computeIfAbsent(
                  List.of(group, some, key),
                  unused ->
                      group instanceof QualifiedName name
                          ? Holding.ofOrders(name, some, key, premises, names.get())
                          : Holding.ofResults(some, premises, names.get())));
        });
    return new Design(premises, chosen, held);
  }

  /** Returns the best design. It may leave a query unserved, if all do. */
  Design best() {
    return designOf(best);
  }

  Price lowest() {
    return lowest;
  }

  /** Returns the runner-up for the query that has this number, if another way serves it. */
  Optional<RunnerUp> runnerUpOf(int query) {
    return alternativesOf(query).stream()
        .filter(way -> !way.equals(best.get(query)) && !ways.get(query).get(way).needs.isEmpty())
        .map(way -> new RunnerUp(ways.get(query).get(way), priceOf(with(best, query, way))))
        .filter(each -> each.price().unserved() == 0 && lowest.beats(each.price()))
        .min(Comparator.comparing(RunnerUp::price));
  }
}
