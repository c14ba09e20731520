package dev.colonnade.internal;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Sharing;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.CatalogChange;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.Timestamps;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A catalog and its records on an engine. Thread-safe: writes take turns, and reads wait for none.
 */
public final class Database implements AutoCloseable {
  private final Engine engine;
  private final @Nullable Sharing sharing;
  private final Clock clock;
  private final ReentrantLock writeLock = new ReentrantLock();
  private final Timestamps timestamps;
  private final List<CommitWatcher> watchers = new CopyOnWriteArrayList<>();
  private volatile Catalog catalog;
  private volatile boolean closed;

  /** On a shared engine: the bytes from which {@link #catalog} was last decoded. */
  private byte @Nullable [] adopted;

  private Database(Engine engine, Clock clock, Catalog catalog) {
    this.engine = engine;
    this.sharing = engine.sharing().orElse(null);
    this.clock = clock;
    this.catalog = catalog;
    this.timestamps = new Timestamps(clock, engine.lastTimestamp());
  }

  /**
   * Opens the database on {@code engine}, which it owns from now on, even if this fails.
   *
   * @param create whether an engine that has no catalog gets an empty one
   */
  public static Database open(Engine engine, Clock clock, boolean create) {
    try {
      byte[] stored = engine.catalog();
      if (stored == null && !create) {
        throw new StoreUnavailableException(
            "the making of this store was interrupted", "run the CREATE, apply or clone again");
      }
      Catalog catalog = stored == null ? Catalog.EMPTY : CatalogFormat.decode(stored);
      if (engine.sharing().isPresent()) {
        Database database = new Database(engine, clock, catalog);
        if (stored == null) {
          database.exclusively(database::storeFirstCatalog);
        }
        return database;
      }
      if (stored == null) {
        storeCatalog(engine, CatalogFormat.encode(catalog));
      }
      // This drops what an interrupted change of the schema left behind.
      engine.setTables(catalog.tables());
      return new Database(engine, clock, catalog);
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Another process may have been quicker. */
  private Catalog storeFirstCatalog() {
    if (engine.catalog() == null) {
      storeCatalog(engine, CatalogFormat.encode(catalog));
    }
    return catalog;
  }

  public static void storeCatalog(Engine engine, byte[] catalog) {
    try (Engine.Transaction transaction = engine.begin(/* large= */ false)) {
      transaction.putCatalog(catalog);
      transaction.commit();
    }
    engine.sync();
  }

  /** Returns the present catalog. */
  public Catalog catalog() {
    checkOpen();
    if (sharing != null) {
      adoptCatalog(sharing);
    }
    return catalog;
  }

  /** Takes on what another process has made of the schema. */
  private synchronized void adoptCatalog(Sharing shared) {
    byte[] stored = shared.recentCatalog();
    if (stored != null && stored != adopted) {
      catalog = CatalogFormat.decode(stored);
      adopted = stored;
    }
  }

  /** Returns whether other processes can write too, so that nothing read may be kept. */
  public boolean isShared() {
    return sharing != null;
  }

  /** Returns the clock by which records are stamped and expire. */
  public Clock clock() {
    return clock;
  }

  /** Returns where temporary files go: beside the data if that is on this machine. */
  public Path scratchDirectory() {
    return engine
        .directory()
        .map(own -> own.resolve(Engine.SCRATCH))
        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Returns whether {@code file}, which need not exist, is among the engine's own. */
  public boolean owns(Path file) throws IOException {
    Path real = file.toFile().getCanonicalFile().toPath();
    return engine.directory().filter(real::startsWith).isPresent();
  }

  /** Fixes the present moment for reading. The caller closes the reader. */
  public RecordReader read() {
    checkOpen();
    Engine.Snapshot snapshot = engine.snapshot();
    return new RecordReader(this, snapshot, second(), snapshot::close);
  }

  /** Returns the record with these accepted identity values, or null. */
  public @Nullable StoredRecord get(Layout layout, List<Object> identity) {
    return latest().get(layout, identity);
  }

  /**
   * The first records of a span.
   *
   * @param since a second before which others would be among them, because those had not expired
   *     yet; or {@code Long.MIN_VALUE}
   */
  public record Head(List<StoredRecord> records, long since) {}

  /** Returns the first {@code limit} records of a span, as they are at one moment. */
  public Head head(Layout layout, Span span, boolean reversed, int limit) {
    RecordReader latest = latest();
    CellReader.Chunk chunk = engine.read(layout.table(), span, reversed, limit);
    List<StoredRecord> records = new ArrayList<>(chunk.cells().size());
    for (Cell cell : chunk.cells()) {
      StoredRecord record = latest.live(layout, cell);
      if (record != null) {
        records.add(record);
      }
    }
    if (records.size() == limit || !chunk.more()) {
      return new Head(
          records, records.size() == chunk.cells().size() ? Long.MIN_VALUE : latest.second());
    }
    // One read was not enough, and a second could see another moment.
    try (RecordReader reader = read()) {
      RecordCursor all =
          reader.select(layout, Selection.ALL.within(span).reversed(reversed, reversed), limit);
      return new Head(ImmutableList.copyOf(Iterators.limit(all, limit)), reader.second());
    }
  }

  /** Each single read of the engine sees one moment, without the cost of a snapshot. */
  private RecordReader latest() {
    checkOpen();
    return new RecordReader(this, engine, second(), () -> {});
  }

  /**
   * Runs {@code work} as one transaction, and returns its result once that is durable. On a shared
   * engine earlier runs may be abandoned, with no effect on the store.
   */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T write(Function<RecordWriter, T> work) {
    return transact(/* large= */ false, work);
  }

  /** As {@link #write}, for work of any size that touches no record twice. */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T writeLarge(Function<RecordWriter, T> work) {
    return transact(/* large= */ true, work);
  }

  /** As {@link #write} or {@link #writeLarge}, for work that has no result. */
  public void run(boolean large, Consumer<RecordWriter> work) {
    transact(
        large,
        writer -> {
          work.accept(writer);
          return writer;
        });
  }

  @CanIgnoreReturnValue
  private <T extends @Nullable Object> T transact(boolean large, Function<RecordWriter, T> work) {
    return transact(Leases.Needs.NONE, large, work);
  }

  private <T extends @Nullable Object> T transact(
      Leases.Needs needs, boolean large, Function<RecordWriter, T> work) {
    try {
      return inTurn(needs.alone(), turn -> attempt(turn, needs, large, work));
    } catch (Leases.StartAgain e) {
      return transact(e.needs, large, work);
    }
  }

  private <T extends @Nullable Object> T attempt(
      Sharing.@Nullable Turn turn,
      Leases.Needs needs,
      boolean large,
      Function<RecordWriter, T> work) {
    try (Engine.Transaction transaction = turn == null ? engine.begin(large) : turn.begin(large)) {
      Leases leases = turn == null ? null : new Leases(engine, turn, needs, timestamps);
      RecordWriter writer = new RecordWriter(this, transaction, timestamps, leases);
      T result = work.apply(writer);
      commit(writer.changes(), transaction::commit);
      return result;
    }
  }

  /** Adds a watcher of all later commits. */
  public void watch(CommitWatcher watcher) {
    watchers.add(watcher);
  }

  /** Runs a step that makes {@code changes} visible, or with null any changes. */
  public void commit(@Nullable List<CommitWatcher.Change> changes, Runnable step) {
    watchers.forEach(watcher -> watcher.before(changes));
    try {
      step.run();
    } finally {
      watchers.forEach(CommitWatcher::after);
    }
  }

  /**
   * Changes the schema. New views are filled, and appear together with the rest. {@code change} may
   * be called twice; its last answer counts.
   */
  public void alter(UnaryOperator<Schema> change) {
    if (sharing != null) {
      // A statement that changes nothing, such as USE, need not stop the other processes.
      byte[] stored = engine.catalog();
      Schema present = (stored == null ? catalog : CatalogFormat.decode(stored)).schema();
      if (change.apply(present).equals(present)) {
        return;
      }
    }
    exclusively(
        () -> {
          Schema target = change.apply(catalog.schema());
          return target.equals(catalog.schema())
              ? catalog
              : install(catalog.next(target, Set.of()));
        });
  }

  /** Fills these views anew from their families. */
  public void rebuild(Set<QualifiedName> views) {
    exclusively(() -> install(catalog.next(catalog.schema(), views)));
  }

  private Catalog install(Catalog next) {
    new CatalogChange(engine, catalog, next).make(() -> commit(null, () -> catalog = next));
    return next;
  }

  /** Runs {@code work} while nothing else writes, then waits until its commits are durable. */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T exclusively(Supplier<T> work) {
    return inTurn(/* alone= */ true, turn -> work.get());
  }

  /** As above; but unless {@code alone}, other processes write meanwhile, if there can be any. */
  private <T extends @Nullable Object> T inTurn(
      boolean alone, Function<Sharing.@Nullable Turn, T> work) {
    checkState(!writeLock.isHeldByCurrentThread(), "a write cannot start inside another");
    T result;
    writeLock.lock();
    try {
      checkOpen();
      try (Sharing.Turn turn = sharing == null ? null : sharing.takeTurn(alone)) {
        if (sharing != null) {
          adoptCatalog(sharing);
          timestamps.pass(engine.lastTimestamp());
        }
        result = work.apply(turn);
      }
    } finally {
      writeLock.unlock();
    }
    // Outside the lock, so that writers share a sync.
    engine.sync();
    return result;
  }

  public Engine engine() {
    return engine;
  }

  /** Returns the present second, by which cells expire. */
  public long second() {
    return Math.floorDiv(clock.millis(), 1000);
  }

  /** Throws {@link IllegalStateException} if the database has been closed. */
  public void checkOpen() {
    checkState(!closed, "the store is closed");
  }

  /** Waits for the write in progress, if any, and closes the engine. A second call does nothing. */
  @Override
  public void close() {
    checkState(!writeLock.isHeldByCurrentThread(), "a store cannot be closed inside a write");
    writeLock.lock();
    try {
      if (!closed) {
        closed = true;
        engine.close();
      }
    } finally {
      writeLock.unlock();
    }
  }
}
