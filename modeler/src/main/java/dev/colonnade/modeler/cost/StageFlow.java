package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.stage.GroupPlan;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.modeler.bound.RowEstimate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How many rows pass through one {@link Stage} of a view. A condition other than = is taken to keep
 * them all.
 */
final class StageFlow {
  /**
   * How many records one finds on the other side of a join.
   *
   * @param largest in the largest case
   */
  record Matches(double average, double largest) {
    static final Matches ONE = new Matches(1, 1);

    Matches times(Matches other) {
      return new Matches(average * other.average, largest * other.largest);
    }
  }

  final Stage stage;

  /**
   * For each input, its records at its positions, what a row finds of them, and what one of them
   * finds of its child.
   */
  final List<Population> inputs = new ArrayList<>();

  final List<Matches> matches = new ArrayList<>();
  final List<Matches> referrers = new ArrayList<>();

  /** The joined rows. */
  Population rows;

  /** What they give the target. */
  final Population output;

  /**
   * Follows a stage.
   *
   * @param tableOf gives the records of a source or of a table, with the fields that the input has
   * @param identitySize how many of the first fields of the target identify a record
   * @param hints what the EXPECT of the driver says of a field of another table
   */
  StageFlow(
      Stage stage,
      Function<Stage.Feed, Population> tableOf,
      int identitySize,
      Map<Integer, Quantity> hints) {
    this.stage = stage;
    this.rows = tableOf.apply(stage.inputs().get(0).feed()).at(stage.inputs().get(0).offset());
    for (Stage.Input input : stage.inputs()) {
      if (inputs.isEmpty()) {
        add(rows, Matches.ONE, Matches.ONE);
      } else if (input.feed() instanceof Stage.FromElements elements) {
        unnest(input, rows.spreadOf(elements.collection()));
      } else {
        join(input, tableOf.apply(input.feed()).at(input.offset()), hints);
      }
      Population own = Iterables.getLast(inputs);
      rows = rows.beside(Map.of(input.marker(), Spread.even(own.rows(), KeyFunctions.BYTES)));
      input.filters().forEach(this::filter);
    }
    Population values = valuesOf(stage.values(), rows);
    Set<Integer> identity = ContiguousSet.closedOpen(0, identitySize);
    GroupPlan groups = stage.groups();
    Population kept = groups == null ? values : resultsOf(groups, values, identity);
    this.output = new Population(kept.rows(), kept.columns(), List.of(identity), kept.horizon());
  }

  private void add(Population table, Matches found, Matches referring) {
    inputs.add(table);
    matches.add(found);
    referrers.add(referring);
  }

  private void unnest(Stage.Input input, Spread collection) {
    double count = collection.elements();
    Spread element =
        new Spread(
            collection.distinct(),
            collection.skew() / count,
            RowEstimate.usualSizeOf(Types.TEXT),
            Double.NaN,
            Set.of());
    Map<Integer, Spread> columns =
        Maps.toMap(ContiguousSet.closedOpen(input.offset(), input.marker()), unused -> element);
    add(
        new Population(collection.distinct(), columns, List.of(), null),
        new Matches(count, count),
        Matches.ONE);
    rows =
        new Population(
            rows.rows().times(count), rows.beside(columns).columns(), List.of(), rows.horizon());
  }

  private void join(Stage.Input input, Population table, Map<Integer, Quantity> hints) {
    Stage.Link link = requireNonNull(input.link());
    Population child = inputs.get(link.child());
    Set<Integer> sought = Population.positionsOf(link.matches().sought());
    Set<Integer> given = Population.positionsOf(link.referrers().sought());
    Matches found = input.fans() ? matchesIn(table, sought, child, given) : Matches.ONE;
    add(table, found, matchesIn(child, given, table, sought));
    Map<Integer, Spread> columns = new HashMap<>(table.columns());
    columns.replaceAll(
        (position, spread) ->
            spread
                .withDistinct(hints.getOrDefault(position, spread.distinct()))
                .settledBy(input.fans() ? Set.of() : rootsOf(given)));
    if (sought.size() == 1 && given.size() == 1) {
      int own = Iterables.getOnlyElement(sought);
      int other = Iterables.getOnlyElement(given);
      Spread reference = requireNonNull(rows.columns().get(other));
      Spread key = requireNonNull(columns.get(own));
      columns.put(other, reference.withDistinct(reference.distinct().or(key.distinct())));
      columns.put(own, key.withDistinct(key.distinct().or(reference.distinct())).settledBy(given));
    }
    Quantity count = rows.rows().times(found.average());
    boolean setsPace = input.fans() && count.rate() == 0 && table.rows().rate() > 0;
    rows =
        new Population(
            setsPace
                ? new Quantity(
                    count.size(), count.size() * table.rows().rate() / table.rows().size())
                : count,
            rows.beside(columns).columns(),
            input.fans() ? List.of() : rows.keys(),
            setsPace ? table.horizon() : rows.horizon());
  }

  /** Returns the columns by which, in the end, some others were looked up. */
  private Set<Integer> rootsOf(Set<Integer> positions) {
    return positions.stream()
        .flatMap(
            each -> {
              Set<Integer> by = requireNonNull(rows.columns().get(each)).settledBy();
              return by.isEmpty() ? Stream.of(each) : by.stream();
            })
        .collect(toImmutableSet());
  }

  private static Matches matchesIn(
      Population table, Set<Integer> sought, Population other, Set<Integer> given) {
    double average = table.matching(sought, other.distinct(given).size());
    double skewed = table.skewOf(sought) * table.rows().size();
    return new Matches(
        average,
        Double.isNaN(skewed)
            ? average
            : Double.isNaN(average) ? skewed : Math.max(average, skewed));
  }

  private void filter(Expr condition) {
    Equality.of(
            condition, side -> side instanceof Expr.Column, side -> side instanceof Expr.Constant)
        .map(each -> rows.spreadOf(each.own()).distinct())
        .filter(Quantity::isKnown)
        .ifPresent(values -> rows = rows.withRows(rows.rows().times(1 / values.size())));
  }

  /** Returns rows that have some values of others as their columns. */
  private static Population valuesOf(List<Expr> values, Population rows) {
    List<Set<Integer>> read =
        values.stream().map(each -> Population.positionsOf(List.of(each))).toList();
    Map<Integer, Integer> places = new HashMap<>();
    for (int i = values.size() - 1; i >= 0; i--) {
      if (values.get(i) instanceof Expr.Column column) {
        places.put(column.position(), i);
      }
    }
    Function<Set<Integer>, Optional<Set<Integer>>> moved =
        some ->
            Optional.of(some)
                .filter(places.keySet()::containsAll)
                .map(all -> all.stream().map(places::get).collect(toImmutableSet()));
    Map<Integer, Spread> columns = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      Spread spread = rows.spreadOf(values.get(i));
      Set<Integer> by = values.get(i) instanceof Expr.Column ? spread.settledBy() : read.get(i);
      columns.put(i, spread.settledBy(moved.apply(by).orElse(Set.of())));
    }
    return new Population(
        rows.rows(),
        columns,
        rows.keys().stream().flatMap(key -> moved.apply(key).stream()).toList(),
        rows.horizon());
  }

  private static Population resultsOf(GroupPlan groups, Population members, Set<Integer> identity) {
    Quantity count = groups.isTotal() ? Quantity.ONE : members.distinct(identity);
    Map<Integer, Spread> columns = new HashMap<>();
    for (int i = 0; i < groups.shared(); i++) {
      Spread shared = requireNonNull(members.columns().get(i));
      columns.put(
          i,
          new Spread(
              shared.distinct(),
              Double.NaN,
              shared.bytes(),
              shared.elements(),
              shared.settledBy()));
    }
    for (int i = 0; i < groups.aggregates().size(); i++) {
      columns.put(
          groups.shared() + i,
          Spread.even(Quantity.UNKNOWN, groups.aggregates().get(i).result().type()));
    }
    return valuesOf(
        groups.fields(), new Population(count, columns, List.of(identity), members.horizon()));
  }

  /** Returns the bytes of its indexes, or of the state of its groups. */
  double ownBytes() {
    GroupPlan groups = stage.groups();
    if (groups != null) {
      Population members = members();
      long copies = 1 + groups.aggregates().stream().filter(StageFlow::keepsInputs).count();
      return output.bytesOf(output.columns().keySet())
          + copies * (members.bytesOf(members.columns().keySet()) + keyBytesOf(inputs.get(0)));
    }
    double bytes = 0;
    for (int i = 1; i < inputs.size(); i++) {
      Stage.Link link = stage.inputs().get(i).link();
      if (link != null) {
        bytes +=
            indexBytes(inputs.get(i), link.matches())
                + indexBytes(inputs.get(link.child()), link.referrers());
      }
    }
    return bytes;
  }

  /** Returns whether each value of an aggregate is kept in order, beside the total. */
  static boolean keepsInputs(Aggregate aggregate) {
    return aggregate.isExtreme() || aggregate.distinct();
  }

  private static double keyBytesOf(Population table) {
    return table.bytesOf(Iterables.getFirst(table.keys(), Set.of())) - table.bytesOf(Set.of());
  }

  private static double indexBytes(Population table, Stage.Search search) {
    return search.isIndexed()
        ? table.bytesOf(Population.positionsOf(search.sought())) + keyBytesOf(table)
        : 0;
  }

  /** Returns the rows with the values that they bring to their groups. */
  Population members() {
    return valuesOf(stage.values(), rows);
  }
}
