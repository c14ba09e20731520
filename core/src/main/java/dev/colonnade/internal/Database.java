package dev.colonnade.internal;

import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.read.HeadCache;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.reclaim.Reclaimer;
import dev.colonnade.internal.transaction.ExpiryGuard;
import dev.colonnade.internal.transaction.OpenTransaction;
import dev.colonnade.internal.transaction.ReadTransaction;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.StoreContext;
import dev.colonnade.internal.transaction.WriteTransaction;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store on an engine. It runs transactions under the engine's locks; reads wait for none.
 * Thread-safe.
 */
public final class Database implements RecordStore, AutoCloseable {
  private final Engine engine;
  private final StoreContext context;
  private final Reclaimer reclaimer;
  private final HeadCache heads;
  private final ExpiryGuard expiry;
  private final Backlog.Latest backlogs = new Backlog.Latest();

  private Database(Engine engine, Clock clock, long cacheBytes) {
    this.engine = engine;
    this.context = new StoreContext(engine, clock);
    this.reclaimer = new Reclaimer(context);
    this.heads = new HeadCache(this, engine.isShared() ? 0 : cacheBytes);
    this.expiry = context.expiry();
    context.watch(heads);
  }

  /**
   * Opens the database on {@code engine}, which it owns from now on, even if this fails.
   *
   * @param create whether an engine that has no catalog gets an empty one
   */
  public static Database open(Engine engine, Clock clock, long cacheBytes, boolean create) {
    try {
      if (engine.catalog() == null && !create) {
        throw new StoreUnavailableException(
            "the making of this store was interrupted", "run the CREATE, apply or clone again");
      }
      Database database = new Database(engine, clock, cacheBytes);
      database.recover();
      return database;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private void recover() {
    Catalog catalog = presentCatalog();

    try (Locks.Lock lock = engine.locks().forUpkeep().orElse(null)) {
      if (lock != null) {
        // This drops what an interrupted change of the schema left behind.
        engine.setTables(catalog.tables());
      }
    }
    expiry.start();
    engine.upkeep().start(context.views());
    if (engine.catalog() == null) {
      // It is read again under the lock, because another process may have been quicker.
      exclusively(
          transaction -> {
            transaction.alter(transaction.catalog().schema(), Set.of());
            return transaction;
          });
    }
  }

  @Override
  public StoreContext context() {
    return context;
  }

  @Override
  public HeadCache heads(Layout table) {
    RecordSource standIn = standIn(List.of(table));
    return standIn == null ? heads : standIn.heads(table);
  }

  /** Brings some tables up to date for a read, or returns what to read in their place. */
  private @Nullable RecordSource standIn(List<Layout> tables) {
    RecordSource standIn = expiry.standIn(tables);
    if (engine.isShared()) {
      context.views().await(tables);
    }
    return standIn;
  }

  @Override
  public Backlog backlogOf(Layout view, CellReader cells) {
    return backlogs.of(view, cells);
  }

  /** Returns what removes expired records and lapsed tombstones. */
  public Reclaimer reclaimer() {
    return reclaimer;
  }

  @Override
  public Catalog catalog() {
    checkOpen();
    return context.catalogs().recent();
  }

  @Override
  public Catalog presentCatalog() {
    checkOpen();
    return context.catalogs().present();
  }

  /** As {@link #read}, of an {@link Engine#sample}. */
  public RecordReader sample() {
    checkOpen();
    return engine.isShared() ? new RecordReader(this, engine.sample(), second()) : read();
  }

  @Override
  public RecordReader read(List<Layout> tables) {
    checkOpen();
    long second = second();
    RecordSource standIn = standIn(tables);
    if (standIn != null) {
      return standIn.read(tables);
    }
    Engine.Snapshot snapshot = engine.snapshot();
    if (expiry.isBehind(tables, second)) {
      // A commit has just brought a record that expired on its way.
      snapshot.close();
      return read(tables);
    }
    return new RecordReader(
        this,
        snapshot,
        second,
        expired -> {
          snapshot.close();
          if (!engine.isShared()) {
            reclaimer.afterRead(expired);
          }
        });
  }

  @Override
  public RecordReader latest(List<Layout> tables) {
    checkOpen();
    long second = second();
    RecordSource standIn = standIn(tables);
    return standIn == null ? new RecordReader(this, engine, second) : standIn.latest(tables);
  }

  /**
   * Runs {@code work} on a catalog and on the cells as they were under it, however long it takes. A
   * shared engine has no such moment: its writers go on.
   */
  @SuppressWarnings("try") // The lock is released early.
  public <T> T atOneMoment(
      Function<Engine, Engine.Snapshot> snapshots, BiFunction<Catalog, RecordReader, T> work) {
    try (Locks.Lock lock = engine.isShared() ? () -> {} : engine.locks().forStore();
        Engine.Snapshot snapshot = snapshots.apply(engine)) {
      Catalog catalog = presentCatalog();
      lock.close();
      return work.apply(catalog, new RecordReader(this, snapshot, second()));
    }
  }

  @Override
  public <T extends @Nullable Object> T write(Function<RecordWriter, T> work) {
    try {
      return transact(engine.locks()::forStatement, transaction -> transaction.write(work));
    } catch (InvalidInputException e) {
      if (!expiry.freeUniqueValues()) {
        throw e;
      }
      return transact(engine.locks()::forStatement, transaction -> transaction.write(work));
    }
  }

  @Override
  public <T extends @Nullable Object> T exclusively(Function<WriteTransaction, T> work) {
    return transact(engine.locks()::forStore, transaction -> transaction.exclusively(work));
  }

  private <T extends @Nullable Object> T transact(
      Supplier<Locks.Lock> locks, Function<WriteTransaction, T> work) {
    return Locks.retrying(
        locks,
        lock -> {
          try (Open open = new Open(lock)) {
            T result = work.apply(open.transaction);
            open.commit();
            return result;
          }
        });
  }

  /**
   * Begins a transaction that its caller ends. Unless the engine is shared, other writes wait until
   * then.
   */
  public Open begin() {

    return begin(engine.locks().forOpenTransaction());
  }

  /** As {@link #begin}, for a caller that will not write. It holds up nobody. */
  public OpenTransaction beginReading() {
    return engine.isShared() ? begin() : ReadTransaction.on(this);
  }

  private Open begin(Locks.Lock lock) {
    Open open = new Open(lock);
    open.transaction.markExplicit();
    return open;
  }

  /** Runs {@code work} in a transaction and commits that; after a conflict, again. */
  public void inTransaction(Consumer<Open> work) {

    Locks.retrying(
        engine.locks()::forOpenTransaction,
        lock -> {
          Open open = begin(lock);
          try (open) {
            try {
              work.accept(open);
            } catch (RuntimeException e) {
              open.transaction.blameConflictFor(e);
              throw e;
            }
            open.commit();
            return lock;
          } catch (RuntimeException e) {
            throw open.transaction.retry().<RuntimeException>map(retry -> retry).orElse(e);
          }
        });
  }

  /** A transaction with its lock, which is released when it ends. */
  public final class Open implements OpenTransaction {
    private final Locks.Lock lock;
    private final WriteTransaction transaction;

    private Open(Locks.Lock lock) {
      this.lock = lock;
      try {
        expiry.beforeWrite();
        this.transaction = new WriteTransaction(context);
      } catch (RuntimeException e) {
        lock.close();
        throw e;
      }
      transaction.onRollback(lock::close);
    }

    @Override
    public WriteTransaction records() {
      return transaction;
    }

    @Override
    public boolean isOpen() {
      return transaction.isOpen();
    }

    @Override
    public void commit() {
      transaction.checkCanCommit();
      try (lock) {
        transaction.commit();
        if (!engine.isShared()) {
          reclaimer.afterCommit(transaction.perishables());
        }
      }
      // Outside the lock, so that writers share a sync.
      engine.sync();
    }

    @Override
    public void close() {
      transaction.close();
    }
  }

  @Override
  public long second() {
    return context.second();
  }

  @Override
  public void checkOpen() {
    context.checkOpen();
  }

  /**
   * Waits for the statement under way, if any, and closes the engine. An open transaction is rolled
   * back.
   */
  @Override
  public void close() {
    context.close();
  }
}
