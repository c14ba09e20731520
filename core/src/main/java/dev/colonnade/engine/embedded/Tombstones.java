package dev.colonnade.engine.embedded;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.DamagedDataException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tombstones of a table. They are kept apart from its cells, so that no read meets them, as
 * spans that never overlap, each under the position of its end; one seek finds the span that covers
 * a key.
 */
final class Tombstones {

  private static final byte[] END_KEY = {CellFormat.TOMBSTONE + 1};
  private static final int PAGE = 1000;

  private Tombstones() {}

  /** Returns whether a tombstone hides {@code cell}. */
  static boolean hide(StorageReader source, int map, Cell cell) {
    return overlapping(source, map, Span.of(cell.key()), 1).stream()
        .anyMatch(tombstone -> tombstone.timestamp() >= cell.timestamp());
  }

  /** Keeps {@code added}. Where it overlaps an earlier one, the later times hold. */
  static void add(PendingChanges changes, int map, Tombstone added) {
    Cut uncovered = added.span().start();
    for (Tombstone old : overlapping(changes, map, added.span(), Integer.MAX_VALUE)) {
      Span shared = old.span().intersect(added.span());
      forget(changes, map, old);
      store(changes, map, old.span().start(), shared.start(), old);
      store(changes, map, shared.end(), old.span().end(), old);
      if (added.timestamp() < old.timestamp() || added.second() < old.second()) {
        store(changes, map, uncovered, shared.start(), added);
        Tombstone later =
            new Tombstone(
                shared,
                Math.max(added.timestamp(), old.timestamp()),
                Math.max(added.second(), old.second()));
        store(changes, map, shared.start(), shared.end(), later);
        uncovered = shared.end();
      }
    }
    store(changes, map, uncovered, added.span().end(), added);
  }

  static void forget(PendingChanges changes, int map, Tombstone tombstone) {
    changes.remove(map, keyOf(tombstone.span().end()));
  }

  static Iterator<Tombstone> in(StorageReader source, int map, Span span) {
    return Iterators.concat(
        new AbstractIterator<Iterator<Tombstone>>() {
          private Span rest = span;

          @Override
          protected @Nullable Iterator<Tombstone> computeNext() {
            List<Tombstone> page = overlapping(source, map, rest, PAGE);
            if (page.isEmpty()) {
              return endOfData();
            }
            rest = new Span(Iterables.getLast(page).span().end(), rest.end());
            return page.iterator();
          }
        });
  }

  private static List<Tombstone> overlapping(StorageReader source, int map, Span span, int limit) {
    byte[] endsAtStart = keyOf(span.start());
    byte[] endsAfterStart = Arrays.copyOf(endsAtStart, endsAtStart.length + 1);
    List<Tombstone> found = new ArrayList<>();
    source.scan(
        map,
        endsAfterStart,
        END_KEY,
        /* reversed= */ false,
        new StorageReader.Visitor() {
          @Override
          public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
            Tombstone tombstone = parse(ByteBuffer.wrap(value, 0, valueLength));
            return hasRoom(tombstone.span().start(), span.end())
                && found.add(tombstone)
                && found.size() < limit;
          }

          @Override
          public void restart() {
            found.clear();
          }
        });
    return found;
  }

  private static void store(PendingChanges changes, int map, Cut start, Cut end, Tombstone times) {
    if (hasRoom(start, end)) {
      ByteBuffer value = ByteBuffer.allocate(26 + start.prefix().length + end.prefix().length);
      value.putLong(times.timestamp()).putLong(times.second());
      for (Cut cut : List.of(start, end)) {
        value.put((byte) (cut.isAfter() ? 1 : 0)).putInt(cut.prefix().length).put(cut.prefix());
      }
      changes.put(map, keyOf(end), value.array());
    }
  }

  private static Tombstone parse(ByteBuffer in) {
    try {
      long timestamp = in.getLong();
      long second = in.getLong();
      return new Tombstone(new Span(parseCut(in), parseCut(in)), timestamp, second);
    } catch (BufferUnderflowException e) {
      throw new DamagedDataException("a tombstone is cut off", e);
    }
  }

  private static Cut parseCut(ByteBuffer in) {
    boolean after = in.get() != 0;
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] prefix = new byte[length];
    in.get(prefix);
    return after ? Cut.after(prefix) : Cut.before(prefix);
  }

  /** Different cuts can have one position: no key lies between "after 1" and "before 2". */
  private static boolean hasRoom(Cut start, Cut end) {
    return Arrays.compareUnsigned(CellFormat.positionOf(start), CellFormat.positionOf(end)) < 0;
  }

  private static byte[] keyOf(Cut end) {
    return CellFormat.tagged(CellFormat.TOMBSTONE, CellFormat.positionOf(end));
  }
}
