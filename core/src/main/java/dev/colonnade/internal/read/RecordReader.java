package dev.colonnade.internal.read;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.CountWalk;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads records as they are at one moment, until it is closed. Not thread-safe. */
public final class RecordReader implements AutoCloseable {
  private static final Supplier<Cleaner> CLEANER = Suppliers.memoize(Cleaner::create);

  private final RecordSource source;
  private final CellReader cells;
  private final long second;
  private final Consumer<List<ExpiredRuns.Run>> release;
  private final ExpiredRuns expired = new ExpiredRuns();
  private boolean closed;

  /** What has expired by {@code second} is not there. Closing it releases nothing. */
  public RecordReader(RecordSource source, CellReader cells, long second) {
    this(source, cells, second, runs -> {});
  }

  /**
   * Reads as at {@code second}. Closing it calls {@code release}, with where it was slowed by
   * expired cells.
   */
  public RecordReader(
      RecordSource source, CellReader cells, long second, Consumer<List<ExpiredRuns.Run>> release) {
    this.source = source;
    this.cells = cells;
    this.second = second;
    this.release = release;
  }

  /** Returns what closes this, which also happens if a program drops {@code owner} half read. */
  public Cleaner.Cleanable ownedBy(Object owner) {
    return closeAfter(owner, this::close);
  }

  /** As {@link #ownedBy}, for a reader that {@code close} closes along with other things. */
  public static Cleaner.Cleanable closeAfter(Object owner, Runnable close) {
    return CLEANER.get().register(owner, close);
  }

  /** Returns the record with these accepted identity values, or null. */
  public @Nullable StoredRecord get(Layout layout, List<Object> identity) {
    checkOpen();
    return recordOf(layout, cells.get(layout.table(), layout.keyOf(identity)));
  }

  /** As {@link #get}, for values that may be too long for a key, and so name no record. */
  public @Nullable StoredRecord find(Layout layout, List<Object> identity) {
    return find(layout, identity, /* isHot= */ false);
  }

  /** As {@link #find(Layout, List)}. A record that {@code isHot} may be kept for other readers. */
  public @Nullable StoredRecord find(Layout layout, List<Object> identity, boolean isHot) {
    checkOpen();
    byte[] key;
    try {
      key = layout.keyOf(identity);
    } catch (InvalidInputException tooLong) {
      return null;
    }
    return recordOf(
        layout, isHot ? cells.getHot(layout.table(), key) : cells.get(layout.table(), key));
  }

  private @Nullable StoredRecord recordOf(Layout layout, @Nullable Cell cell) {
    return cell != null && cell.isLiveAt(second) ? new StoredRecord(layout, cell) : null;
  }

  /**
   * Starts to read a selection.
   *
   * @param expected how many records the caller will probably take, from each row if it skips rows
   * @throws InvalidInputException if a value in the selection is of the wrong type
   */
  public RecordCursor select(Layout layout, Selection selection, long expected) {
    checkOpen();
    return new RecordCursor(this, layout, new SpanPlan(layout, selection), expected);
  }

  /** Returns how many records a selection has. */
  public long count(Layout layout, Selection selection) {
    return select(layout, selection, Long.MAX_VALUE).advance(Long.MAX_VALUE);
  }

  /** As {@link CellReader#pass}, but by the counts of a view that has them. */
  CellReader.Passed advance(Layout layout, Span span, boolean reversed, long most) {
    if (layout.counts() == null) {
      return cells.pass(layout.table(), span, reversed, most, second);
    }
    CountWalk walk =
        new CountWalk(
            layout,
            span,
            reversed,
            cells,
            source.backlogOf(layout, cells),
            second,
            stretch -> expired.slowedCounting(layout, stretch));
    return new CellReader.Passed(walk.pass(most), walk.rest());
  }

  /** Starts to read every record, with the rows in {@linkplain CellReader#scan any order}. */
  public RecordCursor scan(Layout layout) {
    return scan(layout, CellScan.Request.ALL);
  }

  /** Starts to read records in the order of their {@link ScanPosition}. */
  public RecordCursor scan(Layout layout, CellScan.Request request) {
    checkOpen();
    return new RecordCursor(this, layout, cells.scan(layout.table(), request));
  }

  /** Returns a reader of other cells, to which nothing has expired. It needs no closing. */
  public RecordReader timeless(CellReader others) {
    return new RecordReader(source, others, Long.MIN_VALUE);
  }

  /** Returns the second by which it judges expiry. */
  public long second() {
    return second;
  }

  /** Returns the cells underneath, expired ones among them. */
  public CellReader cells() {
    return cells;
  }

  /** Takes the next cell of a walk, and returns its record unless that has expired. */
  @Nullable StoredRecord pass(Layout layout, Cell cell) {
    if (cell.isLiveAt(second)) {
      expired.passedLive();
      return new StoredRecord(layout, cell);
    }
    expired.passedExpired(layout, cell.key());
    return null;
  }

  /** Throws {@link IllegalStateException} if this or its store has been closed. */
  public void checkOpen() {
    source.checkOpen();
    checkState(!closed, "the cursor is closed");
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release.accept(expired.finish());
    }
  }
}
