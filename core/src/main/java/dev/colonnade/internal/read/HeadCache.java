package dev.colonnade.internal.read;

import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.values.Kind;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The ends of rows that were read lately, ready-made for the Java API and for statements.
 * Thread-safe, and a hit takes no lock.
 *
 * <p>A commit removes the entries that it reaches before it becomes visible. A read that overlaps a
 * commit is not kept. So an entry is never older than anything that a reader could have seen.
 */
public final class HeadCache implements CommitWatcher {
  /**
   * Makes what a reader wants of the records of a head. There is one constant for each kind of
   * reader.
   */
  public interface Form<T> {
    /**
     * Returns an immutable list. If it {@code isKept}, its items are read many times, by any
     * thread.
     */
    List<T> of(List<StoredRecord> records, boolean isKept);
  }

  /** A longer head is never kept. */
  public static final int MOST_COLUMNS = 256;

  /** Roughly what the heap spends on an entry, on a column, and on a field besides its bytes. */
  private static final int ENTRY_BYTES = 240;

  private static final int COLUMN_BYTES = 140;
  private static final int FIELD_BYTES = 32;

  private final RecordSource source;
  private final Set<Form<?>> forms = new HashSet<>();
  private final long budget;
  private final Map<End, Entry<?>> entries = new ConcurrentHashMap<>();
  private Iterator<Entry<?>> hand = Collections.emptyIterator();
  private long used;

  /** Odd during a commit. */
  private volatile long version;

  /** Keeps about {@code budget} bytes. */
  public HeadCache(RecordSource source, long budget) {
    this.source = source;
    this.budget = budget;
  }

  /**
   * Returns the first or last {@code count} columns of the row whose keys start with {@code row}.
   */
  public <T> List<T> head(Form<T> form, Layout layout, byte[] row, boolean reversed, int count) {
    End end = new End(form, layout.table().id(), row, reversed);
    @SuppressWarnings("unchecked") // Its form made it.
    Entry<T> entry = (Entry<T>) entries.get(end);
    if (entry != null
        && entry.layout == layout
        && (entry.whole || count <= entry.columns.size())
        && entry.holdsAt(source)) {
      if (!entry.hit) {
        entry.hit = true;
      }
      return count < entry.columns.size() ? entry.columns.subList(0, count) : entry.columns;
    }
    long before = version;
    RecordSource.Head head = source.head(layout, Span.of(row), reversed, count);
    long weight =
        budget == 0 || count > MOST_COLUMNS
            ? Long.MAX_VALUE
            : weigh(head.records(), layout) + row.length;
    boolean keep = weight <= budget / 4 && before % 2 == 0;
    List<T> columns = form.of(head.records(), keep);
    if (keep) {
      keep(new Entry<>(end, layout, head, columns, columns.size() < count, weight), before);
    }
    return columns;
  }

  /**
   * As {@link #head}, with all that tie with the last of those; or null if they are too many to
   * keep. Any that follow may be there too.
   */
  public <T> @Nullable List<T> headWithTies(
      Form<T> form, Layout layout, byte[] row, boolean reversed, int count, BiPredicate<T, T> tie) {
    for (int more = 1; count <= MOST_COLUMNS - more; more *= 4) {
      List<T> head = head(form, layout, row, reversed, count + more);
      if (count == 0
          || head.size() < count + more
          || !tie.test(head.get(count - 1), head.get(head.size() - 1))) {
        return head;
      }
    }
    return null;
  }

  private static long weigh(List<StoredRecord> records, Layout layout) {
    boolean nested =
        layout.fields().stream()
            .map(field -> field.type().kind())
            .anyMatch(kind -> kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.ANY);
    long weight = ENTRY_BYTES;
    for (StoredRecord record : records) {
      // One byte of an array can be an object of its own.
      weight +=
          COLUMN_BYTES
              + (long) FIELD_BYTES * (layout.fields().size() - layout.keySize())
              + record.cell().key().length
              + (nested ? 40L : 2L) * record.cell().payload().length;
    }
    return weight;
  }

  private synchronized void keep(Entry<?> entry, long readAt) {
    if (version != readAt) {
      return;
    }
    remove(entry);
    // Second chance: the hand passes over an entry once if it has been hit since the last round.
    for (int spared = 0; used + entry.weight > budget; ) {
      hand = hand.hasNext() ? hand : entries.values().iterator();
      Entry<?> next = hand.next();
      if (next.hit && spared++ < entries.size()) {
        next.hit = false;
      } else {
        remove(next);
      }
    }
    entries.put(entry, entry);
    forms.add(entry.form);
    used += entry.weight;
  }

  private void remove(End end) {
    Entry<?> removed = entries.remove(end);
    used -= removed == null ? 0 : removed.weight;
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Commits come one at a time.
  public synchronized void before(@Nullable List<Change> changes) {
    version++;
    if (changes == null) {
      entries.clear();
      used = 0;
      return;
    }
    for (int i = 0; i < changes.size() && used > 0; i++) {
      Change change = changes.get(i);
      byte[] row = change.layout().rowFieldsOf(change.key());
      for (Form<?> form : forms) {
        removeIfReached(
            new End(form, change.layout().table().id(), row, /* reversed= */ false), change.key());
        removeIfReached(
            new End(form, change.layout().table().id(), row, /* reversed= */ true), change.key());
      }
    }
  }

  private void removeIfReached(End end, byte[] key) {
    Entry<?> entry = entries.get(end);
    if (entry != null
        && (entry.whole
            || Arrays.compareUnsigned(key, entry.lastKey) * (end.reversed ? -1 : 1) <= 0)) {
      remove(end);
    }
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Commits come one at a time.
  public void after() {
    version++;
  }

  /** One end of one row. */
  private static class End implements Comparable<End> {
    final Form<?> form;
    final int table;
    final byte[] row;
    final boolean reversed;

    End(Form<?> form, int table, byte[] row, boolean reversed) {
      this.form = form;
      this.table = table;
      this.row = row;
      this.reversed = reversed;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
      return other instanceof End that
          && form == that.form
          && table == that.table
          && reversed == that.reversed
          && Arrays.equals(row, that.row);
    }

    @Override
    public final int hashCode() {
      int hash = reversed ? ~table : table;
      for (byte b : row) {
        // Arrays.hashCode multiplies by 31, under which the bytes of neighbouring numbers collide.
        hash = 257 * hash + (b & 0xff);
      }
      return hash;
    }

    @Override
    public final int compareTo(End other) {
      return Arrays.compareUnsigned(row, other.row);
    }
  }

  /** Its own key in the map, which saves a hit one visit to memory. */
  private static final class Entry<T> extends End {
    final Layout layout;
    final List<T> columns;
    final boolean whole;
    final byte[] lastKey;
    final long weight;

    /** The seconds during which no expiry changes the answer. */
    final long from;

    final long until;
    volatile boolean hit;

    Entry(
        End end,
        Layout layout,
        RecordSource.Head head,
        List<T> columns,
        boolean whole,
        long weight) {
      super(end.form, end.table, end.row, end.reversed);
      this.layout = layout;
      this.columns = columns;
      this.whole = whole;
      this.lastKey = whole ? end.row : Iterables.getLast(head.records()).cell().key();
      this.weight = weight;
      this.from = head.since();
      this.until =
          head.records().stream()
              .mapToLong(record -> record.cell().expiresAt())
              .filter(second -> second != Cell.NEVER)
              .min()
              .orElse(Long.MAX_VALUE);
    }

    boolean holdsAt(RecordSource source) {
      if (from == Long.MIN_VALUE && until == Long.MAX_VALUE) {
        return true;
      }
      long now = source.second();
      return from <= now && now < until;
    }
  }
}
