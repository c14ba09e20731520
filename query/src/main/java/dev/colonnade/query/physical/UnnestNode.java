package dev.colonnade.query.physical;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Unnesting;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;

/**
 * Gives a row for each element of a collection, and so the one row of a SELECT with no FROM.
 *
 * @param columns the element; or a map's key and its value
 */
public record UnnestNode(Expr collection, List<Expr.Column> columns) implements PlanNode {
  /** One row, with no columns. */
  public static final UnnestNode ONE =
      new UnnestNode(new Expr.Constant(List.of(true), Types.ANY), List.of());

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    boolean pairs = columns.size() == 2;
    return want.skipIn(
        Iterators.transform(
            Unnesting.elementsOf(collection.evaluate(Fields.NONE, scope), pairs).iterator(),
            element ->
                position ->
                    pairs && position == columns.get(0).position()
                        ? element.get(0)
                        : Iterables.getLast(element)));
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  public void explain(Explanation out) {
    out.heading(
        columns.isEmpty() ? "make one record" : "unnest " + out.values(List.of(collection)));
  }
}
