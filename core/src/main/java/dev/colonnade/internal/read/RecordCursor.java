package dev.colonnade.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The live records of a selection, read as they are taken. Not thread-safe. */
public final class RecordCursor implements Iterator<StoredRecord> {
  private final RecordReader reader;
  private final Layout layout;
  private final Iterator<Span> spans;
  private final boolean reversed;
  private final long expected;
  private @Nullable CellCursor cells;
  private @Nullable Span passed;
  private @Nullable StoredRecord next;

  RecordCursor(RecordReader reader, Layout layout, SpanPlan plan, long expected) {
    this.reader = reader;
    this.layout = layout;
    this.spans = plan.spans(reader.cells(), this::isSkipped);
    this.reversed = plan.isReversed();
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
        boolean skipped = isSkipped(span);
        cells =
            skipped
                ? null
                : new CellCursor(reader.cells(), layout.table(), span, reversed, expected);
      } else {
        return false;
      }
    }
    return true;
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
