package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.modeler.bound.Buckets;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is expected of the records of a table, or of the rows of a join. Columns go by their
 * positions, and are taken to be independent unless a key or a lookup ties them. Immutable.
 *
 * @param keys each is a set of columns that identifies a row
 * @param horizon for how long rows pile up; null if that is for ever, or not said
 */
record Population(
    Quantity rows,
    Map<Integer, Spread> columns,
    List<Set<Integer>> keys,
    @Nullable Duration horizon) {
  /** What a record takes beside its fields, as a cell does in {@link RowEstimate}. */
  private static final int RECORD_OVERHEAD = 8;

  /** Returns that of a family, or of the results of a view, from what is said of it. */
  static Population of(FamilySchema family, Facts facts) {
    double seconds = RowEstimate.lifetimeOf(family, facts);
    Quantity stated = Quantity.of(facts.records(), seconds);
    Map<Integer, Spread> columns = new HashMap<>();
    for (Field field : family.fields()) {
      Facts.OfField said = facts.of(field.name());
      Quantity distinct =
          Quantity.of(said.distinct(), seconds)
              .or(field.type().kind() == Kind.BOOLEAN ? Quantity.of(2) : Quantity.UNKNOWN);
      columns.put(
          family.indexOf(field.name()),
          new Spread(
              distinct,
              Double.NaN,
              requireNonNullElse(said.bytes(), RowEstimate.usualSizeOf(field.type())),
              requireNonNullElse(said.elements(), Double.NaN),
              Set.of()));
    }
    List<Set<Integer>> keys =
        Stream.concat(Stream.of(family.identityNames()), facts.unique().stream())
            .filter(family.fieldNames()::containsAll)
            .<Set<Integer>>map(key -> key.stream().map(family::indexOf).collect(toImmutableSet()))
            .toList();
    Quantity rows =
        stated.or(
            keys.get(0).stream()
                .map(each -> requireNonNull(columns.get(each)).distinct())
                .reduce(Quantity.ONE, Quantity::times));
    columns.replaceAll(
        (position, spread) ->
            new Spread(
                keys.contains(Set.of(position)) ? rows : spread.distinct(),
                Math.min(
                    1,
                    Quantity.of(facts.of(family.fieldNames().get(position)).largest(), seconds)
                            .size()
                        / rows.size()),
                spread.bytes(),
                spread.elements(),
                Set.of()));
    return new Population(
        rows,
        columns,
        keys,
        facts.horizon() == null && family.ttl() == 0 ? null : Duration.ofSeconds((long) seconds));
  }

  Population withRows(Quantity other) {
    return new Population(other, columns, keys, horizon);
  }

  /**
   * Returns the same rows with only some of the columns, which move to the positions from {@code
   * first} on.
   */
  Population select(List<Integer> positions, int first) {
    Function<Set<Integer>, Optional<Set<Integer>>> moved =
        some ->
            Optional.of(some)
                .filter(positions::containsAll)
                .map(
                    all ->
                        all.stream()
                            .map(each -> first + positions.indexOf(each))
                            .collect(toImmutableSet()));
    Map<Integer, Spread> kept = new HashMap<>();
    for (int i = 0; i < positions.size(); i++) {
      Spread spread = requireNonNull(columns.get(positions.get(i)));
      kept.put(first + i, spread.settledBy(moved.apply(spread.settledBy()).orElse(Set.of())));
    }
    return new Population(
        rows, kept, keys.stream().flatMap(key -> moved.apply(key).stream()).toList(), horizon);
  }

  /** Returns it with all its columns moved to the positions from {@code first} on. */
  Population at(int first) {
    return select(IntStream.range(0, columns.size()).boxed().toList(), first);
  }

  /** Returns the same rows with the columns of others beside their own. */
  Population beside(Map<Integer, Spread> more) {
    return new Population(
        rows,
        ImmutableMap.<Integer, Spread>builder().putAll(columns).putAll(more).buildKeepingLast(),
        keys,
        horizon);
  }

  /** Returns the positions that a value reads, also where it is that of an outer SELECT. */
  static Set<Integer> positionsOf(Collection<? extends Expr> values) {
    return values.stream()
        .flatMap(Expr::parts)
        .map(part -> part instanceof Expr.Outer outer ? outer.column() : part)
        .filter(Expr.Column.class::isInstance)
        .map(each -> ((Expr.Column) each).position())
        .collect(toImmutableSet());
  }

  /** Returns how a value is spread. */
  Spread spreadOf(Expr value) {
    Set<Integer> read = positionsOf(List.of(value));
    if (!columns.keySet().containsAll(read) || value instanceof Expr.Slot) {
      return Spread.even(Quantity.UNKNOWN, value.type());
    } else if (value instanceof Expr.Column || value instanceof Expr.Outer) {
      return requireNonNull(columns.get(Iterables.getOnlyElement(read)));
    }
    Spread computed =
        Spread.even(periodsOf(value).atMost(distinct(read)).or(distinct(read)), value.type());
    return read.size() == 1 && !periodsOf(value).isKnown()
        ? new Spread(
            computed.distinct(),
            requireNonNull(columns.get(Iterables.getOnlyElement(read))).skew(),
            computed.bytes(),
            Double.NaN,
            Set.of())
        : computed;
  }

  /** Times are taken to be those at which the rows come. */
  private Quantity periodsOf(Expr value) {
    double seconds =
        rows.rate() > 0
            ? rows.size() / rows.rate()
            : horizon == null ? Double.NaN : (double) horizon.toSeconds();
    return value
        .parts()
        .flatMap(
            part ->
                Stream.of(Bucket.Unit.values())
                    .filter(
                        unit ->
                            part instanceof Expr.Call call
                                && call.operator().equals(Operator.startOf(unit))))
        .findFirst()
        .map(
            unit ->
                new Quantity(
                    Math.max(1, seconds / Buckets.secondsIn(unit)),
                    rows.rate() > 0 ? 1.0 / Buckets.secondsIn(unit) : 0))
        .orElse(Quantity.UNKNOWN);
  }

  /** Returns how many combinations some columns have. */
  Quantity distinct(Set<Integer> some) {
    if (keys.stream().anyMatch(some::containsAll)) {
      return some.isEmpty() ? Quantity.ONE : rows;
    }
    Quantity product = Quantity.ONE;
    for (int position : some) {
      Spread spread = requireNonNull(columns.get(position));
      boolean isSettled = !spread.settledBy().isEmpty() && some.containsAll(spread.settledBy());
      product = isSettled ? product : product.times(spread.distinct());
    }
    return product.atMost(rows);
  }

  /**
   * Returns how many rows share the values of some columns, on average.
   *
   * @param sought how many combinations are asked for, which stands in if theirs are not known
   */
  double matching(Set<Integer> some, double sought) {
    if (keys.stream().anyMatch(some::containsAll)) {
      return 1;
    }
    double average = rows.size() / distinct(some).or(Quantity.of(sought)).size();
    if (Double.isNaN(average) && !keys.isEmpty() && keys.get(0).containsAll(some)) {
      // However many values these have, each has every combination of the rest of the key.
      return distinct(Sets.difference(keys.get(0), some)).size();
    }
    return Math.max(1, average);
  }

  /**
   * Returns the greatest share of the rows that LARGEST lets agree on some columns, or NaN if it is
   * not said of any.
   */
  double skewOf(Set<Integer> some) {
    return keys.stream().anyMatch(some::containsAll)
        ? Double.NaN
        : some.stream()
            .mapToDouble(each -> requireNonNull(columns.get(each)).skew())
            .filter(each -> !Double.isNaN(each))
            .min()
            .orElse(Double.NaN);
  }

  /**
   * Returns the share of the writes that go to the commonest values in some columns. One that gains
   * at most a value an hour is a period, and all go to its latest.
   */
  double greatestShare(Set<Integer> some) {
    Set<Integer> lasting =
        Sets.filter(
            some,
            each ->
                !Range.openClosed(0.0, 1.0 / Duration.ofHours(1).toSeconds())
                    .contains(requireNonNull(columns.get(each)).distinct().rate()));
    double even = 1 / Math.max(1, distinct(lasting).size());
    double skew = skewOf(some);
    return Double.isNaN(skew) ? even : Double.isNaN(even) ? skew : Math.max(skew, even);
  }

  /** Returns the bytes of a table that has some of the columns. */
  double bytesOf(Collection<Integer> some) {
    return rows.size()
        * (RECORD_OVERHEAD
            + some.stream().mapToDouble(each -> requireNonNull(columns.get(each)).bytes()).sum());
  }

  /** Returns the same as facts of a table that has the columns as its fields. */
  Facts toFacts(List<Name> names) {
    Map<Name, Facts.OfField> fields = new LinkedHashMap<>();
    List<Facts.Dependency> dependencies = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Spread spread = requireNonNull(columns.get(i));
      fields.put(
          names.get(i),
          new Facts.OfField(
              spread.distinct().toAmount(),
              rows.times(spread.skew()).toAmount(),
              spread.bytes(),
              Double.isNaN(spread.elements()) ? null : spread.elements()));
      if (!spread.settledBy().isEmpty()) {
        dependencies.add(
            new Facts.Dependency(
                names.get(i), spread.settledBy().stream().map(names::get).toList()));
      }
    }
    return new Facts(rows.toAmount(), fields, List.of(), horizon, dependencies);
  }
}
