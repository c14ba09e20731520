package dev.colonnade.internal.count;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.internal.codec.Layout;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A {@link CountLog} in the order of its keys, which tells by how much any stretch has changed.
 * Immutable.
 */
public final class Backlog {
  /** That of an empty journal. */
  public static final Backlog EMPTY = new Backlog(-1, new Numbered[0]);

  /** {@code number} is its place in the journal. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Numbered(byte[] key, boolean added, int number) {}

  /** The latest backlog of each view of one store. Thread-safe. */
  public static final class Latest {
    private final Supplier<Map<Layout, Backlog>> byView =
        Suppliers.memoize(() -> new MapMaker().weakKeys().makeMap());

    /** Knows none yet. */
    public Latest() {}

    /** Returns that which {@code cells} have, which are committed. */
    public Backlog of(Layout view, CellReader cells) {
      CountLog journal = CountLog.read(view, cells);
      if (journal.size() == 0) {
        return EMPTY;
      }
      Backlog known = byView.get().getOrDefault(view, EMPTY);
      Backlog wanted =
          (known.generation == journal.generation() ? known : EMPTY).asOf(journal, cells);
      if (wanted.generation > known.generation
          || (wanted.generation == known.generation
              && wanted.changes.length > known.changes.length)) {
        byView.get().put(view, wanted);
      }
      return wanted;
    }
  }

  private final long generation;
  private final Numbered[] changes;

  /** For each index, the entries that the changes before it add. */
  private final int[] sums;

  private Backlog(long generation, Numbered[] changes) {
    this.generation = generation;
    this.changes = changes;
    this.sums = new int[changes.length + 1];
    for (int i = 0; i < changes.length; i++) {
      sums[i + 1] = sums[i] + (changes[i].added() ? 1 : -1);
    }
  }

  private Backlog asOf(CountLog journal, CellReader cells) {
    if (journal.size() == changes.length) {
      return this;
    } else if (journal.size() < changes.length) {
      return new Backlog(
          generation,
          Stream.of(changes)
              .filter(each -> each.number() < journal.size())
              .toArray(Numbered[]::new));
    }
    Numbered[] all = Arrays.copyOf(changes, journal.size());
    int size = changes.length;
    for (CountLog.Entry entry : journal.since(size, cells)) {
      int at = search(all, entry.key(), 0, 0, size);
      System.arraycopy(all, at, all, at + 1, size - at);
      all[at] = new Numbered(entry.key(), entry.added(), size++);
    }
    return new Backlog(journal.generation(), all);
  }

  /** Returns the index of the first change that is not before a cut. */
  int indexOf(Cut cut) {
    byte[] ceiling = changes.length == 0 ? null : cut.ceiling();
    return ceiling == null ? changes.length : search(changes, ceiling, 0, 0, changes.length);
  }

  /**
   * Returns the index at which each child of a node starts, and then {@code to}. The changes
   * between the two indexes are the node's.
   */
  int[] divide(CountNode node, CountedRow row, int from, int to) {
    int[] starts = new int[node.children().size() + 1];
    starts[0] = from;
    for (int i = 1; i < starts.length - 1; i++) {
      starts[i] =
          search(changes, node.children().get(i).start(), row.row.length, starts[i - 1], to);
    }
    starts[starts.length - 1] = to;
    return starts;
  }

  /** Returns how many entries the changes between two indexes add. */
  int sum(int from, int to) {
    return sums[to] - sums[from];
  }

  private static int search(Numbered[] changes, byte[] position, int offset, int from, int to) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      byte[] key = changes[middle].key();
      if (Arrays.compareUnsigned(key, offset, key.length, position, 0, position.length) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
