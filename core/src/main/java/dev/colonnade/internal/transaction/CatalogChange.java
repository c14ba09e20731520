package dev.colonnade.internal.transaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Engine;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.View;
import java.util.concurrent.CancellationException;

/** Takes an engine from one catalog to the next, while nothing else writes to it. */
public record CatalogChange(Engine engine, Catalog present, Catalog next) {

  /**
   * Fills the new views and stores the catalog in one transaction, runs {@code publish}, and then
   * drops the tables that are no longer listed.
   */
  public void make(Runnable publish) {
    byte[] encoded = CatalogFormat.encode(next);
    if (engine.sharing().isPresent()) {
      // Opening could not drop what an interrupted change left: it might still have been going on.
      engine.setTables(present.tables());
    }
    engine.setTables(ImmutableList.copyOf(Iterables.concat(present.tables(), next.tables())));
    try (Engine.Transaction transaction = engine.begin(/* large= */ true)) {
      for (Layout family : next.layouts()) {
        for (View view : family.views()) {
          if (view.layout().table().id() >= present.nextId()) {
            fill(view, family, transaction);
          }
        }
      }
      transaction.putCatalog(encoded);
      transaction.commit();
    } catch (InvalidInputException | CancellationException e) {
      engine.setTables(present.tables());
      throw e;
    }
    publish.run();
    // The catalog must be on disk before the tables that it no longer lists are gone.
    engine.sync();
    engine.setTables(next.tables());
  }

  private void fill(View view, Layout family, Engine.Transaction transaction) {
    // A shared engine finds the order of its rows once for each reader.
    CellCursor cells =
        CellCursor.scan(engine.sharing().isPresent() ? transaction : engine, family.table());
    while (cells.hasNext()) {
      StoredRecord record = new StoredRecord(family, cells.next());
      try {
        Cell entry = view.entryOf(record);
        if (entry != null) {
          transaction.put(view.layout().table(), entry);
        }
      } catch (InvalidInputException e) {
        throw e.at("record " + family.describe(record.identity()));
      }
    }
  }
}
