package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.ExpiredRuns;
import java.util.List;

/**
 * Removes expired records and lapsed tombstones of one family, in one transaction.
 *
 * <p>An expired record acts as a delete: it hides older writes that come late. A tombstone for each
 * would take as much room as the record did, so only a family that has been given timestamps gets
 * them. In any other, a crowd of expired records moves the {@linkplain TableNote#horizon horizon},
 * and a few stay where they are.
 */
public final class Purge {
  private final CellWriter cells;
  private final Layout family;
  private final long second;
  private final TableNote before;
  private TableNote note;

  /** Judges by the present second of {@code transaction}. */
  public Purge(WriteTransaction transaction, Layout family) {
    this(transaction, family, transaction.second());
  }

  Purge(WriteTransaction transaction, Layout family, long second) {
    this.cells = transaction.cells();
    this.family = family;
    this.second = second;
    this.before = TableNote.of(family.table(), cells.transaction());
    this.note = before;
  }

  /**
   * Removes those of {@code present} that have expired, and returns how many.
   *
   * @param evenFew whether a few go too, and leave tombstones
   */
  @CanIgnoreReturnValue
  public int removeExpired(List<Cell> present, boolean evenFew) {
    List<Cell> expired = present.stream().filter(cell -> !cell.isLiveAt(second)).toList();
    boolean crowd = expired.size() >= ExpiredRuns.CROWD;
    int removed = 0;
    for (Cell cell : expired) {
      if (crowd
          || evenFew
          || note.takesTimestamps()
          || Tombstone.ofExpired(cell).hasLapsedAt(second)) {
        remove(cell, /* amongMany= */ crowd);
        removed++;
      }
    }
    return removed;
  }

  /** For a family in which every record goes as soon as it expires. */
  void removeIfExpired(Cell cell) {
    if (!cell.isLiveAt(second)) {
      remove(cell, /* amongMany= */ true);
    }
  }

  private void remove(Cell cell, boolean amongMany) {
    Tombstone tombstone = Tombstone.ofExpired(cell);
    if (!tombstone.hasLapsedAt(second)) {
      if (amongMany && !note.takesTimestamps()) {
        note = note.without(tombstone);
      } else {
        cells.transaction().putTombstone(family.table(), tombstone);
      }
    }
    cells.purge(family, cell);
  }

  /** Removes those of the first {@code count} tombstones after a key that have lapsed. */
  public Step removeLapsed(byte[] after, int count) {
    List<Tombstone> some =
        ImmutableList.copyOf(
            Iterators.limit(cells.transaction().tombstones(family.table(), from(after)), count));
    List<Tombstone> lapsed = some.stream().filter(each -> each.hasLapsedAt(second)).toList();
    lapsed.forEach(each -> cells.transaction().removeTombstone(family.table(), each));
    byte[] next = some.size() < count ? null : Iterables.getLast(some).span().end().ceiling();
    return new Step(lapsed.size(), requireNonNullElse(next, new byte[0]));
  }

  /** Looks at the next {@code count} cells and tombstones, from where the last sweep stopped. */
  public Step sweep(int count) {
    CellReader.Chunk chunk =
        cells
            .transaction()
            .read(
                family.table(),
                from(note.sweptCells().toByteArray()),
                /* reversed= */ false,
                count);
    byte[] next = chunk.more() ? Cut.after(Iterables.getLast(chunk.cells()).key()).ceiling() : null;
    Step ofTombstones = removeLapsed(note.sweptTombstones().toByteArray(), count);
    Step ofCells =
        new Step(
            removeExpired(chunk.cells(), /* evenFew= */ false),
            requireNonNullElse(next, new byte[0]));
    note = note.sweptTo(ofCells.next(), ofTombstones.next());
    return new Step(
        ofCells.removed() + ofTombstones.removed(), Cut.join(ofCells.next(), ofTombstones.next()));
  }

  private static Span from(byte[] key) {
    return new Span(Cut.before(key), Span.ALL.end());
  }

  /** Stores what it has to remember. */
  public void finish() {
    note.replace(before, family.table(), cells.transaction());
  }

  /**
   * How a step went.
   *
   * @param next where the next one starts; empty if this one came to the end
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Step(int removed, byte[] next) {
    /** Returns whether there is no next. */
    public boolean reachedEnd() {
      return next.length == 0;
    }
  }
}
