package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;

/**
 * Makes one row of each group.
 *
 * @param gathers whether the rows of a group come scattered. The groups then come in the order of
 *     their keys.
 */
public record GroupNode(PlanNode input, Grouping grouping, boolean gathers)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    return want.skipIn(
        gathers
            ? grouping.ofScattered(input.open(run, scope, Want.ALL), scope)
            : grouping.ofAdjacent(
                input.open(run, scope, grouping.keys().isEmpty() ? Want.ALL : want.loosely()),
                scope));
  }

  @Override
  public boolean keepsOrder() {
    return !gathers;
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    if (!grouping.keys().isEmpty()) {
      out.line(
          "groups",
          "by "
              + out.keys(grouping.keys())
              + (gathers ? ", gathered in memory and on disk" : ", summed up as they pass"));
    }
  }
}
