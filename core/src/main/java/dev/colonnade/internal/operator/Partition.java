package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.colonnade.engine.Progress;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a window, and the row of it whose results are being computed. Rows that tie in
 * the order of the window are peers. Not thread-safe.
 */
final class Partition implements AutoCloseable {
  /** How many rows are visited between two chances to cancel. */
  private static final int STRIDE = 4096;

  private final PartitionRows rows;
  private final List<SortKey> order;
  private final Workspace workspace;
  private final PartitionRows.Cursor current;
  private List<@Nullable Object> key = List.of();
  private long index = -1;
  private long firstPeer;
  private long peerGroup;
  private long visits;

  Partition(PartitionRows rows, List<SortKey> order, Workspace workspace) {
    this.rows = rows;
    this.order = order;
    this.workspace = workspace;
    this.current = rows.newCursor();
  }

  /** Moves to the next row, and returns whether there is one. */
  boolean advance() {
    rows.dropPassed();
    Fields row = current.at(++index);
    if (row == null) {
      return false;
    }
    List<@Nullable Object> before = key;
    key = SortKey.valuesOf(order, row, workspace);
    if (index > 0 && SortKey.compare(order, before, key) != 0) {
      firstPeer = index;
      peerGroup++;
    }
    visit();
    return true;
  }

  /** Counts a step of work, and now and then lets the run be cancelled. */
  void visit() {
    if (++visits % STRIDE == 0) {
      Progress.report(Progress.Stage.READING, 0);
      Progress.stopIfInterrupted();
    }
  }

  Fields row() {
    return requireNonNull(current.at(index));
  }

  /** Returns the index of the current row, from 0. */
  long index() {
    return index;
  }

  long firstPeer() {
    return firstPeer;
  }

  /** Returns how many groups of peers come before that of the current row. */
  long peerGroup() {
    return peerGroup;
  }

  long size() {
    return rows.size();
  }

  PartitionRows.Cursor newCursor() {
    return rows.newCursor();
  }

  Workspace workspace() {
    return workspace;
  }

  @Nullable Object valueOf(Expr expr, Fields row) {
    return expr.evaluate(row, workspace);
  }

  Extent extentOf(WindowCall.Frame frame) {
    return new Extent(frame);
  }

  /** Where the frame of the current row lies. Neither of its ends ever moves back. */
  final class Extent {
    private final WindowCall.Frame frame;
    private final PartitionRows.Cursor last = rows.newCursor();

    /** The rows before this index are known not to be beyond the frame. */
    private long end;

    private Extent(WindowCall.Frame frame) {
      this.frame = frame;
    }

    /** Returns the index of its first row. If it is empty, that may be beyond its end. */
    long start() {
      return frame.isRange() && frame.start() == 0
          ? firstPeer
          : Math.max(0, LongMath.saturatedAdd(index, frame.start()));
    }

    /** Returns the index after its last row. */
    long end() {
      extendTo(Long.MAX_VALUE);
      return end;
    }

    /** Returns whether a row is not beyond its end, and reads no further than that row. */
    boolean reaches(long wanted) {
      extendTo(wanted);
      return wanted < end;
    }

    private void extendTo(long wanted) {
      boolean endsWithPeers = frame.isRange() && frame.end() == 0;
      long most =
          endsWithPeers ? wanted : Math.min(wanted, LongMath.saturatedAdd(index, frame.end()));
      for (; end <= most; end++) {
        Fields row = last.at(end);
        if (row == null || (endsWithPeers && end > index && !isPeer(row))) {
          return;
        }
        visit();
      }
    }

    /** Notes that it is asked about no later row than before. */
    void stop() {
      last.stop();
    }
  }

  private boolean isPeer(Fields row) {
    return SortKey.compare(order, key, SortKey.valuesOf(order, row, workspace)) == 0;
  }

  @Override
  public void close() {
    rows.close();
  }
}
