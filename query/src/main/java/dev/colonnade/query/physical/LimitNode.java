package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the first rows after some that it skips. See {@link Rel.Limit}. */
public record LimitNode(
    PlanNode input, @Nullable Expr offset, @Nullable Expr count, @Nullable List<SortKey> ties)
    implements PlanNode.Unary {
  /** Returns how many it takes in a run, but for ties. */
  public long countIn(Context inputs) {
    return count == null ? Long.MAX_VALUE : valueOf(count, inputs);
  }

  long offsetIn(Context inputs) {
    return offset == null ? 0 : valueOf(offset, inputs);
  }

  static long valueOf(Expr count, Context inputs) {
    return (Long) requireNonNull(count.evaluate(Fields.NONE, inputs));
  }

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    long most = countIn(scope);
    long skipped = offsetIn(scope);
    // The top ten of a row are read so often that it pays to pass them on as they are.
    if (run.head() != null
        && input instanceof ReadNode
        && ties == null
        && skipped == 0
        && run.head().size() <= most) {
      return input.open(run, scope, want);
    }
    // A sort may drop what comes after the count, so a lower count must be as sure as this one.
    boolean isLess =
        want.total() < most && (want.promise() == Want.Promise.AT_MOST || input.keepsOrder());
    Want.Promise promise =
        isLess ? want.promise() : ties == null ? Want.Promise.AT_MOST : Want.Promise.WITH_TIES;
    Iterator<Fields> rows =
        input.open(
            run,
            scope,
            new Want(
                skipped,
                isLess ? want.total() : most,
                isLess && promise == Want.Promise.WITH_TIES ? Want.Promise.NONE : promise,
                null,
                null));
    return want.skipIn(new Limit(most, ties).over(rows, scope));
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.ranksOfResults();
    if (offset != null) {
      out.line(
          "offset",
          "skips "
              + out.values(List.of(offset))
              + ", by "
              + out.countsUnder(input).orElse("reading them"));
    }
    if (count != null) {
      out.line(
          "limit", "the first " + out.values(List.of(count)) + (ties == null ? "" : ", with ties"));
    }
  }
}
