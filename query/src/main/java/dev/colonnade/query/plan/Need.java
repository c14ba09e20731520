package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Sets;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.SortKey;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operators above a node need of its rows. It goes down the tree, so that a table can be
 * read in an order that spares them a sort.
 *
 * @param columns those that are read further up
 * @param group unless null, the rows of each of its groups should come together
 * @param cuts what leaves some of the rows untaken
 * @param varying null if the node is read once. Else the positions of the {@link Expr.Outer}s that
 *     differ from one time to the next.
 */
record Need(
    Set<Expr.Column> columns,
    SortOrder order,
    Rel.@Nullable Group group,
    Set<Cut> cuts,
    @Nullable BitSet varying) {
  enum Cut {
    LIMIT,
    OFFSET,
    EACH_SIDE,
    PER_ROW
  }

  /** Returns that of a node which is read once, in any order. */
  static Need of(Set<Expr.Column> columns) {
    return new Need(columns, SortOrder.NONE, null, Set.of(), null);
  }

  Need reading(Stream<? extends Expr> exprs) {
    return new Need(
        Sets.union(columns, Columns.in(exprs)).immutableCopy(), order, group, cuts, varying);
  }

  Need withColumns(Set<Expr.Column> others) {
    return new Need(others, order, group, cuts, varying);
  }

  /** Returns what an operator needs that takes all its rows, in any order. */
  Need unordered() {
    return new Need(columns, SortOrder.NONE, null, Set.of(), varying);
  }

  Need inOrder(SortOrder other) {
    return new Need(columns, other, null, cuts, varying)
        .reading(other.keys().stream().map(SortKey::expr));
  }

  Need groupedBy(Rel.@Nullable Group other) {
    return new Need(columns, order, other, cuts, varying);
  }

  Need cutBy(Cut cut) {
    return new Need(columns, order, group, Sets.union(cuts, Set.of(cut)).immutableCopy(), varying);
  }

  /**
   * Returns that of the right side of a join, which is read for each row that has these positions.
   */
  Need forEach(BitSet left) {
    return unordered().withVarying(left);
  }

  Need withVarying(BitSet more) {
    BitSet both = (BitSet) more.clone();
    both.or(requireNonNullElseGet(varying, BitSet::new));
    return new Need(columns, order, group, cuts, both);
  }

  /** Returns whether it asks for an order, or for groups that have keys. */
  boolean isArranged() {
    return !order.isNone() || hasGroups();
  }

  boolean hasGroups() {
    return group != null && !group.keys().isEmpty();
  }

  /** Returns whether an expression can have another value the next time that the node is read. */
  boolean varies(Expr expr) {
    return expr.parts()
        .anyMatch(
            part ->
                part instanceof Expr.Outer outer
                    && varying != null
                    && varying.get(outer.column().position()));
  }

  boolean varies(Rel tree) {
    return tree.parts().flatMap(Rel::expressions).anyMatch(this::varies);
  }

  /**
   * Returns what keeps those of the columns, and of what an order reads, that are at some
   * positions.
   */
  RowCodec codec(BitSet positions, @Nullable List<SortKey> keys) {
    return RowCodec.keeping(
        IntStream.concat(
            columns.stream().mapToInt(Expr.Column::position).filter(positions::get),
            Stream.ofNullable(keys)
                .flatMap(List::stream)
                .flatMapToInt(key -> key.expr().positions())));
  }
}
