package dev.colonnade.engine.embedded;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.LocalLocks;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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

  private static final long DEFAULT_STAGING_BYTES = 32 << 20;

  private final Storage storage;
  private final long stagingBytes;
  private final LocalLocks locks;
  private final HotCells hot = new HotCells();
  private volatile long lastTimestamp;
  private volatile byte @Nullable [] catalog;

  /** Takes ownership of {@code storage}. */
  public EmbeddedEngine(Storage storage) {
    this(storage, Math.min(DEFAULT_STAGING_BYTES, Runtime.getRuntime().maxMemory() / 12));
  }

  /**
   * Owns {@code storage}. A transaction stages its changes whenever they take {@code stagingBytes}.
   */
  public EmbeddedEngine(Storage storage, long stagingBytes) {
    super(storage);
    this.storage = storage;
    this.stagingBytes = stagingBytes;
    this.locks = new LocalLocks(storage.isWritable());
    this.catalog = storage.get(Storage.META, CATALOG_KEY);
    byte[] clock = storage.get(Storage.META, CLOCK_KEY);
    this.lastTimestamp = clock == null ? Long.MIN_VALUE : Longs.fromByteArray(clock);
  }

  /** Returns an empty engine on the heap. */
  public static Engine inMemory() {
    return new EmbeddedEngine(new MemoryStorage());
  }

  @Override
  public byte @Nullable [] catalog() {
    return catalog;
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
    return new StoredSnapshot(hot.version(), storage.snapshot());
  }

  @Override
  public Locks locks() {
    return locks;
  }

  @Override
  public Transaction begin() {
    Storage.Write write = storage.write();
    return new Changes(write, new PendingChanges(write));
  }

  @Override
  public void sync() {
    storage.sync();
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
  public boolean isWritable() {
    return storage.isWritable();
  }

  @Override
  public Optional<Path> directory() {
    return storage.directory();
  }

  @Override
  public void close() {
    locks.close();
    storage.close();
  }

  private final class StoredSnapshot extends StoredCells implements Snapshot {
    private final long version;
    private final Storage.Snapshot source;

    StoredSnapshot(long version, Storage.Snapshot source) {
      super(source);
      this.version = version;
      this.source = source;
    }

    @Override
    byte @Nullable [] valueOf(Table table, byte[] key) {
      return table.hot() ? hot.get(source, version, table.id(), key) : super.valueOf(table, key);
    }

    @Override
    public @Nullable Cell getHot(Table table, byte[] key) {
      return cellOf(key, hot.get(source, version, table.id(), CellFormat.keyOf(key)));
    }

    @Override
    public void close() {
      source.close();
    }
  }

  private final class Changes extends StoredCells implements Transaction {
    private static final int DELETE_CHUNK = 64;

    private final Storage.Write write;
    private final PendingChanges pending;

    /** For each family, a place after which this transaction has changed nothing. */
    private final Map<Integer, Cut> frontiers = new HashMap<>();

    /** For each family that is loaded, a place after which it had no cells. */
    private final Map<Integer, Cut> ends = new HashMap<>(0);

    /** The tables that had neither cells nor tombstones when a load began. */
    private final Set<Integer> blank = new HashSet<>();

    private long newest = lastTimestamp;
    private byte @Nullable [] newCatalog;
    private boolean staged;

    Changes(Storage.Write write, PendingChanges pending) {
      super(pending);
      this.write = write;
      this.pending = pending;
    }

    @Override
    public void expectLoad(Table family, boolean reads) {
      if (reads) {
        List<Cell> last = read(family, Span.ALL, /* reversed= */ true, 1).cells();
        ends.put(family.id(), last.isEmpty() ? Span.ALL.start() : Cut.after(last.get(0).key()));
        if (last.isEmpty() && !tombstones(family, Span.ALL).hasNext()) {
          blank.add(family.id());
        }
      }
    }

    /** No other transaction can commit meanwhile. */
    @Override
    public @Nullable CellReader sharedFor(Table table) {
      return pending.hasEverChanged(table.id()) ? null : EmbeddedEngine.this;
    }

    /** A load into an empty family, or at the end of one, is spared a search for each record. */
    @Override
    public @Nullable Cell get(Table table, byte[] key) {
      Cut end = ends.get(table.id());
      Cut start = Cut.before(key);
      return end != null
              && end.compareTo(start) <= 0
              && frontiers.getOrDefault(table.id(), end).compareTo(start) <= 0
          ? null
          : super.get(table, key);
    }

    @Override
    byte @Nullable [] valueOf(Table table, byte[] key) {
      return table.hot() && !staged && !pending.hasChanged(table.id(), key)
          ? hot.get(write, hot.version(), table.id(), key)
          : super.valueOf(table, key);
    }

    @Override
    public void put(Table table, Cell cell) {
      if (table.derived() || isUncontested(table, cell) || wins(table, cell)) {
        pending.put(table.id(), CellFormat.keyOf(cell.key()), CellFormat.valueOf(cell));
        noteChange(cell.timestamp());
      }
    }

    /**
     * A load gives all its cells one timestamp, and a rewrite their old ones, but both write them
     * in order.
     */
    private boolean isUncontested(Table table, Cell cell) {
      boolean isFurthest = advance(table, Cut.after(cell.key()));
      return cell.timestamp() > (isFurthest ? lastTimestamp : newest)
          || (isFurthest && blank.contains(table.id()));
    }

    /** Returns whether {@code end} is beyond the frontier, which it then becomes. */
    @CanIgnoreReturnValue
    private boolean advance(Table table, Cut end) {
      Cut frontier = frontiers.get(table.id());
      boolean beyond = frontier == null || frontier.compareTo(end) < 0;
      if (beyond) {
        frontiers.put(table.id(), end);
      }
      return beyond;
    }

    private boolean wins(Table table, Cell cell) {
      Cell present = get(table, cell.key());
      return present == null
          ? !Tombstones.hide(pending, table.id(), cell)
          : cell.supersedes(present);
    }

    @Override
    public void delete(Table table, Tombstone tombstone, Consumer<Cell> removed) {
      CellCursor cells =
          new CellCursor(this, table, tombstone.span(), /* reversed= */ false, DELETE_CHUNK);
      while (cells.hasNext()) {
        Cell cell = cells.next();
        if (cell.timestamp() <= tombstone.timestamp()) {
          remove(table, cell.key(), tombstone.timestamp());
          removed.accept(cell);
        }
      }
      putTombstone(table, tombstone);
    }

    @Override
    public void remove(Table table, byte[] key, long timestamp) {
      pending.remove(table.id(), CellFormat.keyOf(key));
      noteChange(timestamp);
    }

    @Override
    public void putTombstone(Table table, Tombstone tombstone) {
      advance(table, tombstone.span().end());
      Tombstones.add(pending, table.id(), tombstone);
      noteChange(tombstone.timestamp());
    }

    @Override
    public void removeTombstone(Table table, Tombstone tombstone) {
      Tombstones.forget(pending, table.id(), tombstone);
    }

    @Override
    public void putNote(Table table, byte[] note) {
      pending.put(table.id(), NOTE_KEY, note);
    }

    @Override
    public void putCatalog(byte[] bytes) {
      pending.put(Storage.META, CATALOG_KEY, bytes);
      newCatalog = bytes;
    }

    private void noteChange(long timestamp) {
      newest = Math.max(newest, timestamp);
      if (pending.heapBytes() >= stagingBytes) {
        write.stage(pending.drain());
        staged = true;
      }
    }

    @Override
    public void commit() {
      if (newest != lastTimestamp) {
        pending.put(Storage.META, CLOCK_KEY, Longs.toByteArray(newest));
      }
      if (staged || pending.heapBytes() > 0) {
        Map<Integer, Map<byte[], byte[]>> last = pending.drain();
        hot.around(last, staged, () -> write.commit(last));
        lastTimestamp = newest;
        catalog = newCatalog != null ? newCatalog : catalog;
      }
    }

    @Override
    public void close() {
      write.close();
    }
  }
}
