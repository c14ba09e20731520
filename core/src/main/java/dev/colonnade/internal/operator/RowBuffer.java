package dev.colonnade.internal.operator;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.SpooledCells;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are read many times, in the order in which they came. They are on the heap while there
 * is room, and the rest in a temporary file. Not thread-safe.
 */
final class RowBuffer implements Iterable<Fields>, AutoCloseable {
  private final RowCodec codec;
  private final Workspace workspace;
  private final Workspace.Allowance allowance;
  private final List<Fields> held = new ArrayList<>();
  private @Nullable SpooledCells spool;
  private long size;

  /** Takes all of {@code rows}, and keeps of each what {@code codec} does. */
  RowBuffer(Iterator<Fields> rows, RowCodec codec, Workspace workspace) {
    this.codec = codec;
    this.workspace = workspace;
    this.allowance = workspace.newAllowance();
    while (rows.hasNext()) {
      RowCodec.Copy row = codec.copy(rows.next());
      if (allowance.reserve(row.heapBytes())) {
        held.add(row);
        size++;
      } else {
        spool = workspace.newSpool();
        spool.fill(
            Iterators.transform(
                Iterators.concat(Iterators.singletonIterator(row), rows),
                each -> new EncodedRecord(Longs.toByteArray(size++), codec.encode(each), 0, 0)));
      }
    }
  }

  long size() {
    return size;
  }

  /** Starts at the first row. Any number of iterators may be in use at once. */
  @Override
  public Iterator<Fields> iterator() {
    return spool == null
        ? held.iterator()
        : Iterators.concat(
            held.iterator(),
            Iterators.transform(
                spool.iterate(Span.ALL, /* reversed= */ false),
                cell -> codec.decode(cell.payload())));
  }

  @Override
  public void close() {
    held.clear();
    allowance.giveBack();
    if (spool != null) {
      workspace.release(spool);
    }
  }
}
