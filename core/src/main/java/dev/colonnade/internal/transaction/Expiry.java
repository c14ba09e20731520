package dev.colonnade.internal.transaction;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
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
 * <p>It sees only to the groups that the transaction uses. Any other may have a great many to
 * remove, and on a shared engine it sees to none: {@link SharedExpiry} does.
 */
final class Expiry {
  private final WriteTransaction transaction;
  private final ExpiryGuard guard;

  /** The families that it sees to, by the numbers of their tables. */
  private final Set<Integer> followed = new HashSet<>(0);

  /** Nothing that it sees to expires before this second. */
  private long due = Long.MAX_VALUE;

  Expiry(WriteTransaction transaction) {
    this.transaction = transaction;
    this.guard = transaction.context().expiry();
  }

  long due() {
    due = Math.min(due, transaction.cells().takeEarliestExpiry());
    return due;
  }

  /** Comes before the use of a family or view, and brings its group up to the present. */
  void follow(QualifiedName name) {
    if (transaction.context().engine().isShared()) {
      return;
    }
    for (Schedule schedule : transaction.catalog().schedulesInGroupOf(name)) {
      if (followed.add(schedule.family())) {
        due = Math.min(due, removeDue(List.of(schedule), guard.dueIn(schedule)));
      }
    }
  }

  /** Sees to some schedules in cells that may be older than what the guard knows. */
  void followFromTheStart(List<Schedule> schedules) {
    schedules.forEach(each -> followed.add(each.family()));
    reread();
  }

  /** Removes what has expired by now. */
  void catchUp() {
    // Most stores have nothing on the schedule, and need not read the clock.
    if (!followed.isEmpty() && due() != Long.MAX_VALUE && due <= transaction.second()) {
      due = removeDue(schedules(), due);
    }
  }

  private List<Schedule> schedules() {
    return transaction.catalog().schedules().stream()
        .filter(each -> followed.contains(each.family()))
        .toList();
  }

  /** Removes what expires from second {@code from} until now, and returns when more will. */
  private long removeDue(List<Schedule> schedules, long from) {
    if (from == Long.MAX_VALUE || from > transaction.second()) {
      return from;
    }
    long now = transaction.second();
    return transaction
        .cells()
        .aside(
            () ->
                schedules.stream()
                    .mapToLong(
                        each ->
                            Schedule.secondOf(
                                removeDue(
                                    transaction, each, each.keyAt(from), now, Long.MAX_VALUE)))
                    .min()
                    .orElse(Long.MAX_VALUE));
  }

  /**
   * Removes up to {@code most} records that a schedule lists from a key on, and that had expired by
   * a second. Returns the first item that is left, or null.
   */
  static @Nullable Cell removeDue(
      WriteTransaction transaction, Schedule schedule, byte[] from, long second, long most) {
    Engine.Transaction cells = transaction.cells().transaction();
    Purge purge = new Purge(transaction, schedule.source(), second);
    PeekingIterator<Cell> items = Iterators.peekingIterator(schedule.items(cells, from, 16));
    for (long left = most;
        left > 0 && items.hasNext() && Schedule.secondOf(items.peek()) <= second;
        left--) {
      Cell item = items.next();
      Cell record = cells.get(schedule.source().table(), Schedule.recordOf(item));
      if (record != null) {
        purge.removeIfExpired(record);
      }
      schedule.unlist(item, cells);
    }
    purge.finish();
    return Iterators.getNext(items, null);
  }

  /**
   * Comes before a change to the catalog {@code next}, whose new views must find nothing expired.
   */
  void prepareFor(Catalog next) {
    Catalog before = transaction.catalog();
    before.familiesUnderNew(next).forEach(this::follow);
    for (Schedule schedule : next.schedules()) {
      if (before.predates(schedule.source().table())) {
        followed.add(schedule.family());
      }
      before.families().stream()
          .filter(old -> old.table().id() == schedule.family() && !before.isScheduled(old))
          .findAny()
          .ifPresent(this::enlist);
    }
    before.schedulesEndedIn(next).forEach(old -> old.unlistAll(transaction.cells().transaction()));
  }

  /** Removes what has expired in a family that is about to go on the schedule. */
  private void enlist(Layout family) {
    Purge purge = new Purge(transaction, family);
    transaction.cells().transaction().scan(family.table()).forEachRemaining(purge::removeIfExpired);
    purge.finish();
    followed.add(family.table().id());
  }

  /** Finds out anew what is due, after a change of the schema. */
  void reread() {
    CellReader cells = transaction.cells().transaction();
    due =
        schedules().stream()
            .mapToLong(each -> each.firstDue(cells, Long.MIN_VALUE))
            .min()
            .orElse(Long.MAX_VALUE);
  }

  /** Runs the commit, and tells the store's readers what is due after it. */
  void around(Runnable commit) {
    guard.commit(followed, due(), commit);
  }
}
