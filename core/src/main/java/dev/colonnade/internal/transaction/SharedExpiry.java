package dev.colonnade.internal.transaction;

import dev.colonnade.engine.Locks;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.derive.Schedule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The guard of a store that several processes share. A reader waits for the writers of its group.
 */
final class SharedExpiry extends ExpiryGuard {
  /** For how many seconds a write may be on its way, if its writer dies. */
  private static final long LATEST_ARRIVAL = 60;

  /**
   * What the schedule of a family had at the second {@code readAt}.
   *
   * @param emptyUntil a second before which it will never have an item again
   */
  private record Sighting(long readAt, long due, long emptyUntil) {}

  private final Map<Integer, Sighting> sightings = new ConcurrentHashMap<>();

  SharedExpiry(StoreContext context) {
    super(context);
  }

  /** Other processes add to it too, but nothing that expires within the second of its writing. */
  @Override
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

  @Override
  long earliest() {
    return context.catalogs().recent().schedules().isEmpty() ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  @Override
  void commit(Set<Integer> families, long due, Runnable commit) {
    commit.run();
    for (int family : families) {
      sightings.computeIfPresent(
          family, (unused, old) -> new Sighting(old.readAt, due, Math.min(old.emptyUntil, due)));
    }
  }

  @Override
  @Nullable Draft catchUp(List<Schedule> schedules) {
    try {
      Locks.retrying(
          context.engine().locks()::forStatement,
          lock -> {
            try (WriteTransaction transaction = new WriteTransaction(context)) {
              schedules.forEach(each -> transaction.use(each.view()));
              transaction.commit();
              return lock;
            }
          });
      return null;
    } catch (IllegalStateException | StoreUnavailableException cannotWrite) {
      // This thread has a transaction open, or its user may only read.
      context.checkOpen();
      return new Draft(context, schedules);
    }
  }
}
