package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.values.Values;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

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
    Object value = collection.evaluate(Fields.NONE, scope);
    if (value instanceof Map<?, ?> map && columns.size() == 2) {
      int key = columns.get(0).position();
      return want.skipIn(
          Iterators.transform(
              map.entrySet().iterator(),
              entry -> position -> position == key ? entry.getKey() : entry.getValue()));
    } else if (value instanceof List<?> list) {
      return want.skipIn(Iterators.transform(list.iterator(), element -> position -> element));
    } else if (value != null) {
      throw new InvalidInputException(
          "UNNEST needs an array, and this is " + Values.describe(value));
    }
    return Collections.emptyIterator();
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
