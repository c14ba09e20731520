package dev.colonnade.internal.operator;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.sort.SpooledCells;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The right side of a join, by its keys. Rows that share a key stay in the order in which they
 * came. What outgrows the heap is sorted into a temporary file instead. Not thread-safe.
 */
public final class HashTable {
  /** Roughly what the heap spends on a key, besides its values. */
  private static final int ENTRY_BYTES = 56;

  private static final int STRIDE = 4096;

  private final HashKey key;
  private final RowCodec codec;
  private final boolean keepsNulls;
  private final Workspace workspace;
  private final Workspace.Allowance allowance;

  /** Each value is a row, or a list of several. */
  private Map<Object, Object> held = new HashMap<>();

  private @Nullable ExternalSort overflow;
  private @Nullable SpooledCells spool;
  private long given;

  /**
   * A row with a null in its key matches nothing, and is dropped unless the table {@code
   * keepsNulls}.
   */
  public HashTable(HashKey key, RowCodec codec, boolean keepsNulls, Workspace workspace) {
    this.key = key;
    this.codec = codec;
    this.keepsNulls = keepsNulls;
    this.workspace = workspace;
    this.allowance = workspace.newAllowance();
  }

  /** Takes a row if the heap has room for it, and returns whether it had. */
  public boolean offer(Fields row, Context context) {
    Object hashed = key.of(row, context);
    if (!keepsNulls && HashKey.hasNull(hashed)) {
      return true;
    }
    RowCodec.Copy copy = codec.copy(row);
    Object earlier = held.get(hashed);
    if (!allowance.reserve(
        copy.heapBytes() + (earlier == null ? ENTRY_BYTES + RowCodec.heapBytesOf(hashed) : 16))) {
      return false;
    } else if (earlier == null) {
      held.put(hashed, copy);
    } else if (earlier instanceof Several several) {
      several.rows.add(copy);
    } else {
      held.put(hashed, new Several(Lists.newArrayList((Fields) earlier, copy)));
    }
    return true;
  }

  private record Several(List<Fields> rows) {}

  private static Iterator<Fields> rowsOf(@Nullable Object entry) {
    return entry == null
        ? Collections.emptyIterator()
        : entry instanceof Several several
            ? several.rows.iterator()
            : Iterators.singletonIterator((Fields) entry);
  }

  /** Takes all the rows, after which it takes no more. */
  public void fill(Iterator<Fields> rows, Context context) {
    while (rows.hasNext()) {
      Fields row = rows.next();
      if (overflow == null && !offer(row, context)) {
        ExternalSort sort = workspace.newSort(1);
        held.forEach(
            (hashed, entry) ->
                rowsOf(entry)
                    .forEachRemaining(
                        each -> sort.add(HashKey.toBytes(hashed), codec.encode(each))));
        drop();
        overflow = sort;
      }
      if (overflow != null) {
        Object hashed = key.of(row, context);
        if (keepsNulls || !HashKey.hasNull(hashed)) {
          overflow.add(HashKey.toBytes(hashed), codec.encode(row));
        }
      }
    }
    if (overflow != null) {
      spool = workspace.newSpool();
      spool.fill(
          Iterators.transform(
              overflow.sorted(),
              each ->
                  new EncodedRecord(
                      Cut.join(each.key(), Longs.toByteArray(each.origin())),
                      each.payload(),
                      0,
                      0)));
      workspace.release(overflow);
    }
  }

  /** Forgets the rows on the heap. */
  public void drop() {
    held = new HashMap<>();
    allowance.giveBack();
  }

  /** Returns the rows whose keys equal those that {@code probe} has in a context. */
  public Iterator<Fields> find(HashKey probe, Context context) {
    Object hashed = probe.of(Fields.NONE, context);
    return HashKey.hasNull(hashed) ? Collections.emptyIterator() : rowsWith(hashed);
  }

  /**
   * Returns a row that settles {@code probe IN (…)}: one that equals it, or else one for which that
   * is unknown. The table has one key, and keeps nulls.
   */
  public Iterator<Fields> findForIn(HashKey probe, Context context) {
    Object hashed = probe.of(Fields.NONE, context);
    Iterator<Fields> found = HashKey.hasNull(hashed) ? all() : rowsWith(hashed);
    return Iterators.limit(found.hasNext() ? found : rowsWith(HashKey.ofNull()), 1);
  }

  private Iterator<Fields> rowsWith(Object hashed) {
    return spool == null
        ? counted(rowsOf(held.get(hashed)))
        : spooled(spool, Span.of(HashKey.toBytes(hashed)));
  }

  /** Returns all its rows, in any order. */
  public Iterator<Fields> all() {
    return spool == null
        ? Iterators.concat(Iterators.transform(held.values().iterator(), HashTable::rowsOf))
        : spooled(spool, Span.ALL);
  }

  private Iterator<Fields> spooled(SpooledCells cells, Span span) {
    return counted(
        Iterators.transform(
            cells.iterate(span, /* reversed= */ false), cell -> codec.decode(cell.payload())));
  }

  /** A join can work on for hours with no read of the store, and must still be able to stop. */
  private Iterator<Fields> counted(Iterator<Fields> rows) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public Fields next() {
        if (++given % STRIDE == 0) {
          Progress.report(Progress.Stage.READING, 0);
          Progress.stopIfInterrupted();
        }
        return rows.next();
      }
    };
  }

  /**
   * Returns left rows in an order in which their matches are cheap to find. If the table is in a
   * file, that is the order of the file, and the join is a merge.
   *
   * @param probe the keys, as a left row has them
   */
  public Iterator<Fields> inStep(
      Iterator<Fields> left, HashKey probe, RowCodec ofLeft, Workspace scope) {
    if (spool == null) {
      return left;
    }
    ExternalSort sort = scope.newSort(1);
    left.forEachRemaining(
        row -> sort.add(HashKey.toBytes(probe.of(row, scope)), ofLeft.encode(row)));
    return Iterators.transform(sort.sorted(), each -> ofLeft.decode(each.payload()));
  }
}
