package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store remembers of a family in order to reclaim its space. docs/format.md has its bytes.
 *
 * @param sweptCells the key up to which the sweep has looked at cells; empty at the start of a
 *     round
 * @param sweptTombstones the same for tombstones
 * @param takesTimestamps whether a write has ever brought its own timestamp, and so could be late
 * @param horizon stands for all that was removed without a tombstone: a write that it would hide
 *     cannot be told from one that was never overwritten. Or null.
 */
public record TableNote(
    Bytes sweptCells, Bytes sweptTombstones, boolean takesTimestamps, @Nullable Tombstone horizon) {
  private static final Bytes START = Bytes.copyOf(new byte[0]);
  private static final TableNote BLANK = new TableNote(START, START, false, null);

  /** Returns the note on a table. */
  public static TableNote of(Table table, CellReader cells) {
    byte[] bytes = cells.note(table);
    if (bytes == null) {
      return BLANK;
    }
    Tuple stored = StoredTuples.at(bytes, TupleFormat.ANY);
    return new TableNote(
        stored.get(0, Bytes.class),
        stored.get(1, Bytes.class),
        stored.get(2, Boolean.class),
        stored.size() < 5
            ? null
            : new Tombstone(Span.ALL, stored.get(3, Long.class), stored.get(4, Long.class)));
  }

  /** Stores this in place of {@code old}, unless it says the same. */
  public void replace(TableNote old, Table table, Engine.Transaction transaction) {
    if (!equals(old)) {
      List<Object> fields = new ArrayList<>(List.of(sweptCells, sweptTombstones, takesTimestamps));
      if (horizon != null) {
        Collections.addAll(fields, horizon.timestamp(), horizon.second());
      }
      transaction.putNote(table, Tuple.copyOf(fields).toBytes());
    }
  }

  /** Returns this with the sweep at other keys. */
  public TableNote sweptTo(byte[] cells, byte[] tombstones) {
    return new TableNote(Bytes.copyOf(cells), Bytes.copyOf(tombstones), takesTimestamps, horizon);
  }

  /** Returns this with a horizon that also stands for {@code lost}. */
  public TableNote without(Tombstone lost) {
    Tombstone other = requireNonNullElse(horizon, lost);
    return new TableNote(
        sweptCells,
        sweptTombstones,
        takesTimestamps,
        new Tombstone(
            Span.ALL,
            Math.max(lost.timestamp(), other.timestamp()),
            Math.max(lost.second(), other.second())));
  }

  TableNote takingTimestamps() {
    return new TableNote(sweptCells, sweptTombstones, true, horizon);
  }
}
