package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.ExactSum;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.sort.ExternalSort;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group, so far. Not thread-safe. */
final class Accumulator {
  private final Aggregate aggregate;
  private final List<SortKey> byValue;
  private final Workspace workspace;
  private final @Nullable ExternalSort sort;
  private @Nullable ExactSum sum;
  private @Nullable Object extreme;
  private long count;

  /**
   * {@code byValue} is the order of its argument, and it is one of {@code sorts} that may sort at
   * once.
   */
  Accumulator(Aggregate aggregate, List<SortKey> byValue, int sorts, Workspace workspace) {
    this.aggregate = aggregate;
    this.byValue = byValue;
    this.workspace = workspace;
    this.sort = aggregate.sorts() ? workspace.newSort(sorts) : null;
  }

  void add(Fields row) {
    Object value =
        aggregate.argument() == null ? row : aggregate.argument().evaluate(row, workspace);
    if (value != null && sort != null) {
      List<Object> alone = List.of(value);
      sort.add(SortKey.encode(byValue, alone), RowCodec.encode(alone));
    } else if (value != null) {
      include(value);
    }
  }

  private void include(Object value) {
    count++;
    switch (aggregate.function()) {
      case COUNT -> {}
      case SUM, AVG, MEDIAN -> {
        sum = sum == null ? new ExactSum() : sum;
        sum.add(value);
      }
      case MIN, MAX -> {
        int sign = extreme == null ? 0 : byValue.get(0).order().compare(value, extreme);
        if (extreme == null || sign == 0) {
          extreme = Types.plainer(extreme, value);
        } else if (sign < 0 == (aggregate.function() == Aggregate.Function.MIN)) {
          extreme = value;
        }
      }
    }
  }

  @Nullable Object finish() {
    if (sort != null) {
      includeSorted(sort);
      workspace.release(sort);
    }
    return switch (aggregate.function()) {
      case COUNT -> count;
      case MIN, MAX -> extreme;
      case SUM -> sum == null ? null : sum.total();
      case AVG -> sum == null ? null : sum.mean(count);
      case MEDIAN -> sum == null ? null : sum.middle(count);
    };
  }

  private void includeSorted(ExternalSort values) {
    long size = values.size();
    PeekingIterator<EncodedRecord> sorted = Iterators.peekingIterator(values.sorted());
    for (long index = 0; sorted.hasNext() && (aggregate.distinct() || index <= size / 2); ) {
      byte[] key = sorted.peek().key();
      Object value = null;
      for (; sorted.hasNext() && Arrays.equals(sorted.peek().key(), key); index++) {
        value =
            Types.plainer(
                value, requireNonNull(RowCodec.decodeAll(sorted.next().payload()).get(0)));
      }
      if (aggregate.distinct() || index > (size - 1) / 2) {
        include(requireNonNull(value));
      }
    }
  }
}
