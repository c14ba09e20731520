package dev.colonnade.query.run;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the one group of a plan that {@linkplain Plan.Read#takesPositions takes positions},
 * without reading through it.
 */
record Positions(Program program, Selection selection, Run run, RecordReader reader) {
  Fields group() {
    Grouping groups = requireNonNull(program.plan().query().grouping());
    Fields group =
        groups.kept().isEmpty()
            ? Fields.NONE
            : sumUp(new Grouping(List.of(), List.of(), groups.kept()), 0, 1);
    for (Aggregate aggregate : groups.aggregates()) {
      group = group.with(aggregate.position(), resultOf(aggregate));
    }
    return group;
  }

  private @Nullable Object resultOf(Aggregate aggregate) {
    Expr argument = aggregate.argument();
    long count =
        program
            .scan()
            .count(
                selection,
                argument == null
                    ? null
                    : program.plan().query().from().fieldOf(argument).orElseThrow(),
                reader);
    return argument == null
        ? (Object) count
        : sumUp(
                new Grouping(List.of(), List.of(aggregate), List.of()),
                (count - 1) / 2,
                count == 0 ? 0 : 2 - count % 2)
            .get(aggregate.position());
  }

  private Fields sumUp(Grouping grouping, long skipped, long count) {
    Merge records = program.scan().open(selection, count, null, reader, run);
    records.skip(skipped);
    return grouping.ofAdjacent(new Limit(count, null).over(records, run), run).next();
  }
}
