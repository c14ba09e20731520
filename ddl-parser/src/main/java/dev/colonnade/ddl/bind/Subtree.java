package dev.colonnade.ddl.bind;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** One SELECT of a statement, bound: its rows, and what it selects of each. */
record Subtree(Rel rows, List<BoundSelect.Output> outputs) {
  List<Expr> values() {
    return Lists.transform(outputs, BoundSelect.Output::value);
  }

  /**
   * Returns the same, with each output as a column of the rows, as a join needs them. A NULL stays,
   * to go with any type.
   */
  Subtree projected(Binding binding) {
    BitSet own = rows.defined();
    Predicate<Expr> isColumn =
        each ->
            Binder.isUntyped(each)
                || (each instanceof Expr.Column column && own.get(column.position()));
    List<Expr> computed = values().stream().filter(isColumn.negate()).toList();
    if (computed.isEmpty()) {
      return this;
    }
    Rel.Project project = new Rel.Project(rows, binding.newPositions(computed.size()), computed);
    List<BoundSelect.Output> columns = new ArrayList<>();
    int index = 0;
    for (BoundSelect.Output each : outputs) {
      columns.add(
          isColumn.test(each.value())
              ? each
              : new BoundSelect.Output(each.heading(), project.column(index++)));
    }
    return new Subtree(project, columns);
  }
}
