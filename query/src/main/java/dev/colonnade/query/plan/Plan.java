package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ProjectNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a SELECT is answered, or why it cannot be. */
public sealed interface Plan {
  /**
   * A tree of operators.
   *
   * @param order keys in whose order the results come, and on which no two tie; null if none are
   *     known
   */
  record Ready(BoundSelect query, PlanNode root, @Nullable List<SortKey> order) implements Plan {
    /** Returns the read of the table whose records come first in each result. */
    public Optional<ReadNode> firstRead() {
      return root.readUnder(node -> true);
    }

    /** Returns its reads of slices. */
    public Stream<ReadNode> reads() {
      return root.nodes().filter(ReadNode.class::isInstance).map(ReadNode.class::cast);
    }

    /** Returns the ranks that it looks up though they name no view. */
    public Stream<Expr.RankIn> ranksLookedUp() {
      return root.nodes()
          .flatMap(
              node -> node instanceof ProjectNode project ? project.values().stream() : Stream.of())
          .filter(Expr.RankIn.class::isInstance)
          .map(Expr.RankIn.class::cast);
    }
  }

  /**
   * Nothing is stored in an order that answers.
   *
   * @param view the sorted view that would, or null if none could
   * @param remedy what else can be done, or null
   * @param table the name in the SELECT that it is about, if it is about one
   */
  record Unserved(
      String reason,
      @Nullable FromItem table,
      @Nullable ViewSchema view,
      @Nullable ComputedAdvice computed,
      @Nullable String remedy)
      implements Plan {
    /** Returns what to do about it, for someone who has {@code selected} in use. */
    public String advice(Name selected) {
      String serving =
          view == null || ViewAdvice.isOneRow(view)
              ? null
              : "this view would serve it:\n" + Printer.print(view, selected);
      String oneRow =
          view == null || serving != null
              ? null
              : "test a field by = or IN: as it is, it needs a view with no KEY and COLUMN ("
                  + Wording.list(
                      Lists.transform(
                          view.columnName(),
                          part ->
                              Printer.print(part.field())
                                  + (part.direction() == Direction.DESC ? " DESC" : "")))
                  + "), which is one row of all the records";
      return Stream.of(remedy, serving, oneRow, computed == null ? null : computed.print(selected))
          .filter(Objects::nonNull)
          .collect(joining("; or "));
    }
  }
}
