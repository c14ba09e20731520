package dev.colonnade.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.CountWalk;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The live records of a selection, read as they are taken. Not thread-safe. */
public final class RecordCursor implements Iterator<StoredRecord> {
  private final RecordReader reader;
  private final Layout layout;
  private final Iterator<Span> spans;
  private final boolean reversed;
  private final SpanPlan plan;
  private final long expected;
  private @Nullable CellCursor cells;
  private @Nullable Span passed;
  private @Nullable StoredRecord next;

  RecordCursor(RecordReader reader, Layout layout, SpanPlan plan, long expected) {
    this.reader = reader;
    this.layout = layout;
    this.spans = plan.spans(reader.cells(), this::isSkipped);
    this.reversed = plan.isReversed();
    this.plan = plan;
    this.expected = expected;
  }

  @Override
  public boolean hasNext() {
    reader.checkOpen();
    while (next == null) {
      if (cells != null && cells.hasNext()) {
        next = reader.pass(layout, cells.next());
      } else if (spans.hasNext()) {
        Span span = spans.next();
        cells = null;
        boolean isWanted = !isSkipped(span) && !span.isEmpty();
        if (isWanted && plan.namesRecords()) {
          Cell cell = reader.cells().get(layout.table(), span.start().prefix());
          next = cell == null ? null : reader.pass(layout, cell);
        } else if (isWanted) {
          cells = new CellCursor(reader.cells(), layout.table(), span, reversed, expected);
        }
      } else {
        return false;
      }
    }
    return true;
  }

  /**
   * Passes up to {@code most} records, and returns how many. Before any has been read, those of a
   * counted view are passed by their counts.
   */
  @CanIgnoreReturnValue
  public long advance(long most) {
    reader.checkOpen();
    long count = 0;
    while (layout.counts() != null
        && plan.namesRows()
        && !plan.namesRecords()
        && count < most
        && cells == null
        && next == null
        && spans.hasNext()) {
      Span span = spans.next();
      if (!span.isEmpty()) {
        CountWalk walk = reader.walk(layout, span, reversed);
        count += walk.pass(most - count);
        Span rest = walk.rest();
        cells =
            rest == null
                ? null
                : new CellCursor(
                    reader.cells(),
                    layout.table(),
                    rest,
                    reversed,
                    LongMath.saturatedAdd(most - count, expected));
      }
    }
    for (; count < most && hasNext(); count++) {
      next = null;
    }
    return count;
  }

  private boolean isSkipped(Span span) {
    return passed != null && passed.encloses(span);
  }

  /** Returns the next record without taking it. */
  public StoredRecord peek() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return requireNonNull(next);
  }

  @CanIgnoreReturnValue
  @Override
  public StoredRecord next() {
    StoredRecord record = peek();
    next = null;
    return record;
  }

  /**
   * Passes, unread, the rest of the records whose keys start with {@code prefix}, as that of the
   * last one taken does.
   */
  public void skip(byte[] prefix) {
    if (next == null || next.startsWith(prefix)) {
      next = null;
      passed = Span.of(prefix);
      if (cells != null) {
        cells.skip(prefix);
      }
    }
  }
}
