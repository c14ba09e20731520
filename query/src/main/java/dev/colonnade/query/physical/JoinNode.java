package dev.colonnade.query.physical;

import static java.util.stream.Collectors.joining;

import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.HashKey;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the right side once for each left row. How cheap that is depends on the right side, which
 * is a {@link LookupNode}, a slice, or a {@link HashNode}.
 *
 * @param orderedBy how many leading keys of its order are those of the left side
 * @param findsOne whether no left row has two matches
 * @param merge unless null, the left rows need not stay in their order
 */
public record JoinNode(
    Joining joining,
    PlanNode left,
    PlanNode right,
    int orderedBy,
    boolean findsOne,
    @Nullable Merging merge)
    implements PlanNode {
  /** What it takes to sort the left rows as a hash table is sorted that has gone to disk. */
  public record Merging(HashNode table, HashKey keysOfLeft, RowCodec ofLeft) {}

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Iterator<Fields> rows =
        left.open(run, scope, (isOneToOne() ? want : want.loosely()).resumingBy(orderedBy));
    if (merge != null && rows.hasNext()) {
      rows =
          merge.table().tableIn(run, scope).inStep(rows, merge.keysOfLeft(), merge.ofLeft(), scope);
    }
    Want ofRight =
        switch (joining.kind()) {
          case SEMI, ANTI -> Want.atMost(1);
          case SINGLE -> Want.atMost(2);
          case MARK -> Want.about(1);
          case INNER, LEFT, FULL -> Want.about(want.total());
        };
    Iterator<Fields> joined = joining.over(rows, inner -> right.open(run, inner, ofRight), scope);
    return isOneToOne() ? joined : want.skipIn(joined);
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(left, right);
  }

  @Override
  public boolean keepsOrder() {
    return merge == null;
  }

  @Override
  public boolean isOneToOne() {
    return merge == null
        && (joining.kind().isOneToOne() || (joining.kind() == JoinKind.LEFT && findsOne));
  }

  @Override
  public void explain(Explanation out) {
    left.explain(out);
    PlanNode keyed = right instanceof AdaptiveNode adaptive ? adaptive.keyed() : right;
    if (keyed.nodes().anyMatch(LookupNode.class::isInstance)
        && keyed
            .nodes()
            .allMatch(each -> each instanceof LookupNode || each instanceof FilterNode)) {
      right.explain(out);
      return;
    }
    out.line(
        "join",
        switch (joining.kind()) {
          case INNER -> "each with its matches in";
          case LEFT, FULL -> "each with its matches, or with nulls, in";
          case SEMI -> "keeps those that have a match in";
          case ANTI -> "keeps those that have no match in";
          case SINGLE -> "each with the one value of";
          case MARK -> "each with whether it has a match in";
        });
    out.nested(right);
  }
}
