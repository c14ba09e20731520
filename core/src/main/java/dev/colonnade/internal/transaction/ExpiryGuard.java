package dev.colonnade.internal.transaction;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.read.RecordSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that no read shows a view with a SELECT that still holds an expired record. It knows
 * when each {@link Schedule} is next due. A read of such a view first has that removed from the
 * view's group; no other read waits for that, or pays for it. Thread-safe.
 */
public abstract sealed class ExpiryGuard permits LocalExpiry, SharedExpiry {
  final StoreContext context;

  ExpiryGuard(StoreContext context) {
    this.context = context;
  }

  /** Returns a second before which nothing on a schedule expires. */
  abstract long dueIn(Schedule schedule);

  /** Returns a second before which nothing on any schedule expires. */
  abstract long earliest();

  /** Runs a commit that leaves nothing in these families which expires before {@code due}. */
  abstract void commit(Set<Integer> families, long due, Runnable commit);

  /** Removes what is due and returns null, or if it cannot returns a draft that lacks it. */
  abstract @Nullable Draft catchUp(List<Schedule> schedules);

  /** Comes once, when the store has been opened. */
  public void start() {}

  /** Comes under the lock of a write, before its transaction begins. */
  public void beforeWrite() {}

  /** Returns what to read some tables in, or null if the store itself is up to date for them. */
  public final @Nullable RecordSource standIn(List<Layout> tables) {
    // Most stores have nothing on a schedule, and need not read the clock.
    return earliest() != Long.MAX_VALUE && isBehind(tables, context.second())
        ? catchUp(context.catalogs().recent().schedulesFor(tables))
        : null;
  }

  /** Returns whether one of some tables may hold what had expired by a second. */
  public final boolean isBehind(List<Layout> tables, long second) {
    return earliest() <= second && isDue(context.catalogs().recent().schedulesFor(tables), second);
  }

  final boolean isDue(List<Schedule> schedules, long second) {
    return schedules.stream().anyMatch(each -> dueIn(each) <= second);
  }
}
