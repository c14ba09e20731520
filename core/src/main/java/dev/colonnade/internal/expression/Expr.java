package dev.colonnade.internal.expression;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose names have been resolved and whose types agree. Nulls behave as in SQL: an
 * unknown operand gives an unknown result. Immutable, and equal to another that computes the same
 * way.
 */
public sealed interface Expr {
  /** Returns the type of its values. */
  FieldType type();

  /**
   * Computes it.
   *
   * @throws InvalidInputException if these values have no result, as in a division by zero
   */
  @Nullable Object evaluate(Fields row, Context context);

  /** Returns the expressions directly inside it. */
  default List<Expr> operands() {
    return List.of();
  }

  /** Returns whether a condition is true, rather than false or unknown. */
  default boolean holds(Fields row, Context context) {
    return Boolean.TRUE.equals(evaluate(row, context));
  }

  /** Returns it and all that is inside it. */
  default Stream<Expr> parts() {
    Stream.Builder<Expr> parts = Stream.builder();
    visit(this, parts);
    return parts.build();
  }

  private static void visit(Expr expr, Consumer<Expr> each) {
    each.accept(expr);
    for (Expr operand : expr.operands()) {
      visit(operand, each);
    }
  }

  /** Returns the positions of the row that it reads. */
  default IntStream positions() {
    return parts().filter(Column.class::isInstance).mapToInt(each -> ((Column) each).position());
  }

  /** Returns whether it has one value for all the rows of a run. */
  default boolean isInvariant() {
    return parts()
        .noneMatch(each -> each instanceof Column || (each instanceof Slot slot && slot.fresh()));
  }

  /** Returns the same computation on other {@link #operands}. */
  default Expr withOperands(List<Expr> others) {
    return this;
  }

  /**
   * Returns it with each outermost part for which {@code change} has another replaced by that one.
   */
  @SuppressWarnings(
      "ReferenceEquality") // What is left as it was keeps its identity, by which its text is found.
  default Expr replacing(Function<Expr, @Nullable Expr> change) {
    Expr other = change.apply(this);
    if (other != null) {
      return other;
    }
    List<Expr> own = operands();
    List<Expr> changed = own.stream().map(each -> each.replacing(change)).toList();
    return IntStream.range(0, own.size()).allMatch(i -> own.get(i) == changed.get(i))
        ? this
        : withOperands(changed);
  }

  /** Returns the condition that it is not null. */
  default Expr isNotNull() {
    return new Call(
        Operator.NOT,
        List.of(new Call(Operator.IS_NULL, List.of(this), Types.BOOLEAN)),
        Types.BOOLEAN);
  }

  /** The value at a position of the row. */
  record Column(int position, FieldType type) implements Expr {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Column that && position == that.position && type.equals(that.type);
    }

    /** The planner keeps many sets of these. */
    @Override
    public int hashCode() {
      return position;
    }

    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      return row.get(position);
    }
  }

  /**
   * A value of the row for which one side of a join is being read. To that side it is as a
   * parameter is.
   */
  record Outer(Column column) implements Expr {
    @Override
    public FieldType type() {
      return column.type();
    }

    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      return context.outer(column.position());
    }
  }

  /** A value that is known beforehand. */
  record Constant(@Nullable Object value, FieldType type) implements Expr {
    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      return value;
    }
  }

  /**
   * A value that each run supplies, such as a parameter.
   *
   * @param fresh whether it is made anew for each use, as a new id is
   */
  record Slot(int index, FieldType type, boolean fresh) implements Expr {
    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      return context.valueOf(this);
    }
  }

  /** Numbers from left to right, with one of {@code + - * / %} between each two. */
  record Arithmetic(List<Expr> operands, String operators, FieldType type) implements Expr {
    @Override
    public Expr withOperands(List<Expr> others) {
      return new Arithmetic(others, operators, type);
    }

    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      Number result = null;
      for (int i = 0; i < operands.size(); i++) {
        Object operand = operands.get(i).evaluate(row, context);
        if (operand == null) {
          return null;
        }
        Number number = Numbers.of(operand);
        result = result == null ? number : Numbers.apply(result, operators.charAt(i - 1), number);
      }
      return result;
    }
  }

  /**
   * A comparison of two values, or of two tuples, whose first pair that differs decides.
   *
   * @param orders for each pair, the type in whose order it is compared
   */
  record Comparison(
      ComparisonOperator relation, List<Expr> left, List<Expr> right, List<ValueOrder> orders)
      implements Expr {
    @Override
    public FieldType type() {
      return Types.BOOLEAN;
    }

    @Override
    public List<Expr> operands() {
      return ImmutableList.copyOf(Iterables.concat(left, right));
    }

    @Override
    public Expr withOperands(List<Expr> others) {
      return new Comparison(
          relation,
          others.subList(0, left.size()),
          others.subList(left.size(), others.size()),
          orders);
    }

    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      if (orders.size() == 1) {
        Object a = left.get(0).evaluate(row, context);
        Object b = a == null ? null : right.get(0).evaluate(row, context);
        return (a == null || b == null) ? null : relation.holdsFor(sign(0, a, b));
      }
      boolean unknown = false;
      for (int i = 0; i < left.size(); i++) {
        Object a = left.get(i).evaluate(row, context);
        Object b = right.get(i).evaluate(row, context);
        if (a == null || b == null) {
          if (relation.needsOrder()) {
            return null;
          }
          unknown = true;
        } else {
          int sign = sign(i, a, b);
          if (sign != 0) {
            return relation.holdsFor(sign);
          }
        }
      }
      return unknown ? null : relation.holdsFor(0);
    }

    private int sign(int pair, Object a, Object b) {
      ValueOrder order = orders.get(pair);
      return relation.needsOrder() ? order.compare(a, b) : order.areEqual(a, b) ? 0 : 1;
    }
  }

  /** Any other operator or function. */
  record Call(Operator operator, List<Expr> operands, FieldType type) implements Expr {
    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      return operator.apply(this, row, context);
    }

    @Override
    public Expr withOperands(List<Expr> others) {
      return new Call(operator, others, type);
    }
  }

  /**
   * The place of a record in a family or view, which is null if a null keeps it out of that.
   *
   * @param operands the identity fields of {@code table}
   * @see Ranking
   */
  record RankIn(
      Ranking.Measure measure,
      QualifiedName table,
      List<Expr> operands,
      int scope,
      int tieDepth,
      boolean reversed)
      implements Expr {
    @Override
    public FieldType type() {
      return Types.of(measure);
    }

    @Override
    public Expr withOperands(List<Expr> others) {
      return new RankIn(measure, table, others, scope, tieDepth, reversed);
    }

    @Override
    public @Nullable Object evaluate(Fields row, Context context) {
      List<Object> identity = new ArrayList<>(operands.size());
      for (Expr operand : operands) {
        Object value = operand.evaluate(row, context);
        if (value == null) {
          return null;
        }
        identity.add(value);
      }
      return context.rankOf(this, identity);
    }
  }
}
