package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.SpooledCells;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition, by their index. They are read when a cursor first asks for them, and
 * dropped when all cursors have passed them. If those in between outgrow the heap, the rest of the
 * partition goes to a temporary file. Not thread-safe.
 */
final class PartitionRows implements AutoCloseable {
  private final Iterator<Fields> input;
  private final RowCodec codec;
  private final Workspace workspace;
  private final Workspace.Allowance allowance;
  private final List<Cursor> cursors = new ArrayList<>();

  /** The rows from the index {@link #first} on. */
  private final List<RowCodec.Copy> held = new ArrayList<>();

  private long first;
  private long read;

  /** Bytes that were reserved for rows that have been dropped since. */
  private long spare;

  private @Nullable SpooledCells spool;

  PartitionRows(Iterator<Fields> input, RowCodec codec, Workspace workspace) {
    this.input = input;
    this.codec = codec;
    this.workspace = workspace;
    this.allowance = workspace.newAllowance();
  }

  /** Keeps the rows from where it is. All cursors are made before {@link #dropPassed} is called. */
  final class Cursor {
    private long index = -1;
    private @Nullable Fields row;
    private @Nullable Iterator<Cell> spooled;

    /**
     * Moves to a row, and returns it, or null if the partition is shorter. It may move back only as
     * far as another cursor is.
     */
    @Nullable Fields at(long wanted) {
      if (wanted != index) {
        row =
            !has(wanted)
                ? null
                : wanted < first + held.size() ? held.get((int) (wanted - first)) : load(wanted);
        index = wanted;
      }
      return row;
    }

    private Fields load(long wanted) {
      if (spooled == null || wanted != index + 1 || index < first + held.size()) {
        Span rest = new Span(Cut.before(Longs.toByteArray(wanted)), Span.ALL.end());
        spooled = requireNonNull(spool).iterate(rest, /* reversed= */ false);
      }
      return codec.decode(spooled.next().payload());
    }

    /** Notes that it will stay at its row, and so needs no other. */
    void stop() {
      cursors.remove(this);
    }
  }

  Cursor newCursor() {
    Cursor cursor = new Cursor();
    cursors.add(cursor);
    return cursor;
  }

  /** Returns how many rows there are, for which it reads them all. */
  long size() {
    readUpTo(Long.MAX_VALUE);
    return read;
  }

  private boolean has(long index) {
    readUpTo(index);
    return index < read;
  }

  private void readUpTo(long index) {
    while (read <= index && input.hasNext()) {
      RowCodec.Copy row = codec.copy(input.next());
      spare -= row.heapBytes();
      if (spare >= 0 || allowance.reserve(-spare)) {
        spare = Math.max(0, spare);
        held.add(row);
        read++;
      } else {
        spool = workspace.newSpool();
        spool.fill(
            Iterators.transform(
                Iterators.concat(Iterators.singletonIterator(row), input),
                each -> new EncodedRecord(Longs.toByteArray(read++), codec.encode(each), 0, 0)));
      }
    }
  }

  /** Drops the rows that no cursor needs, once they are half of those on the heap. */
  void dropPassed() {
    long passed = held.size();
    for (Cursor cursor : cursors) {
      passed = Math.min(passed, cursor.index - first);
    }
    if (passed > held.size() / 2) {
      List<RowCodec.Copy> dropped = held.subList(0, (int) passed);
      for (RowCodec.Copy row : dropped) {
        spare += row.heapBytes();
      }
      dropped.clear();
      first += passed;
    }
  }

  @Override
  public void close() {
    allowance.giveBack();
    if (spool != null) {
      workspace.release(spool);
    }
  }
}
