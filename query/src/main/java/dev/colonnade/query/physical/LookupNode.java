package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.Workspace;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Finds the one record that a left row names. {@code isOuter} is for EXPLAIN: the join adds the
 * nulls.
 */
public record LookupNode(Lookup lookup, boolean isOuter) implements PlanNode {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Fields found =
        run.keptBy(
                this,
                Lookup.Finder.class,
                () -> lookup.new Finder(run.catalog().layout(lookup.table()), run.reader()))
            .join(Fields.NONE, scope);
    return found == null
        ? Collections.emptyIterator()
        : want.skipIn(Iterators.singletonIterator(found));
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  public void explain(Explanation out) {
    out.line(
        "lookup",
        "one record of "
            + out.nameOf(lookup.table().name())
            + " for each, by "
            + out.values(lookup.identity())
            + (lookup.condition() == null
                ? ""
                : ", if " + out.conditions(List.of(lookup.condition())))
            + (isOuter ? "; or nulls" : ""));
  }
}
