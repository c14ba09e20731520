package dev.colonnade.query.physical;

import com.google.common.math.LongMath;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.schema.FamilySchema;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes the first row for which the conditions hold, with up to {@code count} on each side of it.
 *
 * @param middle the slice of the family that has that one record, if its place in the input can be
 *     counted
 */
public record AroundNode(
    PlanNode input, Expr count, List<Expr> conditions, @Nullable TableSlice middle)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    long position = positionOfMiddle(run, scope);
    if (position < 0) {
      return Collections.emptyIterator();
    }
    long side = LimitNode.valueOf(count, scope);
    long taken = LongMath.saturatedAdd(Math.min(position, side) + 1, side);
    Want some = new Want(Math.max(0, position - side), taken, Want.Promise.AT_MOST, null, null);
    return want.skipIn(new Limit(taken, null).over(input.open(run, scope, some), scope));
  }

  /** Returns -1 if there is no such row. */
  private long positionOfMiddle(Execution run, Workspace scope) {
    if (middle != null) {
      ReadNode read = input.readUnder(PlanNode::isOneToOne).orElseThrow();
      Selection selection = read.slice().select(scope).orElse(null);
      FamilySchema family = read.item().family();
      StoredRecord record =
          middle
              .select(scope)
              .map(one -> run.reader().find(run.catalog().layout(family), one.onlyValues()))
              .orElse(null);
      if (selection == null
          || record == null
          || !FilterNode.allOf(middle.rest())
              .holds(
                  Scan.rowOf(
                      new RecordFields(family, family),
                      read.item().offset(),
                      record,
                      run.reader().second()),
                  scope)) {
        return -1;
      }
      OptionalLong position =
          run.scanOf(read).positionOf(record, selection, run.catalog(), run.reader());
      if (position.isPresent()) {
        return position.getAsLong();
      }
    }
    Expr isMiddle = FilterNode.allOf(conditions);
    Iterator<Fields> rows = input.open(run, scope, Want.ALL);
    for (long position = 0; rows.hasNext(); position++) {
      if (isMiddle.holds(rows.next(), scope)) {
        return position;
      }
    }
    return -1;
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.ranksOfResults();
    out.line(
        "limit",
        out.values(List.of(count))
            + " on each side of "
            + out.conditions(conditions)
            + ", found by "
            + out.countsUnder(input).filter(unused -> middle != null).orElse("reading up to it"));
  }
}
