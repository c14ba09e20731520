package dev.colonnade.internal.count;

import static java.util.Objects.requireNonNull;

import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.internal.codec.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row of a view and its counts, as a reader has them. */
final class CountedRow {
  /** The first byte of the key of a node. The {@link Journal} has another. */
  static final byte NODE_TAG = 1;

  final Layout view;
  final Table counts;
  final byte[] row;
  final CellReader cells;

  /** {@code row} is the order bytes of its key, with the bucket. */
  CountedRow(Layout view, byte[] row, CellReader cells) {
    this.view = view;
    this.counts = requireNonNull(view.counts());
    this.row = row;
    this.cells = cells;
  }

  byte[] keyOf(long node) {
    KeyWriter out = new KeyWriter();
    out.writeByte(NODE_TAG);
    out.writeRaw(row);
    Varints.write(node, out);
    return out.toByteArray();
  }

  CountNode node(long id) {
    Cell stored = cells.get(counts, keyOf(id));
    if (stored == null && id != CountNode.ROOT) {
      throw new DamagedDataException(
          "the counts of view '" + view.schema().name().name() + "' lack a node", null);
    }
    return stored == null ? CountNode.EMPTY : Varints.decoding(stored.payload(), CountNode::decode);
  }

  /** Returns whether its counts take several nodes. */
  boolean isLong() {
    Cell root = cells.get(counts, keyOf(CountNode.ROOT));
    return root != null && Varints.decoding(root.payload(), CountNode::heightOf) > 0;
  }

  /** Returns the position of a key of this row. */
  byte[] positionOf(byte[] key) {
    return Arrays.copyOfRange(key, row.length, key.length);
  }

  Span span(byte[] start, byte @Nullable [] end) {
    return new Span(
        Cut.before(Cut.join(row, start)),
        end == null ? Cut.after(row) : Cut.before(Cut.join(row, end)));
  }

  /** Starts to read the entries of a stretch, expired or not. */
  CellCursor entries(byte[] start, byte @Nullable [] end) {
    return new CellCursor(
        cells, view.table(), span(start, end), /* reversed= */ false, 2 * CountUpdate.STRETCH);
  }

  static boolean isBefore(byte[] position, byte @Nullable [] end) {
    return end == null || Arrays.compareUnsigned(position, end) < 0;
  }
}
