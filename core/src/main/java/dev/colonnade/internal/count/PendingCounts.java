package dev.colonnade.internal.count;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.sort.ExternalSort;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries that a transaction has added to counted views and removed from them, until it brings
 * the counts up to date. Not thread-safe.
 */
public final class PendingCounts implements AutoCloseable {
  /** More changes of one view go to its counts at once. */
  private static final int MOST_JOURNALED = 256;

  /** Readers hold a journal in memory. */
  private static final int LONGEST_JOURNALED = 256;

  private final Supplier<Path> scratch;
  private final Map<Layout, Changes> byView = new LinkedHashMap<>(0);

  /** If they are many, they wait in the directory that {@code scratch} gives. */
  public PendingCounts(Supplier<Path> scratch) {
    this.scratch = scratch;
  }

  /**
   * Notes that an entry came or went. {@code views} is how many may be noted at once, and so share
   * the memory.
   */
  public void note(Layout view, byte[] key, boolean added, long expiresAt, int views) {
    if (view.counts() != null) {
      byView.computeIfAbsent(view, unused -> new Changes(view, views)).add(key, added, expiresAt);
    }
  }

  /** Brings the counts up to date, or their journals. */
  public void settle(Engine.Transaction transaction) {
    byView.values().forEach(changes -> changes.settle(transaction));
    close();
  }

  /** Brings the counts of one view up to date, and empties its journal. */
  public void settleForReading(Layout view, Engine.Transaction transaction) {
    try (Changes changes = requireNonNullElseGet(byView.remove(view), () -> new Changes(view, 1))) {
      changes.takeJournal(transaction);
      changes.apply(transaction);
    }
  }

  /** Forgets them. */
  @Override
  public void close() {
    byView.values().forEach(Changes::close);
    byView.clear();
  }

  private final class Changes implements AutoCloseable {
    final Layout view;
    final ExternalSort sort;

    /** The changes, for as long as they could all go to the journal. Then the sort has them. */
    private @Nullable List<CountLog.Entry> few = new ArrayList<>();

    Changes(Layout view, int views) {
      this.view = view;
      this.sort = new ExternalSort(scratch, Math.max(1 << 20, ExternalSort.MEMORY / views));
    }

    void add(byte[] key, boolean added, long expiresAt) {
      if (few != null
          && expiresAt == Cell.NEVER
          && few.size() < MOST_JOURNALED
          && key.length <= LONGEST_JOURNALED) {
        few.add(new CountLog.Entry(key, added));
      } else {
        sortFew();
        sort.add(key, payloadOf(added, expiresAt));
      }
    }

    private void sortFew() {
      if (few != null) {
        few.forEach(entry -> sort.add(entry.key(), payloadOf(entry.added(), Cell.NEVER)));
        few = null;
      }
    }

    /**
     * A row stays long while it has changes in the journal, so the counts of a short one can change
     * without regard to that.
     */
    void settle(Engine.Transaction transaction) {
      long inLongRows = few == null ? -1 : countInLongRows(few, transaction);
      if (few != null && inLongRows == few.size()) {
        CountLog journal = CountLog.read(view, transaction);
        if (journal.size() + few.size() <= CountLog.CAPACITY) {
          journal.append(few, transaction);
          return;
        }
      }
      if (inLongRows != 0) {
        takeJournal(transaction);
      }
      apply(transaction);
    }

    private long countInLongRows(List<CountLog.Entry> entries, CellReader cells) {
      long count = 0;
      byte[] last = null;
      boolean isLong = false;
      for (CountLog.Entry entry : entries) {
        if (last == null || !Cut.startsWith(entry.key(), last)) {
          CountedRow row = rowOf(entry.key(), cells);
          last = row.row;
          isLong = row.isLong();
        }
        count += isLong ? 1 : 0;
      }
      return count;
    }

    void takeJournal(Engine.Transaction transaction) {
      CountLog journal = CountLog.read(view, transaction);
      long origin = -journal.size();
      for (CountLog.Entry entry : journal.since(0, transaction)) {
        sort.add(new EncodedRecord(entry.key(), payloadOf(entry.added(), Cell.NEVER), 0, origin++));
      }
      if (journal.size() > 0) {
        journal.clear(transaction);
      }
    }

    void apply(Engine.Transaction transaction) {
      sortFew();
      PeekingIterator<EncodedRecord> sorted = Iterators.peekingIterator(sort.sortedAhead());
      while (sorted.hasNext()) {
        CountedRow row = rowOf(sorted.peek().key(), transaction);
        new CountUpdate(row, transaction, changesOf(row, sorted)).run();
      }
    }

    private CountedRow rowOf(byte[] key, CellReader cells) {
      return new CountedRow(view, view.prefixOf(key, view.keySize()), cells);
    }

    @Override
    public void close() {
      sort.close();
    }
  }

  private static byte[] payloadOf(boolean added, long expiresAt) {
    byte[] what = {(byte) (added ? 1 : 0)};
    return expiresAt == Cell.NEVER ? what : Cut.join(what, Longs.toByteArray(expiresAt));
  }

  private static Iterator<CountUpdate.Change> changesOf(
      CountedRow row, PeekingIterator<EncodedRecord> sorted) {
    return new AbstractIterator<>() {
      @Override
      protected CountUpdate.@Nullable Change computeNext() {
        if (!sorted.hasNext() || !Cut.startsWith(sorted.peek().key(), row.row)) {
          return endOfData();
        }
        EncodedRecord next = sorted.next();
        byte[] payload = next.payload();
        return new CountUpdate.Change(
            row.positionOf(next.key()),
            payload[0] != 0,
            payload.length == 1 ? CountNode.NO_EXPIRY : ByteBuffer.wrap(payload).getLong(1));
      }
    };
  }
}
