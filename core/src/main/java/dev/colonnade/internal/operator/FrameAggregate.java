package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over a frame that moves through one partition. A total or an extreme reads each row
 * as it enters and as it leaves. One that sorts has to read each frame anew.
 */
abstract class FrameAggregate implements WindowCall.Evaluator {
  final Aggregate aggregate;
  final Partition partition;
  final boolean slides;
  private final Partition.Extent extent;

  /** The rows that it has now. */
  long start;

  long end;

  private @Nullable Object result;

  private FrameAggregate(Aggregate aggregate, WindowCall.Frame frame, Partition partition) {
    this.aggregate = aggregate;
    this.partition = partition;
    this.slides = frame.start() != Long.MIN_VALUE;
    this.extent = partition.extentOf(frame);
  }

  static FrameAggregate of(Aggregate aggregate, WindowCall.Frame frame, Partition partition) {
    if (aggregate.sorts()) {
      return new OfSorted(aggregate, frame, partition);
    }
    return aggregate.isExtreme()
        ? new OfExtreme(aggregate, frame, partition)
        : new OfTotal(aggregate, frame, partition);
  }

  /** Takes in the row at {@link #end}. */
  abstract void enter();

  /** Takes out the row at {@link #start}. */
  abstract void leave();

  abstract @Nullable Object result();

  @Override
  public final @Nullable Object next() {
    long before = start + end;
    for (; extent.reaches(end); end++) {
      enter();
    }
    for (long wanted = Math.min(extent.start(), end); start < wanted; start++) {
      leave();
    }
    if (partition.index() == 0 || start + end != before) {
      result = result();
    }
    return result;
  }

  final @Nullable Object valueAt(PartitionRows.Cursor cursor, long index) {
    Fields row = requireNonNull(cursor.at(index));
    return aggregate.argument() == null ? row : partition.valueOf(aggregate.argument(), row);
  }

  /** Returns a cursor for the rows that leave, which keeps none if none ever do. */
  final PartitionRows.Cursor newTrailingCursor() {
    PartitionRows.Cursor cursor = partition.newCursor();
    if (!slides) {
      cursor.stop();
    }
    return cursor;
  }

  private static final class OfTotal extends FrameAggregate {
    private final PartitionRows.Cursor entering = partition.newCursor();
    private final PartitionRows.Cursor leaving = newTrailingCursor();
    private final Total total = aggregate.newTotal();

    OfTotal(Aggregate aggregate, WindowCall.Frame frame, Partition partition) {
      super(aggregate, frame, partition);
    }

    @Override
    void enter() {
      change(valueAt(entering, end), 1);
    }

    @Override
    void leave() {
      change(valueAt(leaving, start), -1);
    }

    private void change(@Nullable Object value, int sign) {
      if (value != null) {
        total.change(value, sign);
      }
    }

    @Override
    @Nullable Object result() {
      return total.result();
    }
  }

  /**
   * The usual queue of candidates, each better than all that follow it, could grow as long as the
   * frame. So it has only the best of each block of rows, and a block is read again, row by row,
   * when the start of the frame comes to it.
   */
  private static final class OfExtreme extends FrameAggregate {
    private static final int BLOCK = 256;

    private record Candidate(long index, Object value) {}

    private final PartitionRows.Cursor entering = partition.newCursor();
    private final PartitionRows.Cursor leaving = newTrailingCursor();
    private final Extreme extreme =
        new Extreme(new ValueOrder(aggregate.result().type()), aggregate.direction());

    /** The candidates among the rows before {@link #split}, and among the blocks from there on. */
    private final Deque<Candidate> ofRows = new ArrayDeque<>();

    private final Deque<Candidate> ofBlocks = new ArrayDeque<>();
    private long split;

    OfExtreme(Aggregate aggregate, WindowCall.Frame frame, Partition partition) {
      super(aggregate, frame, partition);
    }

    @Override
    void enter() {
      offer(ofBlocks, end, valueAt(entering, end), slides ? end - end % BLOCK : 0);
    }

    /** A value is left out if a better one from the index {@code rivals} on stays as long. */
    private void offer(Deque<Candidate> queue, long index, @Nullable Object value, long rivals) {
      if (value != null) {
        while (!queue.isEmpty() && extreme.of(queue.getLast().value(), value).equals(value)) {
          queue.removeLast();
        }
        if (queue.isEmpty() || queue.getLast().index() < rivals) {
          queue.addLast(new Candidate(index, value));
        }
      }
    }

    @Override
    void leave() {
      if (start == split) {
        for (long stop = Math.min(end, start - start % BLOCK + BLOCK); split < stop; split++) {
          offer(ofRows, split, valueAt(leaving, split), split);
        }
        dropBefore(split, ofBlocks);
      }
      dropBefore(start + 1, ofRows);
    }

    private static void dropBefore(long index, Deque<Candidate> queue) {
      if (!queue.isEmpty() && queue.getFirst().index() < index) {
        queue.removeFirst();
      }
    }

    @Override
    @Nullable Object result() {
      Object early = ofRows.isEmpty() ? null : ofRows.getFirst().value();
      return ofBlocks.isEmpty() ? early : extreme.of(early, ofBlocks.getFirst().value());
    }
  }

  private static final class OfSorted extends FrameAggregate {
    private final PartitionRows.Cursor first = partition.newCursor();
    private final PartitionRows.Cursor reading = partition.newCursor();
    private final List<SortKey> byValue =
        SortKey.ascending(List.of(requireNonNull(aggregate.argument())));

    OfSorted(Aggregate aggregate, WindowCall.Frame frame, Partition partition) {
      super(aggregate, frame, partition);
    }

    @Override
    void enter() {}

    @Override
    void leave() {}

    @Override
    @Nullable Object result() {
      Accumulator all = new Accumulator(aggregate, byValue, 1, partition.workspace());
      for (long index = start; index < end; index++) {
        all.add(requireNonNull((index == start ? first : reading).at(index)));
        partition.visit();
      }
      return all.finish();
    }
  }
}
