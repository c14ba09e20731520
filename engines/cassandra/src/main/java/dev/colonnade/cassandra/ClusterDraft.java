package dev.colonnade.cassandra;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import org.jspecify.annotations.Nullable;

/** Changes over a cluster's cells that are never sent. See {@link Engine#draft}. */
final class ClusterDraft implements Engine.Draft {
  private final CellReader stored;
  private final UncommittedChanges changes = new UncommittedChanges(timestamp -> false);

  ClusterDraft(CellReader stored) {
    this.stored = stored;
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return changes.over(table, key, stored.get(table, key));
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return changes.read(stored, table, span, reversed, limit);
  }

  @Override
  public void put(Table table, Cell cell) {
    changes.put(table, cell);
  }

  @Override
  public void remove(Table table, byte[] key, long timestamp) {
    changes.remove(table, key, timestamp);
  }

  @Override
  public void putTombstone(Table table, Tombstone tombstone) {
    changes.removeAll(table, tombstone);
  }

  @Override
  public void close() {
    changes.close();
  }
}
