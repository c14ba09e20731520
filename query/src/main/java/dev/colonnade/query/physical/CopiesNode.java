package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.stream.LongStream;

/**
 * Gives each row as often as INTERSECT or EXCEPT has it.
 *
 * @param inFirst the position at which a row says how often the first operand has it
 * @param inAll the same, for all the operands together
 */
public record CopiesNode(PlanNode input, SetOperator operator, boolean all, int inFirst, int inAll)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return want.skipIn(
        Iterators.concat(Iterators.transform(input.open(run, scope, Want.ALL), this::copiesOf)));
  }

  private Iterator<Fields> copiesOf(Fields row) {
    long first = (Long) requireNonNull(row.get(inFirst));
    long others = (Long) requireNonNull(row.get(inAll)) - first;
    return LongStream.range(0, operator.copies(first, others, all))
        .mapToObj(unused -> row)
        .iterator();
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
  }
}
