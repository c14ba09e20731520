package dev.colonnade.query.physical;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;

/**
 * Gives the value of a subquery that no row of {@code body} affects to that body, as a parameter,
 * and to its rows.
 */
public record LetNode(PlanNode body, Joining joining, PlanNode subquery) implements PlanNode {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Fields value =
        joining
            .over(
                Iterators.singletonIterator(Fields.NONE),
                inner -> subquery.open(run, inner, Want.about(2)),
                scope)
            .next();
    return Iterators.transform(
        body.open(run, scope.within(value, joining.added()), want),
        row -> joining.beside(row, value));
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(body, subquery);
  }

  @Override
  public boolean isOneToOne() {
    return true;
  }

  @Override
  public void explain(Explanation out) {
    body.explain(out);
    out.line("given", "a value that is found once, from");
    out.nested(subquery);
  }
}
