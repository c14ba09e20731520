package dev.colonnade.internal.transaction;

import com.google.common.collect.Maps;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Schedule;
import java.util.HashMap;
import java.util.Map;

/**
 * Removes, in one transaction, the expired records that views must hear of. Their derivations then
 * follow as they do a delete.
 */
final class Expiry {
  private final WriteTransaction transaction;

  /** Nothing on the {@link Schedule} expires before this second. */
  private long due;

  Expiry(WriteTransaction transaction, long due) {
    this.transaction = transaction;
    this.due = due;
  }

  /** Returns the second of the first item of the schedule from {@code from} on, or the greatest. */
  static long firstDue(Catalog catalog, CellReader cells, long from) {
    return catalog.schedule().stream()
        .flatMap(
            list ->
                cells
                    .read(list.layout().table(), Schedule.from(from), /* reversed= */ false, 1)
                    .cells()
                    .stream())
        .mapToLong(cell -> Schedule.Item.of(cell.key()).second())
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  long due() {
    due = Math.min(due, transaction.cells().takeEarliestExpiry());
    return due;
  }

  /** Finds out anew what is due, after a change of the schema. */
  void reread() {
    due = firstDue(transaction.catalog(), transaction.cells().transaction(), Long.MIN_VALUE);
  }

  /** Removes what has expired by now, and settles that. */
  void catchUp() {
    // Most stores have nothing on the schedule, and need not read the clock.
    if (due() == Long.MAX_VALUE || due > transaction.second()) {
      return;
    }
    long second = transaction.second();
    Catalog catalog = transaction.catalog();
    CellWriter cells = transaction.cells();
    Table list = catalog.schedule().map(each -> each.layout().table()).orElse(null);
    if (list == null) {
      due = Long.MAX_VALUE;
      return;
    }
    Map<Integer, Layout> families = Maps.uniqueIndex(catalog.families(), each -> each.table().id());
    Map<Layout, Purge> purges = new HashMap<>();
    Span passed = new Span(Schedule.from(due).start(), Schedule.from(second + 1).start());
    for (CellCursor items =
            new CellCursor(cells.transaction(), list, passed, /* reversed= */ false, 64);
        items.hasNext(); ) {
      Cell listed = items.next();
      Schedule.Item item = Schedule.Item.of(listed.key());
      Layout family = families.get(item.table());
      Cell record = family == null ? null : cells.transaction().get(family.table(), item.record());
      if (record != null) {
        purges
            .computeIfAbsent(family, each -> new Purge(transaction, each))
            .removeIfExpired(record);
      }
      cells.transaction().remove(list, listed.key(), listed.timestamp());
    }
    purges.values().forEach(Purge::finish);
    cells.settle();
    due = firstDue(catalog, cells.transaction(), second + 1);
  }

  /**
   * Removes what has expired in a family that is not on the schedule yet. The servers of a shared
   * engine would reclaim the rest unannounced, unless it is written again.
   */
  void catchUp(Layout family) {
    CellWriter cells = transaction.cells();
    Purge purge = new Purge(transaction, family);
    for (CellCursor all = CellCursor.scan(cells.transaction(), family.table()); all.hasNext(); ) {
      Cell cell = all.next();
      purge.removeIfExpired(cell);
      if (transaction.context().engine().isShared() && cell.expiresAt() > transaction.second()) {
        transaction.context().timestamps().pass(cell.timestamp());
        cells.put(
            family, cell, new Cell(cell.key(), cells.stamp(), cell.expiresAt(), cell.payload()));
      }
    }
    purge.finish();
  }
}
