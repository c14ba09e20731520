package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.sort.ExternalSort;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows their places, as they pass in order. A row with a null among its keys has none, and
 * does not count.
 *
 * @param partition rows are ranked among those that share these, which come together
 * @param positions where each measure goes in the row
 */
public record Rank(
    List<SortKey> partition, List<SortKey> order, Map<Ranking.Measure, Integer> positions) {
  /**
   * {@code codec} keeps what is read from here on, for a percentile, which must see its partition
   * to the end first.
   */
  public Iterator<Fields> over(Iterator<Fields> input, RowCodec codec, Workspace workspace) {
    PeekingIterator<Fields> rows = Iterators.peekingIterator(input);
    Runs partitions = new Runs(partition, workspace);
    return new AbstractIterator<>() {
      private Iterator<Fields> replay = Collections.emptyIterator();
      private @Nullable ExternalSort held;
      private Runs ties = new Runs(order, workspace);
      private Ranking.Counter counter = new Ranking.Counter();
      private long size;

      @Override
      protected @Nullable Fields computeNext() {
        if (replay.hasNext()) {
          return placed(replay.next());
        } else if (!rows.hasNext()) {
          return endOfData();
        } else if (!partitions.take(rows.peek())) {
          ties = new Runs(order, workspace);
          counter = new Ranking.Counter();
          if (positions.containsKey(Ranking.Measure.PERCENT_RANK)) {
            hold();
            return placed(replay.next());
          }
        }
        return placed(rows.next());
      }

      private void hold() {
        if (held != null) {
          workspace.release(held);
        }
        held = workspace.newSort(1);
        for (size = 0; rows.hasNext() && partitions.continues(rows.peek()); ) {
          size += hasPlace(rows.peek()) ? 1 : 0;
          held.add(new byte[0], codec.encode(rows.next()));
        }
        replay = Iterators.transform(held.sorted(), each -> codec.decode(each.payload()));
      }

      private boolean hasPlace(Fields row) {
        return !SortKey.valuesOf(order, row, workspace).contains(null);
      }

      private Fields placed(Fields row) {
        boolean hasPlace = hasPlace(row);
        if (hasPlace) {
          counter.next(ties.take(row));
        }
        Fields result = row;
        for (Map.Entry<Ranking.Measure, Integer> each : positions.entrySet()) {
          result =
              result.with(each.getValue(), hasPlace ? counter.place(each.getKey(), size) : null);
        }
        return result;
      }
    };
  }
}
