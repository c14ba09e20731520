package dev.colonnade.internal.transaction;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.text.Log;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a transaction that changes the schema. New ones are made at once and old ones
 * dropped last, so whichever catalog a crash leaves has all of its own.
 */
final class CatalogChange implements AutoCloseable {
  private final StoreContext context;
  private final Engine engine;
  private final Catalog committed;
  private final Map<Integer, Table> tables = new LinkedHashMap<>();

  private @Nullable LiveFill liveFill;
  private boolean mayBeCommitted;

  CatalogChange(StoreContext context, Catalog committed) {
    this.context = context;
    this.engine = context.engine();
    this.committed = committed;

    // An interrupted change may have left tables under the numbers that this one will use.
    engine.setTables(committed.tables());
    committed.tables().forEach(table -> tables.put(table.id(), table));
  }

  /**
   * Makes and fills the tables that {@code next} has and {@code before} lacks. A view that is only
   * filled again may lack what expiry has made it fail for.
   */
  void make(Catalog before, Catalog next, List<Rewrite> rewrites, CellWriter cells) {
    next.tables().forEach(table -> tables.put(table.id(), table));
    engine.setTables(tables.values());
    boolean isStrict = !next.schema().equals(before.schema());
    if (engine.isShared()) {
      liveFill = new LiveFill(context, before, next, isStrict);
      liveFill.run(rewrites);
      return;
    }
    cells.mayRefuse(isStrict);
    cells.fill(
        before.toBeFilledFor(next),
        source -> !before.predates(source.table()),
        () -> rewrites.forEach(each -> each.copy(cells, context)));
  }

  void commit(Catalog last, Engine.Transaction transaction) {
    context
        .catalogs()
        .store(
            context.isLasting() && last.secret().isEmpty()
                ? last.withSecret(context.secret())
                : last,
            transaction);
    mayBeCommitted = true;

    context.commit(transaction, null);
    context.catalogs().committed(last);
    // The catalog must be on disk before the tables that it no longer lists are gone.
    engine.sync();
    try {
      engine.setTables(last.tables());
    } catch (StoreUnavailableException e) {
      // A cluster may be busy for a while. An engine in this process that fails here is broken.
      if (!engine.isShared()) {
        throw e;
      }
      Log.warn(
          "the schema is changed, but its old tables stay until the next change: " + e.problem());
    }
    if (liveFill != null) {
      liveFill.finish();
    }
  }

  /** Drops the new tables of a change that was rolled back. */
  @Override
  public void close() {
    if (!mayBeCommitted) {
      try {
        engine.setTables(committed.tables());
      } catch (ColonnadeException | IllegalStateException e) {
        // The next change of the schema starts by dropping them.
      }
    }
  }
}
