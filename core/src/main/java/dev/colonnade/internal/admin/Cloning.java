package dev.colonnade.internal.admin;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.CatalogFormat;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.text.Log;
import dev.colonnade.internal.transaction.StoreContext;
import dev.colonnade.internal.transaction.WriteTransaction;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Copies a store to an engine that holds none. The source stays in use meanwhile. */
public final class Cloning {
  private static final int TOMBSTONES_A_COMMIT = 10_000;

  private Cloning() {}

  /**
   * Copies the database as it is at one moment, or on a shared engine each row as it is when it is
   * read, with its timestamps, expiries and tombstones. The target refuses to open until the copy
   * is whole. The log is warned of what cannot be kept as it is.
   *
   * @return the number of live records copied, without the entries of views
   * @throws InvalidInputException if the target holds a store already
   */
  public static long copy(Database source, Engine target) {
    checkVacant(target);
    Locks.Lock lock = target.locks().forStore();
    try (lock) {
      checkVacant(target);
      storeCatalog(target, CatalogFormat.incomplete());
      return source.atOneMoment(
          engine -> engine.snapshotToClone(Log::warn),
          (stored, reader) -> {
            target.setTables(List.of());
            return target.isShared() || source.context().engine().isShared()
                ? copyFamilies(stored, reader, new StoreContext(target, source.context().clock()))
                : copyTables(stored, reader, target);
          });
    }
  }

  private static void checkVacant(Engine target) {
    byte[] present = target.catalog();
    if (present != null && !Arrays.equals(present, CatalogFormat.incomplete())) {
      throw new InvalidInputException(
          "the target is a store already", "clone to a new place; a clone never overwrites");
    }
  }

  private static long copyTables(Catalog catalog, RecordReader reader, Engine target) {
    target.setTables(catalog.tables());
    long records = 0;
    try (Engine.Transaction transaction = target.begin()) {
      for (Table table : catalog.tables()) {
        for (Iterator<Cell> cells = reader.cells().scan(table); cells.hasNext(); ) {
          Cell cell = cells.next();
          transaction.put(table, cell);
          records += !table.derived() && cell.isLiveAt(reader.second()) ? 1 : 0;
        }
      }
      transaction.commit();
    }
    catalog.tables().forEach(table -> copyTombstones(reader.cells(), table, table, target));
    storeCatalog(target, CatalogFormat.encode(catalog));
    return records;
  }

  /**
   * The views are derived anew: a shared engine keeps other things for them, and its own may be
   * behind their sources.
   */
  private static long copyFamilies(Catalog stored, RecordReader reader, StoreContext context) {
    Engine target = context.engine();
    Catalog copy = stored.afresh(!target.isShared()).withIdsReserved(Catalog.EMPTY, target);
    target.setTables(copy.tables());
    Map<Layout, Layout> copies =
        Maps.toMap(stored.families(), family -> copy.stored(family.schema().name()).orElseThrow());
    copies.forEach((from, to) -> copyTombstones(reader.cells(), from.table(), to.table(), target));
    long records = 0;
    try (WriteTransaction transaction = WriteTransaction.intoNewStore(context, copy)) {
      for (Map.Entry<Layout, Layout> family : copies.entrySet()) {
        for (Iterator<Cell> cells = reader.cells().scan(family.getKey().table());
            cells.hasNext(); ) {
          Cell cell = cells.next();
          Layout from = family.getKey();
          Layout to = family.getValue();
          transaction
              .cells()
              .put(
                  to,
                  null,
                  from.storage().slots().isEmpty()
                      ? cell
                      : new StoredRecord(from, cell).cellIn(to));
          records += cell.isLiveAt(reader.second()) ? 1 : 0;
        }
      }
      transaction.commit();
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "the clone cannot be finished: " + e.problem(),
          "if a unique value moved while it was read, clone again; with no writers it cannot");
    }
    target.sync();
    return records;
  }

  private static void copyTombstones(CellReader source, Table table, Table copy, Engine target) {
    byte[] note = source.note(table);
    if (note != null) {
      write(target, transaction -> transaction.putNote(copy, note));
    }
    Iterators.partition(source.tombstones(table, Span.ALL), TOMBSTONES_A_COMMIT)
        .forEachRemaining(
            some ->
                write(
                    target,
                    transaction -> some.forEach(each -> transaction.putTombstone(copy, each))));
  }

  private static void storeCatalog(Engine target, byte[] catalog) {
    write(target, transaction -> transaction.putCatalog(catalog));
    target.sync();
  }

  private static void write(Engine target, Consumer<Engine.Transaction> changes) {
    try (Engine.Transaction transaction = target.begin()) {
      changes.accept(transaction);
      transaction.commit();
    }
  }
}
