package dev.colonnade.internal.transaction;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One moment of the store, as it would be without the expired records of some families. It is read
 * in the store's place while those cannot be removed, and lasts as long as its readers.
 * Thread-safe.
 */
final class Draft implements RecordSource {
  private final StoreContext context;
  private final Cells cells;
  private final Backlog.Latest backlogs = new Backlog.Latest();

  /** The second at which more of them expire. */
  private final long due;

  Draft(StoreContext context, List<Schedule> schedules) {
    Catalog catalog = context.catalogs().recent();
    this.context = context;
    this.cells =
        new Cells(
            context.engine().snapshot(),
            new UncommittedChanges(timestamp -> false, context::scratchDirectory));
    Cleaner.Cleanable release = RecordReader.closeAfter(this, cells::close);
    try {
      this.due = new WriteTransaction(context, catalog, cells).catchUpFromTheStart(schedules);
    } catch (RuntimeException e) {
      release.clean();
      throw e;
    }
  }

  /** Returns whether nothing more has expired since it was made. */
  boolean isCurrent() {
    return context.second() < due;
  }

  @Override
  public RecordReader read(List<Layout> tables) {
    return latest(tables);
  }

  @Override
  public RecordReader latest(List<Layout> tables) {
    return new RecordReader(this, cells, second());
  }

  @Override
  public Backlog backlogOf(Layout view, CellReader reader) {
    return backlogs.of(view, reader);
  }

  @Override
  public long second() {
    return Math.min(context.second(), due - 1);
  }

  @Override
  public void checkOpen() {
    context.checkOpen();
  }

  /** A transaction that is never committed, and so keeps no tombstones. */
  private record Cells(Engine.Snapshot stored, UncommittedChanges changes)
      implements Engine.Transaction {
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
    public void putTombstone(Table table, Tombstone tombstone) {}

    @Override
    public void delete(Table table, Tombstone tombstone, Consumer<Cell> removed) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void putCatalog(byte[] catalog) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void commit() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
      changes.close();
      stored.close();
    }
  }
}
