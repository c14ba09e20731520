package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Makes joins of the subqueries in some expressions. Each stands for a column that its join adds to
 * the rows on which those expressions are computed.
 */
final class Subqueries {
  private final Binder binder;
  private final Surroundings around;
  private final Binding binding;
  private final List<UnaryOperator<Rel>> joins = new ArrayList<>();

  Subqueries(Binder binder, Surroundings around, Binding binding) {
    this.binder = binder;
    this.around = around;
    this.binding = binding;
  }

  /** Binds a subquery, or the EXISTS or IN that has one. */
  Expr bind(Expression expression) {
    binding.countOperator(expression.place());
    Expression.Subquery subquery =
        (Expression.Subquery)
            (expression instanceof Expression.Subquery
                ? expression
                : Iterables.getLast(expression.operands()));
    Subtree inner = binding.bind(subquery.select(), around.inside(binder.names()));
    if (expression instanceof Expression.Subquery) {
      checkWidth(subquery, inner, 1);
      // Its own column, even for a field: that is null where the subquery has no result.
      Rel.Project value =
          new Rel.Project(inner.rows(), binding.newPositions(1), List.copyOf(inner.values()));
      joins.add(left -> new Rel.Join(JoinKind.SINGLE, left, value, List.of()));
      return value.column(0);
    }
    Expr test =
        Syntax.IN_SELECT.isFormOf(expression)
            ? equality(expression.operands().get(0), subquery, inner)
            : null;
    Expr.Column mark = binding.newColumn(Types.BOOLEAN);
    Rel rows = unsorted(inner.rows());
    joins.add(
        left ->
            new Rel.Join(
                JoinKind.MARK, left, rows, List.of(), new Joining.Mark(mark.position(), test)));
    return mark;
  }

  private static Rel unsorted(Rel rows) {
    return rows instanceof Rel.Sort sort ? sort.input() : rows;
  }

  private Expr equality(Expression subject, Expression.Subquery subquery, Subtree inner) {
    Place place = subquery.place();
    boolean isTuple = Syntax.TUPLE.isFormOf(subject);
    checkWidth(subquery, inner, isTuple ? subject.operands().size() : 1);
    List<Expression> values =
        inner.outputs().stream().map(each -> standInFor(each, binder, binding, place)).toList();
    return binder.bind(
        Syntax.EQUAL.of(
            place,
            subject,
            isTuple ? new Expression.Operation(Syntax.TUPLE, values, place) : values.get(0)));
  }

  /** Returns what stands for a result of a subquery, in an expression around that. */
  static Expression standInFor(
      BoundSelect.Output output, Binder binder, Binding binding, Place place) {
    Expression text = binding.written.get(output.value());
    Literal literal = binding.literals.get(output.value());
    return literal != null
        ? literal
        : binder.standIn(
            output.value(),
            text != null
                ? text
                : new Expression.FieldValue(new Identifier(output.heading(), place)));
  }

  private static void checkWidth(Expression.Subquery subquery, Subtree inner, int expected) {
    if (inner.outputs().size() != expected) {
      throw subquery
          .place()
          .error(
              "this subquery selects "
                  + Wording.count(inner.outputs().size(), "value")
                  + ", and stands for "
                  + expected,
              "select " + (expected == 1 ? "just one" : "as many"));
    }
  }

  /** Has something else added to the rows, after the joins so far. */
  void add(UnaryOperator<Rel> operator) {
    joins.add(operator);
  }

  /** Returns rows with all that has been bound since the last call. */
  Rel joinedTo(Rel rows) {
    return take().apply(rows);
  }

  /** Returns what adds all that to some rows. */
  UnaryOperator<Rel> take() {
    List<UnaryOperator<Rel>> all = List.copyOf(joins);
    joins.clear();
    return rows -> {
      Rel result = rows;
      for (UnaryOperator<Rel> join : all) {
        result = join.apply(result);
      }
      return result;
    };
  }
}
