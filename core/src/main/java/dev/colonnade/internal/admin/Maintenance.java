package dev.colonnade.internal.admin;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterators;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Sharing;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Compacts and clones a database, which stays in use meanwhile. */
public final class Maintenance {
  private static final int DELETIONS_A_COMMIT = 10_000;

  /** A catalog, and the cells as they were under it. */
  private record Moment(Catalog catalog, Engine.Snapshot snapshot) {}

  private Maintenance() {}

  /** Purges what is deleted or expired, and gives back its space. */
  public static void compact(Database database) {
    Engine engine = database.engine();
    engine.sharing().ifPresent(sharing -> rebuildClutteredViews(database, sharing));
    for (Table table : database.catalog().tables()) {
      if (database.isShared()) {
        engine.purge(table, database.second());
      } else {
        // A purge that raced a write could erase it.
        database.exclusively(
            () -> {
              database.commit(null, () -> engine.purge(table, database.second()));
              return table;
            });
      }
      engine.compact(table);
    }
  }

  private static void rebuildClutteredViews(Database database, Sharing sharing) {
    Verifier.repair(
        database,
        database.catalog().tables().stream()
            .filter(table -> table.derived() && sharing.isCluttered(table))
            .map(table -> table.schema().name())
            .collect(toImmutableSet()));
  }

  /**
   * Copies the database as it is at one moment, with its timestamps, expiries and remembered
   * deletes. The target refuses to open until the copy is whole.
   *
   * @return the number of live records copied, without the entries of views
   * @throws InvalidInputException if the target holds a store already
   */
  public static long copy(Database source, Engine target) {
    checkVacant(target);
    Sharing.Turn turn =
        target.sharing().map(sharing -> sharing.takeTurn(/* alone= */ true)).orElse(null);
    try (turn) {
      checkVacant(target);
      Database.storeCatalog(target, CatalogFormat.INCOMPLETE);
      Supplier<Moment> moment = () -> new Moment(source.catalog(), source.engine().snapshot());
      // A shared engine stays at one moment only while its writers wait.
      return source.isShared()
          ? source.exclusively(() -> copy(source, moment.get(), target))
          : copy(source, source.exclusively(moment), target);
    }
  }

  private static void checkVacant(Engine target) {
    byte[] present = target.catalog();
    if (present != null && !Arrays.equals(present, CatalogFormat.INCOMPLETE)) {
      throw new InvalidInputException(
          "the target is a store already", "clone to a new place; a clone never overwrites");
    }
  }

  private static long copy(Database source, Moment moment, Engine target) {
    Catalog catalog = moment.catalog();
    long records;
    try (Engine.Snapshot snapshot = moment.snapshot()) {
      target.setTables(List.of());
      target.setTables(catalog.tables());
      records = copyCells(snapshot, catalog.tables(), target, source.second());
      catalog.tables().forEach(table -> copyDeletions(snapshot, table, target));
    }
    Database.storeCatalog(target, CatalogFormat.encode(catalog));
    return records;
  }

  private static long copyCells(CellReader source, List<Table> tables, Engine target, long second) {
    long records = 0;
    try (Engine.Transaction transaction = target.begin(/* large= */ true)) {
      for (Table table : tables) {
        CellCursor cells = CellCursor.scan(source, table);
        while (cells.hasNext()) {
          Cell cell = cells.next();
          transaction.put(table, cell);
          records += !table.derived() && cell.isLiveAt(second) ? 1 : 0;
        }
      }
      transaction.commit();
    }
    return records;
  }

  private static void copyDeletions(Engine.Snapshot source, Table table, Engine target) {
    Iterator<List<Tombstone>> groups =
        Iterators.partition(source.tombstones(table), DELETIONS_A_COMMIT);
    while (groups.hasNext()) {
      try (Engine.Transaction transaction = target.begin(/* large= */ false)) {
        groups.next().forEach(tombstone -> transaction.delete(table, tombstone));
        transaction.commit();
      }
    }
  }
}
