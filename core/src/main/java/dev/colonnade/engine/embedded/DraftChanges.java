package dev.colonnade.engine.embedded;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;

/** See {@link Engine#draft}. Cells are put and removed as they come, and no tombstones are kept. */
final class DraftChanges extends StoredCells implements Engine.Draft {
  private final Storage.Snapshot below;
  private final PendingChanges pending;

  private DraftChanges(Storage.Snapshot below, PendingChanges pending) {
    super(pending);
    this.below = below;
    this.pending = pending;
  }

  /** Takes ownership of {@code snapshot}. */
  static DraftChanges over(Storage.Snapshot snapshot) {
    return new DraftChanges(snapshot, new PendingChanges(snapshot));
  }

  @Override
  public void put(Table table, Cell cell) {
    pending.put(table.id(), CellFormat.keyOf(cell.key()), CellFormat.valueOf(cell));
  }

  @Override
  public void remove(Table table, byte[] key, long timestamp) {
    pending.remove(table.id(), CellFormat.keyOf(key));
  }

  @Override
  public void putTombstone(Table table, Tombstone tombstone) {}

  @Override
  public void close() {
    below.close();
  }
}
