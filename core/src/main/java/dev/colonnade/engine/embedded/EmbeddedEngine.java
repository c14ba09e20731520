package dev.colonnade.engine.embedded;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An engine over a {@link Storage}, which it owns.
 *
 * <p>Conflicts are settled when a cell is written, so the storage holds winners only and a read is
 * a plain scan. A write that is newer than every earlier one needs no read to win.
 */
public final class EmbeddedEngine extends StoredCells implements Engine {
  private static final byte[] CATALOG_KEY = "catalog".getBytes(UTF_8);
  private static final byte[] CLOCK_KEY = "clock".getBytes(UTF_8);
  private static final int STEP = 1000;
  private static final long DEFAULT_STAGING_BYTES = 32 << 20;

  private final Storage storage;
  private final long stagingBytes;
  private volatile long lastTimestamp;

  /** Takes ownership of {@code storage}. */
  public EmbeddedEngine(Storage storage) {
    this(storage, Math.min(DEFAULT_STAGING_BYTES, Runtime.getRuntime().maxMemory() / 6));
  }

  /** As above; a large transaction stages its changes whenever they take {@code stagingBytes}. */
  public EmbeddedEngine(Storage storage, long stagingBytes) {
    super(storage);
    this.storage = storage;
    this.stagingBytes = stagingBytes;
    byte[] clock = storage.get(Storage.META, CLOCK_KEY);
    this.lastTimestamp = clock == null ? Long.MIN_VALUE : Longs.fromByteArray(clock);
  }

  /** Returns an empty engine on the heap. */
  public static Engine inMemory() {
    return new EmbeddedEngine(new MemoryStorage());
  }

  @Override
  public byte @Nullable [] catalog() {
    return storage.get(Storage.META, CATALOG_KEY);
  }

  @Override
  public long lastTimestamp() {
    return lastTimestamp;
  }

  @Override
  public void setTables(Collection<Table> tables) {
    storage.setMaps(tables.stream().map(Table::id).collect(toImmutableSet()));
  }

  @Override
  public Snapshot snapshot() {
    return new StoredSnapshot(storage.snapshot());
  }

  @Override
  public Transaction begin(boolean large) {
    return new Changes(new PendingChanges(storage), large);
  }

  @Override
  public void sync() {
    storage.sync();
  }

  @Override
  public void purge(Table table, long second) {
    for (Span rest = Span.ALL; !rest.isEmpty(); ) {
      Chunk chunk = read(table, rest, /* reversed= */ false, STEP);
      Progress.report(Progress.Stage.READING, chunk.cells().size());
      try (Changes changes = new Changes(new PendingChanges(storage), /* large= */ false)) {
        for (Cell cell : chunk.cells()) {
          if (!cell.isLiveAt(second)) {
            // An expired cell acts as a delete, so it goes on hiding older writes.
            changes.delete(
                table, new Tombstone(Span.of(cell.key()), cell.timestamp(), cell.expiresAt()));
          }
        }
        changes.commit();
      }
      if (!chunk.more()) {
        break;
      }
      rest = rest.beyond(Iterables.getLast(chunk.cells()).key(), /* reversed= */ false);
    }
    Iterator<Tombstone> lapsed =
        Iterators.filter(Tombstones.all(storage, table.id()), each -> each.hasLapsedAt(second));
    Iterators.partition(lapsed, STEP).forEachRemaining(some -> forget(table, some));
  }

  private void forget(Table table, List<Tombstone> tombstones) {
    PendingChanges changes = new PendingChanges(storage);
    tombstones.forEach(tombstone -> Tombstones.forget(changes, table.id(), tombstone));
    try (Storage.Write write = storage.write()) {
      write.commit(changes.drain());
    }
  }

  @Override
  public void compact(Table table) {
    storage.compact(table.id());
  }

  @Override
  public void verifyChecksums() {
    storage.verifyChecksums();
  }

  @Override
  public TableSize sizeOf(Table table) {
    return storage.sizeOf(table.id());
  }

  @Override
  public Optional<Path> directory() {
    return storage.directory();
  }

  @Override
  public void close() {
    storage.close();
  }

  private static final class StoredSnapshot extends StoredCells implements Snapshot {
    private final Storage.Snapshot source;

    StoredSnapshot(Storage.Snapshot source) {
      super(source);
      this.source = source;
    }

    @Override
    public Iterator<Tombstone> tombstones(Table table) {
      return Tombstones.all(source, table.id());
    }

    @Override
    public void close() {
      source.close();
    }
  }

  private final class Changes extends StoredCells implements Transaction {
    private final PendingChanges pending;
    private final boolean large;
    private final Storage.Write write = storage.write();
    private long newest = lastTimestamp;
    private boolean changed;

    Changes(PendingChanges pending, boolean large) {
      super(pending);
      this.pending = pending;
      this.large = large;
    }

    @Override
    public void put(Table table, Cell cell) {
      boolean contested = !table.derived() && cell.timestamp() <= (large ? lastTimestamp : newest);
      if (!contested || wins(table, cell)) {
        pending.put(table.id(), CellFormat.keyOf(cell.key()), CellFormat.valueOf(cell));
        noteChange(cell.timestamp());
      }
    }

    private boolean wins(Table table, Cell cell) {
      Cell present = get(table, cell.key());
      return present == null
          ? !Tombstones.hide(pending, table.id(), cell)
          : cell.supersedes(present);
    }

    @Override
    public void delete(Table table, Tombstone tombstone) {
      if (table.derived()) {
        pending.remove(table.id(), CellFormat.keyOf(tombstone.span().start().prefix()));
      } else {
        removeCells(table, tombstone);
        Tombstones.add(pending, table.id(), tombstone);
      }
      noteChange(tombstone.timestamp());
    }

    private void removeCells(Table table, Tombstone tombstone) {
      CellCursor cells = new CellCursor(this, table, tombstone.span(), /* reversed= */ false, STEP);
      while (cells.hasNext()) {
        Cell cell = cells.next();
        if (cell.timestamp() <= tombstone.timestamp()) {
          pending.remove(table.id(), CellFormat.keyOf(cell.key()));
          noteChange(tombstone.timestamp());
        }
      }
    }

    @Override
    public void putCatalog(byte[] catalog) {
      pending.put(Storage.META, CATALOG_KEY, catalog);
      changed = true;
    }

    private void noteChange(long timestamp) {
      newest = Math.max(newest, timestamp);
      changed = true;
      if (large && pending.heapBytes() >= stagingBytes) {
        // Remembered deletes stay in memory, because the next one may have to split them.
        write.stage(pending.drainBelow(Tombstones.FIRST_KEY));
      }
    }

    @Override
    public void commit() {
      if (newest != lastTimestamp) {
        pending.put(Storage.META, CLOCK_KEY, Longs.toByteArray(newest));
      }
      if (changed) {
        write.commit(pending.drain());
        lastTimestamp = newest;
      }
    }

    @Override
    public void close() {
      write.close();
    }
  }
}
