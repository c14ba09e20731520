package dev.colonnade.internal.transaction;

import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sees to it that no read of a shared engine shows a view that holds an expired record. The first
 * read of a view removes what is due in its group, and no other read waits for that. Thread-safe.
 */
public final class SharedExpiry {
  /** For how many seconds a write may be on its way, if its writer dies. */
  private static final long LATEST_ARRIVAL = 60;

  /**
   * What the schedule of a family had at the second {@code readAt}.
   *
   * @param emptyUntil a second before which it will never have an item again
   */
  private record Sighting(long readAt, long due, long emptyUntil) {}

  private final StoreContext context;
  private final Map<Integer, Sighting> sightings = new ConcurrentHashMap<>();

  SharedExpiry(StoreContext context) {
    this.context = context;
  }

  /**
   * Returns a second before which nothing on a schedule expires. Other processes add to it too, but
   * nothing that expires within the second of its writing.
   */
  long dueIn(Schedule schedule) {
    long now = context.second();
    Sighting last = sightings.get(schedule.family());
    if (last == null || last.readAt != now) {
      long due =
          schedule.firstDue(context.engine(), last == null ? Long.MIN_VALUE : last.emptyUntil);
      last = new Sighting(now, due, Math.min(due, now - LATEST_ARRIVAL));
      sightings.put(schedule.family(), last);
    }
    return last.due;
  }

  /** Hears that a commit has left nothing in a family that expires before {@code due}. */
  void learn(int family, long due) {
    sightings.computeIfPresent(
        family, (unused, old) -> new Sighting(old.readAt, due, Math.min(old.emptyUntil, due)));
  }

  /** Returns the same cells, in which each view is brought up to date before it is first read. */
  public CellReader upToDate(CellReader cells) {
    if (context.catalogs().recent().schedules().isEmpty()) {
      return cells;
    }
    Map<QualifiedName, CellReader> sources = new ConcurrentHashMap<>();
    return new ViewReader(
        cells, view -> sources.computeIfAbsent(view, unused -> upToDate(view, cells, sources)));
  }

  /** What it returns lasts as long as {@code owner}. */
  private CellReader upToDate(QualifiedName view, CellReader cells, Object owner) {
    Catalog catalog = context.catalogs().recent();
    if (catalog.schedulesInGroupOf(view).stream().allMatch(each -> dueIn(each) > context.second())
        || catalog.schema().computationOf(view).isEmpty()) {
      return cells;
    }
    try {
      return Locks.retrying(
          context.engine().locks()::forStatement,
          lock -> {
            try (WriteTransaction transaction = new WriteTransaction(context)) {
              transaction.use(view);
              transaction.commit();
              return cells;
            }
          });
    } catch (IllegalStateException | StoreUnavailableException cannotWrite) {
      // This thread has a transaction open, or its user may only read.
      context.checkOpen();
      Engine.Draft draft = context.engine().draft();
      RecordReader.closeAfter(owner, draft::close);
      new WriteTransaction(context, catalog, draft).use(view);
      return draft;
    }
  }
}
