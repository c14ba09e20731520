package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Sums up all the records of a read from their count, and from the middle of their order, without
 * reading through them.
 */
public record TallyNode(ReadNode input, Grouping grouping) implements PlanNode.Unary {
  /** Returns whether these aggregates of a read can be found so. */
  public static boolean suits(ReadNode read, List<Aggregate> aggregates) {
    TableSlice slice = read.slice();
    return slice.rest().isEmpty()
        && !slice.scansRows()
        && !slice.listsRecords()
        && aggregates.stream()
            .allMatch(
                each ->
                    each.argument() == null
                        || (each.function() == Aggregate.Function.MEDIAN
                            && isInOrderOf(read, each.argument())));
  }

  /** The records that have a value must all be in one part. */
  private static boolean isInOrderOf(ReadNode read, Expr value) {
    Name next = read.table().identityNames().get(read.slice().listed());
    return read.slice().isOneRange()
        && value.equals(read.item().column(next))
        && value.equals(
            read.arrangement().order().stream().findFirst().map(SortKey::expr).orElse(null))
        && read.parts().values().stream().filter(part -> !part.nulls().contains(next)).count() <= 1;
  }

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Selection selection = input.slice().select(scope).orElse(null);
    if (selection == null) {
      return want.skipIn(grouping.ofAdjacent(Collections.emptyIterator(), scope));
    }
    Fields group =
        grouping.kept().isEmpty()
            ? Fields.NONE
            : sumUp(new Grouping(List.of(), List.of(), grouping.kept()), 0, 1, run, scope);
    for (Aggregate aggregate : grouping.aggregates()) {
      Expr argument = aggregate.argument();
      long count =
          run.scanOf(input)
              .count(
                  selection,
                  argument == null ? null : input.item().fieldOf(argument).orElseThrow(),
                  run.reader());
      group =
          group.with(
              aggregate.position(),
              argument == null
                  ? (Object) count
                  : sumUp(
                          new Grouping(List.of(), List.of(aggregate), List.of()),
                          (count - 1) / 2,
                          count == 0 ? 0 : 2 - count % 2,
                          run,
                          scope)
                      .get(aggregate.position()));
    }
    return want.skipIn(Iterators.singletonIterator(group));
  }

  private Fields sumUp(Grouping some, long skipped, long count, Execution run, Workspace scope) {
    Iterator<Fields> records =
        input.open(run, scope, new Want(skipped, count, Want.Promise.AT_MOST, null, null));
    return some.ofAdjacent(new Limit(count, null).over(records, scope), scope).next();
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    if (out.hasCounts(input.table().name())) {
      out.line("groups", "one, from the counts of the view");
    } else if (out.isCountedByServer(input.table().name())) {
      out.line("groups", "one, counted by the server");
    }
  }
}
