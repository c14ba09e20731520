package dev.colonnade.internal.algebra;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Windowing;
import dev.colonnade.internal.read.Ranking;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT computes, as a tree of operators. It says nothing of how. Immutable.
 *
 * <p>Each column of a statement has a position that no other has, so an expression means the same
 * wherever it is moved. A node passes on the columns of its inputs, and may define more. A column
 * that a subtree reads and does not define is one of a row to its left in a {@link Join} further
 * up: that is how a subquery is correlated.
 */
public sealed interface Rel {
  /** Returns the nodes directly under it. */
  default List<Rel> inputs() {
    return List.of();
  }

  /** Returns what it computes itself. */
  Stream<Expr> expressions();

  /** Returns the positions that it adds to a row. */
  default IntStream defines() {
    return IntStream.empty();
  }

  /** Returns the same tree with each of its expressions changed, at any depth. */
  Rel map(UnaryOperator<Expr> change);

  /** Returns it and all that is under it. */
  default Stream<Rel> parts() {
    return Streams.stream(Traverser.<Rel>forTree(Rel::inputs).depthFirstPreOrder(this));
  }

  /** Returns the positions that it and all under it define. */
  default BitSet defined() {
    BitSet defined = new BitSet();
    parts().flatMapToInt(Rel::defines).forEach(defined::set);
    return defined;
  }

  /** Returns the columns that it reads of other rows than its own. */
  default Set<Expr.Column> free() {
    BitSet defined = defined();
    return Sets.filter(
        Columns.in(parts().flatMap(Rel::expressions)), each -> !defined.get(each.position()));
  }

  /** Returns the tables that it reads. */
  default Stream<FromItem> items() {
    return parts().filter(Scan.class::isInstance).map(each -> ((Scan) each).item());
  }

  /** Returns those of its rows for which all the conditions hold. */
  default Rel where(List<Expr> conditions) {
    return conditions.isEmpty() ? this : new Filter(this, conditions);
  }

  private static List<Expr> all(List<Expr> exprs, UnaryOperator<Expr> change) {
    return exprs.stream().map(change).toList();
  }

  private static List<SortKey> keys(List<SortKey> keys, UnaryOperator<Expr> change) {
    return keys.stream().map(key -> key.of(change.apply(key.expr()))).toList();
  }

  /** A node with one input. */
  sealed interface Unary extends Rel {
    /** Returns that input. */
    Rel input();

    @Override
    default List<Rel> inputs() {
      return List.of(input());
    }
  }

  /** The one row, with no columns, of a SELECT that has no FROM. */
  record One() implements Rel {
    @Override
    public Stream<Expr> expressions() {
      return Stream.of();
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** The records of a family, or the results of a view's SELECT. */
  record Scan(FromItem item) implements Rel {
    @Override
    public Stream<Expr> expressions() {
      return Stream.of();
    }

    @Override
    public IntStream defines() {
      return IntStream.range(item.offset(), item.end());
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** A row for each element of a collection. The two {@code columns} of a map are key and value. */
  record Unnest(Expr collection, List<Expr.Column> columns) implements Rel {
    @Override
    public Stream<Expr> expressions() {
      return Stream.of(collection);
    }

    @Override
    public IntStream defines() {
      return columns.stream().mapToInt(Expr.Column::position);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Unnest(change.apply(collection), columns);
    }
  }

  /** The rows for which all the conditions hold. */
  record Filter(Rel input, List<Expr> conditions) implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return conditions.stream();
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Filter(input.map(change), all(conditions, change));
    }
  }

  /** Adds to each row the {@code values}, at the positions from {@code first} on. */
  record Project(Rel input, int first, List<Expr> values) implements Unary {
    /** Returns where a row has one of the values. */
    public Expr.Column column(int index) {
      return new Expr.Column(first + index, values.get(index).type());
    }

    @Override
    public Stream<Expr> expressions() {
      return values.stream();
    }

    @Override
    public IntStream defines() {
      return IntStream.range(first, first + values.size());
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Project(input.map(change), first, all(values, change));
    }
  }

  /**
   * Each left row with its matches: the right rows for which the conditions hold.
   *
   * @param mark null unless the kind is {@link JoinKind#MARK}
   */
  record Join(
      JoinKind kind, Rel left, Rel right, List<Expr> conditions, Joining.@Nullable Mark mark)
      implements Rel {
    /** A join of any other kind. */
    public Join(JoinKind kind, Rel left, Rel right, List<Expr> conditions) {
      this(kind, left, right, conditions, null);
    }

    @Override
    public List<Rel> inputs() {
      return List.of(left, right);
    }

    @Override
    public Stream<Expr> expressions() {
      return Stream.concat(
          conditions.stream(), Stream.ofNullable(mark == null ? null : mark.test()));
    }

    @Override
    public IntStream defines() {
      return mark == null ? IntStream.empty() : IntStream.of(mark.position());
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Join(
          kind,
          left.map(change),
          right.map(change),
          all(conditions, change),
          mark == null ? null : mark.map(change));
    }
  }

  /**
   * One row for each group, with the aggregates and the columns of its first member. With no {@code
   * keys}, all the rows are one group, even if there are none.
   */
  record Group(Rel input, List<Expr> keys, List<Aggregate> aggregates) implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return Stream.concat(keys.stream(), aggregates.stream().flatMap(Aggregate::expressions));
    }

    @Override
    public IntStream defines() {
      return aggregates.stream().mapToInt(Aggregate::position);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Group(
          input.map(change),
          all(keys, change),
          aggregates.stream().map(each -> each.replacing(change)).toList());
    }
  }

  /** Adds to each row the calls that have one partition and one order after OVER. */
  record Window(Rel input, Windowing windowing) implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return windowing.expressions();
    }

    @Override
    public IntStream defines() {
      return windowing.calls().stream().mapToInt(call -> call.result().position());
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Window(input.map(change), windowing.replacing(change));
    }
  }

  /** The same rows, in order. */
  record Sort(Rel input, SortOrder order) implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return order.keys().stream().map(SortKey::expr);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Sort(
          input.map(change),
          new SortOrder(
              keys(order.ofPartitions(), change),
              keys(order.partition(), change),
              keys(order.within(), change)));
    }
  }

  /**
   * Adds the ranks that have no OVER and name no view. What they mean depends on the table that
   * FROM starts with, and on what WHERE says of that.
   *
   * @param from null if FROM starts with no table, or the rows are groups
   * @param partition what the records of one row share, if there is a PER ROW LIMIT
   * @param order that of ORDER BY, in which the input is
   */
  record Rank(
      Rel input,
      @Nullable FromItem from,
      List<SortKey> partition,
      List<SortKey> order,
      Map<Ranking.Measure, Integer> positions)
      implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return Stream.concat(partition.stream(), order.stream()).map(SortKey::expr);
    }

    @Override
    public IntStream defines() {
      return positions.values().stream().mapToInt(Integer::intValue);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Rank(
          input.map(change), from, keys(partition, change), keys(order, change), positions);
    }
  }

  /**
   * The first rows after some that are skipped.
   *
   * @param partition unless it is null, the rows that share these keys come together, and are
   *     counted apart
   * @param count null if all the rest are taken
   * @param ties unless null, rows that share these keys with the last one are taken too
   */
  record Limit(
      Rel input,
      @Nullable List<SortKey> partition,
      @Nullable Expr offset,
      @Nullable Expr count,
      @Nullable List<SortKey> ties)
      implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return Stream.concat(Stream.ofNullable(partition), Stream.ofNullable(ties))
          .flatMap(List::stream)
          .map(SortKey::expr);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Limit(
          input.map(change),
          partition == null ? null : keys(partition, change),
          offset,
          count,
          ties == null ? null : keys(ties, change));
    }
  }

  /** The first row for which the conditions hold, with up to {@code count} on each side of it. */
  record Around(Rel input, Expr count, List<Expr> conditions) implements Unary {
    @Override
    public Stream<Expr> expressions() {
      return conditions.stream();
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new Around(input.map(change), count, all(conditions, change));
    }
  }

  /** UNION, INTERSECT or EXCEPT. Its rows have only its own columns. INTERSECT has two branches. */
  record SetOperation(
      SetOperator operator, boolean all, List<Branch> branches, List<Expr.Column> columns)
      implements Rel {
    /** One operand, and what it gives for each column. */
    public record Branch(Rel rows, List<Expr> values) {}

    @Override
    public List<Rel> inputs() {
      return Lists.transform(branches, Branch::rows);
    }

    @Override
    public Stream<Expr> expressions() {
      return branches.stream().flatMap(each -> each.values().stream());
    }

    @Override
    public IntStream defines() {
      return columns.stream().mapToInt(Expr.Column::position);
    }

    @Override
    public Rel map(UnaryOperator<Expr> change) {
      return new SetOperation(
          operator,
          all,
          branches.stream()
              .map(each -> new Branch(each.rows().map(change), Rel.all(each.values(), change)))
              .toList(),
          columns);
    }
  }
}
