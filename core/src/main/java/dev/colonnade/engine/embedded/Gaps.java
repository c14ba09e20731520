package dev.colonnade.engine.embedded;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.colonnade.comparators.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The ranges of one map that a transaction has emptied. Its scans leap over them, so that taking
 * the head of a queue and deleting it costs the same however often that was done before. Not
 * thread-safe.
 */
final class Gaps {
  /** A shorter run of removed keys is passed more quickly than a scan is started again. */
  private static final int LONG_RUN = 16;

  /** Past this many bytes of noted bounds, all are forgotten. */
  private static final long MOST_BYTES = 8 << 20;

  private final RangeSet<Bytes> empty = TreeRangeSet.create();
  private long bytes;

  /** Scans one range of the map. */
  interface Scan {
    void of(byte[] from, byte[] to, StorageReader.Visitor visitor);
  }

  /** Notes that a key has a value now. */
  void fill(byte[] key) {
    if (bytes > 0) {
      empty.remove(range(key, successorOf(key)));
    }
  }

  /** As {@link StorageReader#scan}, by a {@code scan} of each part that may hold something. */
  void scan(byte[] from, byte[] to, boolean reversed, StorageReader.Visitor visitor, Scan scan) {
    RangeSet<Bytes> rest = empty.complement().subRangeSet(range(from, to));
    Finder finder = new Finder(visitor, reversed, /* hasParts= */ bytes > 0);
    for (Range<Bytes> part : reversed ? rest.asDescendingSetOfRanges() : rest.asRanges()) {
      if (!finder.scan(
          part.lowerEndpoint().toByteArray(), part.upperEndpoint().toByteArray(), scan)) {
        break;
      }
    }
    finder.found.forEach(this::add);
  }

  private void add(Range<Bytes> gap) {
    if (bytes > MOST_BYTES) {
      empty.clear();
      bytes = 0;
    }
    empty.add(gap);
    bytes +=
        gap.lowerEndpoint().size() + gap.upperEndpoint().size() + PendingChanges.ENTRY_OVERHEAD;
  }

  private static Range<Bytes> range(byte[] from, byte[] to) {
    return Range.closedOpen(Bytes.copyOf(from), Bytes.copyOf(to));
  }

  private static byte[] successorOf(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Passes entries on to a visitor, and notes the long runs of removed keys between them. */
  private static final class Finder implements StorageReader.Visitor {
    final List<Range<Bytes>> found = new ArrayList<>();
    private final StorageReader.Visitor visitor;
    private final boolean reversed;
    private final boolean hasParts;

    /** What the visitor has taken, to be shown again if a later part restarts it. */
    private final List<Map.Entry<byte[], byte[]>> taken = new ArrayList<>();

    private int takenBefore;
    private byte[] start = {};

    /** The bound, on the side of the start, of what has been passed since the last entry. */
    private byte[] edge = {};

    private int removed;
    private boolean going = true;

    Finder(StorageReader.Visitor visitor, boolean reversed, boolean hasParts) {
      this.visitor = visitor;
      this.reversed = reversed;
      this.hasParts = hasParts;
    }

    /** Scans a part, and returns whether the visitor wants more. */
    boolean scan(byte[] from, byte[] to, Scan scan) {
      takenBefore = taken.size();
      start = reversed ? to : from;
      edge = start;
      scan.of(from, to, this);
      endRunAt(reversed ? from : to);
      return going;
    }

    private void endRunAt(byte[] bound) {
      if (removed >= LONG_RUN) {
        found.add(reversed ? range(bound, edge) : range(edge, bound));
      }
      removed = 0;
    }

    @Override
    public void passRemoved() {
      removed++;
    }

    @Override
    public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
      byte[] at = Arrays.copyOf(key, keyLength);
      byte[] after = successorOf(at);
      endRunAt(reversed ? after : at);
      edge = reversed ? at : after;
      if (hasParts) {
        taken.add(Map.entry(at, Arrays.copyOf(value, valueLength)));
      }
      going = visitor.visit(key, keyLength, value, valueLength);
      return going;
    }

    @Override
    public void restart() {
      edge = start;
      removed = 0;
      taken.subList(takenBefore, taken.size()).clear();
      visitor.restart();
      taken.forEach(visitor::visit);
    }
  }
}
