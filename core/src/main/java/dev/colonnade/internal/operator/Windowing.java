package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.primitives.Ints;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the calls that share a window. It reads no further ahead than they need, and keeps only
 * the rows that they will need again.
 */
public record Windowing(List<SortKey> partition, List<SortKey> order, List<WindowCall> calls) {
  /** Returns all that it computes of a row. */
  public Stream<Expr> expressions() {
    return Stream.concat(
        Stream.concat(partition.stream(), order.stream()).map(SortKey::expr),
        calls.stream().flatMap(WindowCall::expressions));
  }

  /** Returns it with what {@code change} gives for each of its {@link #expressions}. */
  public Windowing replacing(UnaryOperator<Expr> change) {
    return new Windowing(
        partition.stream().map(key -> key.of(change.apply(key.expr()))).toList(),
        order.stream().map(key -> key.of(change.apply(key.expr()))).toList(),
        calls.stream().map(call -> call.replacing(change)).toList());
  }

  /**
   * Returns the rows in the same order, each with the {@linkplain WindowCall#result result} of
   * every call.
   *
   * @param rows each partition together, and in order
   * @param codec keeps the {@link #expressions}, and all that is read of a row afterwards
   */
  public Iterator<Fields> over(Iterator<Fields> rows, RowCodec codec, Workspace workspace) {
    PeekingIterator<Fields> input = Iterators.peekingIterator(rows);
    int[] positions = calls.stream().mapToInt(WindowCall::position).toArray();
    return new AbstractIterator<>() {
      private final WindowCall.Evaluator[] evaluators = new WindowCall.Evaluator[positions.length];
      private @Nullable Partition current;

      @Override
      protected @Nullable Fields computeNext() {
        while (current == null || !current.advance()) {
          if (current != null) {
            current.close();
          }
          if (!input.hasNext()) {
            return endOfData();
          }
          current =
              new Partition(
                  new PartitionRows(partitionIn(input, workspace), codec, workspace),
                  order,
                  workspace);
          for (int i = 0; i < evaluators.length; i++) {
            evaluators[i] = calls.get(i).start(current);
          }
        }
        @Nullable Object[] results = new Object[evaluators.length];
        for (int i = 0; i < results.length; i++) {
          results[i] = evaluators[i].next();
        }
        Fields row = current.row();
        return position -> {
          int index = Ints.indexOf(positions, position);
          return index >= 0 ? results[index] : row.get(position);
        };
      }
    };
  }

  /** Returns the rows that are in the partition of the next. */
  private Iterator<Fields> partitionIn(PeekingIterator<Fields> rows, Context context) {
    List<@Nullable Object> key = SortKey.valuesOf(partition, rows.peek(), context);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Fields computeNext() {
        return rows.hasNext()
                && SortKey.compare(
                        partition, key, SortKey.valuesOf(partition, rows.peek(), context))
                    == 0
            ? rows.next()
            : endOfData();
      }
    };
  }
}
