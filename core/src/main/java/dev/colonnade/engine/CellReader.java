package dev.colonnade.engine;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads cells. Those that have expired may be among them; those that were deleted are not. */
public interface CellReader {
  /**
   * The first cells of a span, as they were at one moment.
   *
   * @param more false if the span has no others; true if it may have. Then there is at least one.
   */
  record Chunk(List<Cell> cells, boolean more) {}

  /**
   * How far {@link #pass} came.
   *
   * @param rest what it left of the span, or null if nothing
   */
  record Passed(long count, @Nullable Span rest) {}

  /** Returns the cell with this key, or null. */
  @Nullable Cell get(Table table, byte[] key);

  /** As {@link #get}, for a cell that other readers are likely to want soon. */
  default @Nullable Cell getHot(Table table, byte[] key) {
    return get(table, key);
  }

  /** Returns up to {@code limit} cells from one end of {@code span}; fewer if they are large. */
  Chunk read(Table table, Span span, boolean reversed, int limit);

  /**
   * Returns every cell of a table. The cells of one row come together and in stored order, and the
   * rows in an order of the engine's choosing. Each time bucket counts as a row.
   */
  default Iterator<Cell> scan(Table table) {
    return scan(table, CellScan.Request.ALL);
  }

  /** Starts to read a table from some place on, with its rows in the order of {@link #placeOf}. */
  default CellScan scan(Table table, CellScan.Request request) {
    return new CellCursor(
        this,
        table,
        new Span(request.from(), Span.ALL.end()),
        /* reversed= */ false,
        Math.min(request.expected(), request.expectedOfRow()));
  }

  /**
   * Returns bytes that, put before each key of a row, make the keys sort as a {@linkplain
   * #scan(Table, CellScan.Request) scan} gives them. There are none if that is in stored order.
   *
   * @param key has at least the whole of the row
   */
  default byte[] placeOf(Table table, byte[] key) {
    return new byte[0];
  }

  /**
   * Passes cells at one end of a span within one row, as far as that is cheaper than to read them.
   * It counts those that are live at {@code second}, and passes no more than {@code most} of those.
   */
  default Passed pass(Table table, Span span, boolean reversed, long most, long second) {
    return new Passed(0, span);
  }

  /**
   * Returns, in stored order, the tombstones that overlap a span; or none if the engine does not
   * reveal them.
   */
  default Iterator<Tombstone> tombstones(Table table, Span span) {
    return Collections.emptyIterator();
  }

  /**
   * Returns a reader through which another thread may read a table ahead, or null if there is none.
   * It shows the same cells as this does, for as long as this method goes on giving one.
   */
  default @Nullable CellReader sharedFor(Table table) {
    return null;
  }

  /** Returns roughly how many cells a table has, at the cost of a read or so; or 0 if it cannot. */
  default long estimateCells(Table table) {
    return 0;
  }

  /** Returns the last {@linkplain Engine.Transaction#putNote note} on a table, or null. */
  default byte @Nullable [] note(Table table) {
    return null;
  }
}
