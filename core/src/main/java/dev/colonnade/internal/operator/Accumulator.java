package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cut;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.sort.ExternalSort;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group, so far. Not thread-safe. */
final class Accumulator {
  private final Aggregate aggregate;
  private final @Nullable Expr argument;
  private final List<SortKey> byValue;
  private final Workspace workspace;
  private final @Nullable ExternalSort sort;
  private final @Nullable Total total;
  private @Nullable Object extreme;

  /**
   * {@code byValue} is the order of its argument, and it is one of {@code sorts} that may sort at
   * once.
   */
  Accumulator(Aggregate aggregate, List<SortKey> byValue, int sorts, Workspace workspace) {
    this.aggregate = aggregate;
    this.argument = aggregate.argument();
    this.byValue = byValue;
    this.workspace = workspace;
    this.sort = aggregate.sorts() ? workspace.newSort(sorts) : null;
    this.total = aggregate.isExtreme() || aggregate.summary() != null ? null : aggregate.newTotal();
  }

  void add(Fields row) {
    Object value = argument == null ? row : argument.evaluate(row, workspace);
    if (value == null) {
      return;
    } else if (sort != null) {
      List<Object> alone = List.of(value);
      List<SortKey> order = aggregate.order();
      byte[] key = SortKey.encode(byValue, alone);
      sort.add(
          order.isEmpty()
              ? key
              : Cut.join(SortKey.encode(order, SortKey.valuesOf(order, row, workspace)), key),
          RowCodec.encode(alone));
    } else if (total != null) {
      total.change(value, 1);
    } else {
      extreme = new Extreme(byValue.get(0).order(), aggregate.direction()).of(extreme, value);
    }
  }

  @Nullable Object finish() {
    Object result = sort != null ? summarize(sort) : total != null ? total.result() : extreme;
    if (sort != null) {
      workspace.release(sort);
    }
    return result;
  }

  private @Nullable Object summarize(ExternalSort values) {
    Iterator<Object> sorted = valuesOf(Iterators.peekingIterator(values.sorted()));
    if (total != null) {
      sorted.forEachRemaining(value -> total.change(value, 1));
      return total.result();
    }
    Expr parameter = aggregate.parameter();
    return values.size() == 0
        ? null
        : requireNonNull(aggregate.summary())
            .of(
                sorted,
                values.size(),
                parameter == null ? null : parameter.evaluate(Fields.NONE, workspace));
  }

  /** Values that are equal come in one spelling, and with DISTINCT once. */
  private Iterator<Object> valuesOf(PeekingIterator<EncodedRecord> records) {
    return new AbstractIterator<>() {
      private @Nullable Object value;
      private long copies;

      @Override
      protected @Nullable Object computeNext() {
        if (copies == 0 || aggregate.distinct()) {
          if (!records.hasNext()) {
            return endOfData();
          }
          byte[] key = records.peek().key();
          value = null;
          for (copies = 0;
              records.hasNext() && Arrays.equals(records.peek().key(), key);
              copies++) {
            Object next = RowCodec.decodeAll(records.next().payload()).get(0);
            value = Types.plainer(value, requireNonNull(next));
          }
        }
        copies--;
        return value;
      }
    };
  }
}
