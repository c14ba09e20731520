package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the first rows.
 *
 * @param ties unless null, rows that share these keys with the last one are taken too
 */
public record Limit(long count, @Nullable List<SortKey> ties) {
  /** Takes the first of all. It asks for no row that it can tell it will not take. */
  public Iterator<Fields> over(Iterator<Fields> rows, Context context) {
    return new AbstractIterator<>() {
      private final Quota quota = new Quota(context);

      @Override
      protected @Nullable Fields computeNext() {
        Fields row = quota.isSpent() || !rows.hasNext() ? null : rows.next();
        return row != null && quota.admits(row) ? row : endOfData();
      }
    };
  }

  /**
   * Takes the first of each partition.
   *
   * @param partition what the rows of one share; they come together
   * @param done hears of a row after which no more of its partition will be taken
   */
  public Iterator<Fields> overEach(
      List<SortKey> partition, Iterator<Fields> rows, Consumer<Fields> done, Context context) {
    Runs partitions = new Runs(partition, context);
    return new AbstractIterator<>() {
      private Quota quota = new Quota(context);

      @Override
      protected @Nullable Fields computeNext() {
        while (count > 0 && rows.hasNext()) {
          Fields row = rows.next();
          quota = partitions.take(row) ? quota : new Quota(context);
          boolean admitted = quota.admits(row);
          if (!admitted || quota.isSpent()) {
            done.accept(row);
          }
          if (admitted) {
            return row;
          }
        }
        return endOfData();
      }
    };
  }

  private final class Quota {
    private final @Nullable Runs last;
    private long used;

    Quota(Context context) {
      this.last = ties == null ? null : new Runs(ties, context);
    }

    boolean isSpent() {
      return used >= count && (last == null || count == 0);
    }

    boolean admits(Fields row) {
      if (used >= count) {
        return last != null && last.continues(row);
      } else if (++used == count && last != null) {
        last.take(row);
      }
      return true;
    }
  }
}
