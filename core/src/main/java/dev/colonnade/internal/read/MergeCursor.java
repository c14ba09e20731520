package dev.colonnade.internal.read;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The inner side of a merge join: it finds the records under one key prefix after another by a
 * single scan, for as long as the prefixes rise and lie close together. It finds that out as it
 * goes, so the caller need know neither their order nor the size of the table.
 *
 * <p>Each prefix pays for as many passed cells as a read by key would have cost. When those run
 * out, the scan is given up, and it is tried again only after a longer wait. Not thread-safe.
 */
public final class MergeCursor {
  /** A scan passes about this many cells in the time of a point read, and of a short slice. */
  private static final int CELLS_A_RECORD = 8;

  private static final int CELLS_A_SLICE = 24;

  /** How many prefixes must rise in a row before the first scan. */
  private static final int FIRST_WAIT = 32;

  /** The most that dense prefixes can save up for a gap, in cells. */
  private static final int MOST_CREDIT = 4096;

  /** The records of one prefix are held, so a larger slice is left to the caller. */
  private static final int MOST_BYTES = 1 << 20;

  private static final int CELL_OVERHEAD = 256;

  private final RecordReader reader;
  private final Layout layout;
  private final int fare;

  private byte[] last = {};
  private long rises;
  private long wait = FIRST_WAIT;

  /** The scan, if there is one, with the records that it found under {@link #last}. */
  private @Nullable PeekingIterator<Cell> cells;

  private List<StoredRecord> found = List.of();
  private int credit;

  /**
   * For prefixes of {@code fields} identity fields. The reader's engine must be one that can walk a
   * table in stored order at the cost of a scan.
   */
  public MergeCursor(RecordReader reader, Layout layout, int fields) {
    this.reader = reader;
    this.layout = layout;
    this.fare = fields == layout.identitySize() ? CELLS_A_RECORD : CELLS_A_SLICE;
  }

  /**
   * Returns the live records whose keys start with {@code prefix}, in stored order; or null if the
   * caller had better read them by key.
   */
  public @Nullable List<StoredRecord> under(byte[] prefix) {
    reader.checkOpen();
    int order = Arrays.compareUnsigned(prefix, last);
    last = prefix;
    if (order < 0) {
      giveUp();
    } else if (order > 0) {
      if (++rises >= wait && cells == null) {
        Span rest = new Span(Cut.before(prefix), Span.ALL.end());
        cells =
            Iterators.peekingIterator(
                new CellCursor(reader.cells(), layout.table(), rest, /* reversed= */ false, fare));
        credit = FIRST_WAIT * fare;
      }
      if (cells != null && !(passTo(prefix, cells) && collect(prefix, cells))) {
        giveUp();
      }
    }
    return cells == null ? null : found;
  }

  /** Returns false if the credit ran out first. */
  private boolean passTo(byte[] prefix, PeekingIterator<Cell> scan) {
    credit = Math.min(credit + fare, MOST_CREDIT);
    while (scan.hasNext() && Arrays.compareUnsigned(scan.peek().key(), prefix) < 0) {
      if (--credit < 0) {
        return false;
      }
      scan.next();
    }
    return true;
  }

  /** Returns false if the records are too many to hold. */
  private boolean collect(byte[] prefix, PeekingIterator<Cell> scan) {
    found = new ArrayList<>();
    long bytes = 0;
    while (bytes <= MOST_BYTES && scan.hasNext() && Cut.startsWith(scan.peek().key(), prefix)) {
      Cell cell = scan.next();
      bytes += CELL_OVERHEAD + cell.key().length + cell.payload().length;
      StoredRecord record = reader.pass(layout, cell);
      if (record != null) {
        found.add(record);
      }
    }
    return bytes <= MOST_BYTES;
  }

  private void giveUp() {
    if (cells != null) {
      // A scan that served more prefixes than it waited for was worth trying.
      wait = rises > 2 * wait ? FIRST_WAIT : 2 * wait;
    }
    cells = null;
    found = List.of();
    rises = 0;
  }
}
