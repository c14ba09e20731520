package dev.colonnade.internal.transaction;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.schema.QualifiedName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes, in one transaction, the expired records that views must hear of. Their derivations then
 * follow as they do a delete.
 *
 * <p>On a shared engine it sees only to the groups that the transaction uses, since another writer
 * may hold any other for long.
 */
final class Expiry {
  private final WriteTransaction transaction;
  private final @Nullable SharedExpiry shared;

  /** On a shared engine, the families that it sees to, by the numbers of their tables. */
  private final Set<Integer> followed = new HashSet<>(0);

  /** Nothing that it sees to expires before this second. */
  private long due;

  Expiry(WriteTransaction transaction) {
    this.transaction = transaction;
    this.shared = transaction.context().sharedExpiry();
    this.due = transaction.context().due();
  }

  /**
   * Returns the first second at which something on these schedules expires, or the greatest long.
   */
  static long firstDue(List<Schedule> schedules, CellReader cells) {
    return schedules.stream()
        .mapToLong(each -> each.firstDue(cells, Long.MIN_VALUE))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  long due() {
    due = Math.min(due, transaction.cells().takeEarliestExpiry());
    return due;
  }

  /** Comes before the use of a family or view, and brings its group up to the present. */
  void follow(QualifiedName name) {
    if (shared != null) {
      for (Schedule schedule : transaction.catalog().schedulesInGroupOf(name)) {
        if (followed.add(schedule.family())) {
          due = Math.min(due, removeDue(List.of(schedule), shared.dueIn(schedule)));
        }
      }
    }
  }

  /** Removes what has expired by now. */
  void catchUp() {
    // Most stores have nothing on the schedule, and need not read the clock.
    if (due() != Long.MAX_VALUE && due <= transaction.second()) {
      due = removeDue(schedules(), due);
    }
  }

  private List<Schedule> schedules() {
    return transaction.catalog().schedules().stream()
        .filter(each -> shared == null || followed.contains(each.family()))
        .toList();
  }

  /** Removes what expires from second {@code from} until now, and returns when more will. */
  private long removeDue(List<Schedule> schedules, long from) {
    long now = transaction.second();
    return from > now
        ? from
        : transaction
            .cells()
            .aside(
                () ->
                    schedules.stream()
                        .mapToLong(each -> removeDue(each, from, now))
                        .min()
                        .orElse(Long.MAX_VALUE));
  }

  private long removeDue(Schedule schedule, long from, long now) {
    Engine.Transaction cells = transaction.cells().transaction();
    Purge purge = new Purge(transaction, schedule.source());
    PeekingIterator<Cell> items = Iterators.peekingIterator(schedule.items(cells, from, 16));
    while (items.hasNext() && Schedule.secondOf(items.peek()) <= now) {
      Cell item = items.next();
      Cell record = cells.get(schedule.source().table(), Schedule.recordOf(item));
      if (record != null) {
        purge.removeIfExpired(record);
      }
      unlist(schedule, item);
    }
    purge.finish();
    return items.hasNext() ? Schedule.secondOf(items.peek()) : Long.MAX_VALUE;
  }

  private void unlist(Schedule schedule, Cell item) {
    transaction
        .cells()
        .transaction()
        .remove(schedule.table().layout().table(), item.key(), item.timestamp());
  }

  /**
   * Comes before a change to the catalog {@code next}, whose new views must find nothing expired.
   */
  void prepareFor(Catalog next) {
    Catalog before = transaction.catalog();
    for (Layout layout : next.layouts()) {
      if (before.predates(layout.table())) {
        next.schema().familiesUnder(layout.schema().name()).forEach(this::follow);
      }
    }
    for (Schedule schedule : next.schedules()) {
      before
          .stored(schedule.source().schema().name())
          .filter(old -> old.table().id() == schedule.family() && !before.isScheduled(old))
          .ifPresent(this::enlist);
    }
    for (Schedule old : before.schedules()) {
      if (next.schedule().isPresent()
          && next.schedules().stream().noneMatch(each -> each.family() == old.family())) {
        old.items(transaction.cells().transaction(), Long.MIN_VALUE, Integer.MAX_VALUE)
            .forEachRemaining(item -> unlist(old, item));
      }
    }
  }

  /**
   * Removes what has expired in a family that is about to go on the schedule. The servers of a
   * shared engine would reclaim the rest unannounced, unless it is written again.
   */
  private void enlist(Layout family) {
    CellWriter cells = transaction.cells();
    Purge purge = new Purge(transaction, family);
    for (CellCursor all = CellCursor.scan(cells.transaction(), family.table()); all.hasNext(); ) {
      Cell cell = all.next();
      purge.removeIfExpired(cell);
      if (shared != null && cell.expiresAt() > transaction.second()) {
        transaction.context().timestamps().pass(cell.timestamp());
        cells.put(
            family, cell, new Cell(cell.key(), cells.stamp(), cell.expiresAt(), cell.payload()));
      }
    }
    purge.finish();
    followed.add(family.table().id());
  }

  /** Finds out anew what is due, after a change of the schema. */
  void reread() {
    due = firstDue(schedules(), transaction.cells().transaction());
  }

  /** Runs the commit, and tells the store's readers what is due after it. */
  void around(Runnable commit) {
    StoreContext context = transaction.context();
    long next = due();
    if (shared != null) {
      commit.run();
      followed.forEach(family -> shared.learn(family, next));
    } else {
      // A reader that sees the commit must know what it brings, and until then what it takes away.
      context.setDue(Math.min(next, context.due()));
      commit.run();
      context.setDue(next);
    }
  }
}
