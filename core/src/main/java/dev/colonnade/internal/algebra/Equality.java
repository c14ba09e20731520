package dev.colonnade.internal.algebra;

import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.HashKey;
import dev.colonnade.internal.operator.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A condition that equates a value of one side of a join with one that this side does not affect.
 *
 * @param own of that side
 */
public record Equality(Expr own, Expr other, ValueOrder order, Expr condition) {
  /** Returns a condition as such, if its operands are one of each. */
  public static Optional<Equality> of(
      Expr condition, Predicate<Expr> isOwn, Predicate<Expr> isOther) {
    if (!(condition instanceof Expr.Comparison comparison)
        || comparison.relation() != ComparisonOperator.EQUAL
        || comparison.left().size() != 1
        || Columns.isFresh(condition)) {
      return Optional.empty();
    }
    Expr left = comparison.left().get(0);
    Expr right = comparison.right().get(0);
    ValueOrder order = comparison.orders().get(0);
    if (isOwn.test(left) && isOther.test(right)) {
      return Optional.of(new Equality(left, right, order, condition));
    }
    return isOwn.test(right) && isOther.test(left)
        ? Optional.of(new Equality(right, left, order, condition))
        : Optional.empty();
  }

  /** Returns an equality of tuples as one for each pair, and any other condition as it is. */
  public static Stream<Expr> split(Expr condition) {
    return condition instanceof Expr.Comparison tuples
            && tuples.relation() == ComparisonOperator.EQUAL
            && tuples.left().size() > 1
        ? IntStream.range(0, tuples.left().size())
            .mapToObj(
                i ->
                    new Expr.Comparison(
                        ComparisonOperator.EQUAL,
                        List.of(tuples.left().get(i)),
                        List.of(tuples.right().get(i)),
                        List.of(tuples.orders().get(i))))
        : Stream.of(condition);
  }

  /** Returns what hashes one side of each of some equalities. */
  public static HashKey keyOf(List<Equality> equalities, Function<Equality, Expr> side) {
    return new HashKey(
        equalities.stream()
            .map(each -> new SortKey(side.apply(each), Direction.ASC, false, each.order()))
            .toList());
  }
}
