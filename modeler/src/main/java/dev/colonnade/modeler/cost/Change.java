package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.colonnade.internal.expression.Expr;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some records of one table that a write adds, removes or updates, as it passes from table to
 * table.
 *
 * @param columns those that an update sets
 * @param factors why they are several
 */
record Change(
    Kind kind, StageFlow.Matches count, Set<Integer> columns, List<FanOut.Factor> factors) {
  enum Kind {
    /** A record with a new key, to which nothing refers yet. */
    INSERT,
    UPDATE,
    DELETE,
    /** Whichever of those changes most. */
    ANY
  }

  static Change of(Kind kind, double count, Set<Integer> columns) {
    return new Change(kind, new StageFlow.Matches(count, count), columns, List.of());
  }

  double size() {
    return count.average();
  }

  boolean touches(Collection<Integer> some) {
    return kind != Kind.UPDATE || !Collections.disjoint(columns, some);
  }

  /**
   * Returns how many entries it writes where records are sorted by some columns. One that moves is
   * two.
   */
  double writesUnder(Collection<Integer> sortedBy) {
    return size() * (kind == Kind.UPDATE && touches(sortedBy) ? 2 : 1);
  }

  Change as(Kind other, Set<Integer> set) {
    return new Change(kind == Kind.ANY ? kind : other, count, set, factors);
  }

  Change times(double share) {
    return new Change(kind, count.times(new StageFlow.Matches(share, share)), columns, factors);
  }

  /** What refers to a record that refers to another is said to refer to that one too. */
  Change times(StageFlow.Matches each, FanOut.Factor why) {
    boolean goesOn = why.isReference() && factors.stream().allMatch(FanOut.Factor::isReference);
    return new Change(
        kind,
        count.times(each),
        columns,
        goesOn
            ? List.of(why)
            : ImmutableList.<FanOut.Factor>builder().addAll(factors).add(why).build());
  }

  /** Returns it for records whose columns are some values of these. */
  Change through(List<Expr> values) {
    return new Change(
        kind,
        count,
        IntStream.range(0, values.size())
            .filter(
                i -> !Collections.disjoint(columns, Population.positionsOf(List.of(values.get(i)))))
            .boxed()
            .collect(toImmutableSet()),
        factors);
  }

  /** Returns one that stands for this and another of its kind. */
  Change plus(Change other) {
    return new Change(
        kind,
        new StageFlow.Matches(size() + other.size(), count.largest() + other.count.largest()),
        Sets.union(columns, other.columns).immutableCopy(),
        Stream.concat(factors.stream(), other.factors.stream()).distinct().toList());
  }
}
