package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The rows of any number of slices, each of which is in one order, in that order. Not thread-safe.
 */
public final class Merge extends AbstractIterator<Fields> {
  private record Head(SliceReader slice, Fields row, List<@Nullable Object> keys) {}

  private final List<SortKey> order;
  private final Context context;
  private final PriorityQueue<Head> heads;
  private final Iterator<List<SliceReader>> stages;

  /** The slice that gave the last row. It is read on only when another row is wanted. */
  private @Nullable Head taken;

  private long toSkip;

  /**
   * All the rows of each of the {@code stages} come before those of the next, which is not touched
   * until then.
   */
  public Merge(Iterator<List<SliceReader>> stages, List<SortKey> order, Context context) {
    this.stages = stages;
    this.order = order;
    this.context = context;
    this.heads = new PriorityQueue<>(2, (a, b) -> SortKey.compare(order, a.keys(), b.keys()));
  }

  /**
   * Leaves out the first rows, of which none has been asked for yet. A slice that is alone in its
   * stage need not read them.
   */
  public void skip(long count) {
    toSkip = count;
  }

  @Override
  protected @Nullable Fields computeNext() {
    for (take(); taken != null && toSkip > 0; toSkip--) {
      take();
    }
    return taken == null ? endOfData() : taken.row();
  }

  private void take() {
    if (taken != null) {
      advance(taken.slice(), /* alone= */ heads.isEmpty());
    }
    while (heads.isEmpty() && stages.hasNext()) {
      List<SliceReader> slices = stages.next();
      if (slices.size() == 1 && toSkip > 0 && taken == null) {
        toSkip -= slices.get(0).advance(toSkip);
      }
      slices.forEach(slice -> advance(slice, /* alone= */ slices.size() == 1));
    }
    taken = heads.poll();
  }

  private void advance(SliceReader slice, boolean alone) {
    Fields row = slice.poll();
    if (row != null) {
      heads.add(new Head(slice, row, alone ? List.of() : SortKey.valuesOf(order, row, context)));
    }
  }

  /**
   * Passes, unread as far as it can, the rest of the rows that share {@code partition} with {@code
   * member}. The order starts with those keys.
   */
  public void skipPartition(List<SortKey> partition, Fields member) {
    Runs runs = new Runs(partition, context);
    runs.take(member);
    if (taken != null && runs.continues(taken.row())) {
      taken.slice().skipPartition();
      while (!heads.isEmpty() && runs.continues(heads.element().row())) {
        SliceReader slice = heads.remove().slice();
        slice.skipPartition();
        advance(slice, /* alone= */ false);
      }
    }
  }
}
