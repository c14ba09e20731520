package dev.colonnade.query.physical;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One operator of a plan. Immutable: what a run holds is in its {@link Execution}. */
public interface PlanNode {
  /**
   * Starts to give its rows.
   *
   * @param scope has the values of the rows on whose behalf it is read, and takes what must be
   *     cleared away
   */
  Iterator<Fields> open(Execution run, Workspace scope, Want want);

  /** Returns the nodes directly under it. The first is the one whose rows it passes on. */
  List<PlanNode> inputs();

  /** Describes its inputs, and then itself. */
  void explain(Explanation out);

  /** Returns whether its rows come in the order of those of its first input. */
  default boolean keepsOrder() {
    return true;
  }

  /** Returns whether it gives one row for each of those, and passes on what is wanted. */
  default boolean isOneToOne() {
    return false;
  }

  /** Returns it and all that is under it. */
  default Stream<PlanNode> nodes() {
    return Streams.stream(Traverser.forTree(PlanNode::inputs).depthFirstPreOrder(this));
  }

  /** Returns the read at the bottom of it, if each node on the way there passes a test. */
  default Optional<ReadNode> readUnder(Predicate<PlanNode> test) {
    PlanNode node = this;
    while (!node.inputs().isEmpty() && test.test(node)) {
      node = node.inputs().get(0);
    }
    return node instanceof ReadNode read ? Optional.of(read) : Optional.empty();
  }

  /** A node with one input. */
  interface Unary extends PlanNode {
    /** Returns that input. */
    PlanNode input();

    @Override
    default List<PlanNode> inputs() {
      return List.of(input());
    }
  }
}
