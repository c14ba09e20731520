package dev.colonnade.internal.transaction;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Multiset;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.TransactionConflictException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.count.PendingCounts;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Changes that take effect together at {@link #commit}, or not at all. It reads its own, through
 * views too. Its caller holds a lock from before it begins until after it ends, under which the
 * engine keeps other writers out, or finds that one came between. Not thread-safe.
 */
public final class WriteTransaction implements RecordStore, AutoCloseable {
  private final StoreContext context;

  private final Engine.Transaction transaction;
  private final PendingCounts counts;
  private final CellWriter cells;
  private final Expiry expiry;
  private Catalog catalog;
  private @Nullable CatalogChange catalogChange;
  private @Nullable Runnable onRollback;
  private Locks.@Nullable Retry retry;
  private boolean writing;
  private boolean explicit;

  /** While it is writing, time stands still at this second. */
  private long secondOfWrite;

  /** Why it can no longer be used, or null while it can. */
  private @Nullable String ended;

  /** Begins under the lock that this thread holds. */
  public WriteTransaction(StoreContext context) {
    this(context, context.catalogs().recent(), context.engine().begin());
  }

  WriteTransaction(StoreContext context, Catalog catalog, Engine.Transaction transaction) {
    this.context = context;

    this.catalog = catalog;
    this.transaction = transaction;
    this.counts = new PendingCounts(context::scratchDirectory);
    this.cells =
        new CellWriter(
            transaction,
            new RecordReader(this, transaction, Long.MIN_VALUE),
            this::catalog,
            counts,
            context);
    this.expiry = new Expiry(this);
  }

  /**
   * Runs work of the store's own, which no view refuses, as a statement, on a thread that has no
   * lock.
   */
  public static void runStatement(StoreContext context, Consumer<WriteTransaction> work) {
    Locks.retrying(
        context.engine().locks()::forStatement,
        lock -> {
          try (WriteTransaction transaction = new WriteTransaction(context)) {
            transaction.exclusively(
                self -> {
                  self.cells.mayRefuse(false);
                  work.accept(self);
                  return self;
                });
            transaction.commit();
            return lock;
          }
        });
  }

  /**
   * Begins to fill a store that nobody else uses yet, with its views, by a catalog that it commits
   * last.
   */
  public static WriteTransaction intoNewStore(StoreContext context, Catalog catalog) {
    WriteTransaction filling = new WriteTransaction(context, catalog, context.engine().begin());
    filling.cells.makeBlind(CellWriter.Mode.AT_ONCE);
    context.catalogs().store(catalog, filling.transaction);
    catalog.derivations().forEach(filling.cells::begin);
    filling.cells.settle();
    return filling;
  }

  /** Says that it only finds out whether its writes would be refused, and will not be committed. */
  public void rehearse() {
    cells.makeBlind(CellWriter.Mode.REHEARSING);
  }

  /** Has {@code action} run if it is rolled back, as it also is by a write that fails. */
  public void onRollback(Runnable action) {
    onRollback = action;
  }

  /** Notes that the program began it, so that it is more than one statement or batch. */
  public void markExplicit() {
    explicit = true;
  }

  boolean isExplicit() {
    return explicit;
  }

  @Override
  public StoreContext context() {
    return context;
  }

  @Override
  public Catalog catalog() {
    checkOpen();
    return catalog;
  }

  @Override
  public RecordReader read(List<Layout> tables) {
    if (!writing) {
      return exclusively(self -> read(tables));
    }
    checkOpen();
    if (context.engine().isShared()) {
      awaitUpkeep(tables);
    }
    catalog.schedulesFor(tables).forEach(each -> use(each.view()));
    return new RecordReader(this, transaction, secondOfWrite);
  }

  private void awaitUpkeep(List<Layout> tables) {
    for (Layout table : tables) {
      if (cells.hasLeftSteps(catalog.steps().feeding(List.of(table)))) {
        throw new InvalidInputException(
            "on a cluster, '"
                + table.schema().name().name()
                + "' follows a write only after its commit, so it cannot be read in a transaction"
                + " that has changed its sources",
            "read it before the write or after COMMIT, or run its SELECT on the sources");
      }
    }
    context.expiry().standIn(tables);
    context.views().await(tables);
  }

  /** Comes before a write to a family or a read of a view. */
  void use(QualifiedName name) {
    orRollBack(() -> expiry.follow(name));
    // A statement on its own does that only if it is refused, since it can be run again.
    if (explicit) {
      context.expiry().freeUniqueValues();
    }
  }

  @Override
  public RecordReader latest(List<Layout> tables) {
    return read(tables);
  }

  @Override
  public Backlog backlogOf(Layout view, CellReader cells) {
    orRollBack(() -> counts.settleForReading(view, transaction));
    return Backlog.EMPTY;
  }

  /** A failure would leave them half done. */
  private void orRollBack(Runnable change) {
    try {
      change.run();
    } catch (RuntimeException | Error e) {
      rollBack("the transaction was rolled back, because a write in it failed");
      throw e;
    }
  }

  @Override
  public long second() {
    return writing ? secondOfWrite : context.second();
  }

  KnownFields knownFieldsOf(Layout family) {
    return new KnownFields(catalog.program().knownFieldsOf(family.schema()));
  }

  /** Returns the way to its cells, for work below the level of records. */
  public CellWriter cells() {
    return cells;
  }

  @Override
  public <T extends @Nullable Object> T write(Function<RecordWriter, T> work) {
    return exclusively(self -> work.apply(new RecordWriter(this)));
  }

  /**
   * Work that fails may have made half of its changes, so nothing that follows could be trusted.
   */
  @Override
  public <T extends @Nullable Object> T exclusively(Function<WriteTransaction, T> work) {
    checkOpen();
    checkState(!writing, "a write cannot start inside another");
    writing = true;
    secondOfWrite = context.second();
    try {
      expiry.catchUp();
      cells.mayRefuse(true);
      T result = work.apply(this);
      cells.settle();
      cells.mayRefuse(false);
      return result;
    } catch (RuntimeException | Error e) {
      try {
        blameConflictFor(e);
      } finally {
        rollBack("the transaction was rolled back, because a write in it failed");
      }
      throw e;
    } finally {
      writing = false;
    }
  }

  /**
   * If a failure may come of seeing another writer's changes in part, throws a conflict instead.
   */
  public void blameConflictFor(Throwable failure) {
    if (failure instanceof Locks.Retry retry) {
      throw conflict(retry);
    } else if (ended == null
        && failure instanceof RuntimeException
        && !(failure instanceof StoreUnavailableException
            || failure instanceof CancellationException
            || failure instanceof OperationInterruptedException)) {
      try {
        transaction.checkReads();
      } catch (Locks.Retry retry) {
        throw conflict(retry);
      }
    }
  }

  private RuntimeException conflict(Locks.Retry how) {
    retry = how;
    return explicit ? new TransactionConflictException() : how;
  }

  /** Returns how to run it again, if it has ended in a conflict. */
  public Optional<Locks.Retry> retry() {
    return Optional.ofNullable(retry);
  }

  /**
   * Changes the schema. It rewrites the families among {@code remade}, and fills the views that are
   * new, changed or among them.
   */
  public void alter(Schema target, Set<QualifiedName> remade) {
    boolean isShared = context.engine().isShared();
    if (isShared && explicit) {
      throw new InvalidInputException(
          "on a cluster, a transaction cannot change the schema",
          "change it before BEGIN or after COMMIT; 'colonnade apply' makes several changes at"
              + " once");
    } else if (catalogChange == null) {
      catalogChange = new CatalogChange(context, catalog);
    }
    Catalog before = catalog;
    Catalog next =
        before
            .next(target, remade, /* toBeCounted= */ !isShared)
            .withIdsReserved(before, context.engine());
    if (!isShared) {
      expiry.prepareFor(next);
    }
    cells.settle();
    orRollBack(() -> counts.settle(transaction));
    catalog = next;
    catalogChange.make(before, next, Rewrite.allFor(target, before, next), cells);
    expiry.reread();
  }

  /** Brings its views up to the present. */
  private void finish() {
    orRollBack(cells::settle);
    if (expiry.due() != Long.MAX_VALUE) {
      exclusively(self -> self);
    }
    orRollBack(() -> counts.settle(transaction));
  }

  /**
   * For a draft, whose cells may be older than what the store knows to be due: removes what has
   * expired on some schedules, and returns the second at which more will.
   */
  long catchUpFromTheStart(List<Schedule> schedules) {
    expiry.followFromTheStart(schedules);
    finish();
    return expiry.due();
  }

  /**
   * Makes the changes visible, and ends. They are durable once {@link Engine#sync} has returned.
   */
  public void commit() {
    checkCanCommit();
    finish();
    try {
      expiry.around(
          () -> {
            if (catalogChange == null) {
              context.commit(transaction, cells.changes());
            } else {
              catalogChange.commit(catalog, transaction);
            }
          });
    } catch (Locks.Retry how) {
      throw conflict(how);
    } finally {
      end("the transaction has ended");
    }
  }

  /** Throws {@link IllegalStateException} if it has ended, or is in the middle of a write. */
  public void checkCanCommit() {
    checkOpen();
    checkState(!writing, "a transaction cannot be committed inside a write");
  }

  /**
   * Returns each family once for each thing that it was given whose space will have to be
   * reclaimed.
   */
  public Multiset<QualifiedName> perishables() {
    return cells.perishables();
  }

  /** Returns whether it has neither been committed nor rolled back. */
  public boolean isOpen() {
    return ended == null;
  }

  @Override
  public void checkOpen() {
    context.checkOpen();
    if (ended != null) {
      throw new IllegalStateException(ended);
    }
  }

  /** Rolls back, unless it has ended. */
  @Override
  public void close() {
    rollBack("the transaction was rolled back");
  }

  private void rollBack(String why) {
    if (ended == null) {
      try {
        end(why);
      } finally {
        if (onRollback != null) {
          onRollback.run();
        }
      }
    }
  }

  private void end(String how) {
    ended = how;
    counts.close();
    cells.discard();
    try {
      transaction.close();
    } finally {
      if (catalogChange != null) {
        catalogChange.close();
      }
    }
  }
}
