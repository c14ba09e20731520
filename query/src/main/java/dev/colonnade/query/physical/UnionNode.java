package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives the rows of its inputs, one input after another.
 *
 * @param values for each input, what its rows have at the positions from {@code first} on
 * @param marker a position at which only the rows of the first input have a value
 */
public record UnionNode(
    List<PlanNode> inputs, int first, List<List<Expr>> values, int marker, String title)
    implements PlanNode {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return want.skipIn(
        Iterators.concat(
            Iterators.transform(
                IntStream.range(0, inputs.size()).iterator(),
                i ->
                    Iterators.transform(
                        inputs.get(i).open(run, scope, Want.about(want.total())),
                        row ->
                            ProjectNode.extended(row, first, values.get(i), scope)
                                .with(marker, i == 0 ? true : null)))));
  }

  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void explain(Explanation out) {
    out.heading(title + " of");
    inputs.forEach(out::nested);
  }
}
