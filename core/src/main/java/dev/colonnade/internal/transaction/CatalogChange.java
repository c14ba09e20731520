package dev.colonnade.internal.transaction;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.text.Log;
import dev.colonnade.schema.FamilySchema;
import java.util.ArrayList;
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
  private final KnownFields knownFields;
  private final List<FamilySchema> declared = new ArrayList<>();
  private @Nullable LiveFill liveFill;
  private boolean mayBeCommitted;

  CatalogChange(StoreContext context, Catalog committed) {
    this.context = context;
    this.engine = context.engine();
    this.committed = committed;
    this.knownFields = context.knownFields().copy();
    // An interrupted change may have left tables under the numbers that this one will use.
    engine.setTables(committed.tables());
    committed.tables().forEach(table -> tables.put(table.id(), table));
  }

  /**
   * Makes and fills the tables that {@code next} has and {@code before} lacks. A view that is only
   * filled again may lack what expiry has made it fail for.
   */
  void make(Catalog before, Catalog next, CellWriter cells) {
    next.tables().forEach(table -> tables.put(table.id(), table));
    engine.setTables(tables.values());
    Map<Layout, Layout> resorted = new LinkedHashMap<>();
    for (Layout family : next.families()) {
      Layout old = before.stored(family.schema().name()).orElse(null);
      if (old == null || !old.schema().equals(family.schema())) {
        knownFields.learn(family.schema());
        declared.add(family.schema());
      }
      if (old != null && before.predates(family.table())) {
        resorted.put(old, family);
      }
    }
    boolean isStrict = !next.schema().equals(before.schema());
    if (engine.isShared()) {
      liveFill = new LiveFill(context, before, next, isStrict);
      liveFill.run(resorted);
      return;
    }
    cells.mayRefuse(isStrict);
    cells.fill(
        before.toBeFilledFor(next),
        source -> !before.predates(source.table()),
        () -> resorted.forEach((old, fresh) -> Recollation.copy(old, fresh, cells, context)));
  }

  /** Returns the fields that the program knows of, with those that the change declares. */
  KnownFields knownFields() {
    return knownFields;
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
    declared.forEach(context.knownFields()::learn);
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
