package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stripes that one writer has, up to one commit. The first is its primary: the others follow
 * that, so one compare and set there commits, or frees, them all. Not thread-safe.
 */
final class Hold implements AutoCloseable {
  private final UUID writer;
  private final Stripes stripes;
  private final Replicas replicas;
  private final Journal journal;
  private final Pace pace;

  /** The stripes at which it is this thread's turn. */
  private final NavigableSet<Stripe.Id> entered = new TreeSet<>();

  /** Each as it was found free. */
  private final Map<Stripe.Id, Stripe> found = new HashMap<>();

  /** Each as this writer has stored it. */
  private final Map<Stripe.Id, Stripe> stored = new HashMap<>();

  private @Nullable Stripe primary;
  private boolean isFreed;

  Hold(UUID writer, Stripes stripes, Replicas replicas, Journal journal, Pace pace) {
    this.writer = writer;
    this.stripes = stripes;
    this.replicas = replicas;
    this.journal = journal;
    this.pace = pace;
  }

  boolean isEmpty() {
    return entered.isEmpty();
  }

  boolean hasAll(Collection<Stripe.Id> ids) {
    return stored.keySet().containsAll(ids);
  }

  /** Returns whether these could be waited for with no risk of a deadlock. */
  boolean precedes(Collection<Stripe.Id> ids) {
    return entered.isEmpty()
        || ids.stream().allMatch(id -> entered.contains(id) || id.compareTo(entered.last()) > 0);
  }

  /** Locks stripes, in their order. */
  void take(Collection<Stripe.Id> ids, Duration patience) {
    for (Stripe.Id id : new TreeSet<>(ids)) {
      for (int attempt = 0; !stored.containsKey(id); attempt++) {
        Stripe free = find(id, attempt, patience);
        Stripe locked =
            primary == null
                ? free.next(Stripe.Phase.LOCKED, writer, id)
                : free.next(Stripe.Phase.FOLLOWS, writer, primary.id());
        if (primary == null) {
          stripes.startWork(writer, id);
        }
        if (replicas.swap(locked)) {
          stored.put(id, locked);
          primary = requireNonNullElse(primary, locked);
        }
      }
    }
  }

  /**
   * Finds one stripe free, without locking it. A commit then succeeds only if nobody has come
   * between, and that is one compare and set in all.
   */
  void watch(Stripe.Id id, int attempt) {
    primary = find(id, attempt, Stripes.PATIENCE);
  }

  private Stripe find(Stripe.Id id, int attempt, Duration patience) {
    if (!entered.contains(id)) {
      stripes.enter(id, patience);
      entered.add(id);
    }
    if (attempt > 1) {
      pace.backOff(attempt - 1);
    }
    Stripe free = stripes.awaitFree(id, /* mayBeOld= */ attempt == 0, patience);
    found.put(id, free);
    return free;
  }

  long sequenceFound(Stripe.Id id) {
    return requireNonNull(found.get(id)).sequence();
  }

  /** Returns a timestamp that no earlier commit through its stripes exceeds. */
  long clock() {
    return found.values().stream().mapToLong(Stripe::clock).max().orElse(Long.MIN_VALUE);
  }

  /** Returns the latest version of the catalog that any of those went by. */
  long catalog() {
    return found.values().stream().mapToLong(Stripe::catalog).max().orElse(Long.MIN_VALUE);
  }

  /** Returns whether it still has its stripes: nobody has taken it for dead. */
  boolean isIntact() {
    return primary != null && replicas.stripe(primary.id()).sequence() == primary.sequence();
  }

  /** Returns the same changes, but throws what {@code lost} gives if it is taken for dead. */
  Iterator<Mutation> whileIntact(Iterator<Mutation> changes, Supplier<RuntimeException> lost) {
    return new AbstractIterator<>() {
      private long checkedAt = pace.nanoTime();

      @Override
      protected @Nullable Mutation computeNext() {
        if (primary != null && pace.hasPassed(Stripes.SILENCE.dividedBy(2), checkedAt)) {
          checkedAt = pace.nanoTime();
          if (!isIntact()) {
            throw lost.get();
          }
        }
        return changes.hasNext() ? changes.next() : endOfData();
      }
    };
  }

  /**
   * Commits changes, and makes them. Returns false, with nothing changed, if the primary is no
   * longer as this writer knew it.
   */
  boolean commit(
      Iterable<Mutation> changes,
      Replicas.@Nullable StoredCatalog newCatalog,
      long clock,
      long catalog) {
    Journal.Entry entry = journal.write(writer, changes.iterator(), newCatalog);
    Stripe committed =
        requireNonNull(primary)
            .committed(writer, entry, Math.max(clock, clock()), Math.max(catalog, catalog()));
    stripes.startWork(writer, committed.id());
    if (!replicas.swap(committed)) {
      if (entry.chunks() > 0) {
        journal.discard(writer, entry.chunks());
      }
      return false;
    }
    primary = committed;
    stored.put(committed.id(), committed);
    try {
      journal.apply(changes.iterator(), newCatalog, committed.clock());
    } catch (StoreUnavailableException e) {
      throw DriverFailures.isRefusal(e)
          ? e
          : new StoreUnavailableException(
              "outcome unknown for now: the write is committed, but not all of it has reached its"
                  + " tables: "
                  + e.problem(),
              "do not repeat it; any process that has the store open finishes it, once the cluster"
                  + " is well",
              e);
    }
    isFreed = true;
    DriverFailures.putOff(() -> stripes.applied(committed));
    return true;
  }

  /** Frees its stripes, unless a commit has. */
  @Override
  public void close() {
    Stripe last = primary;
    if (last != null && last.phase() == Stripe.Phase.LOCKED) {
      DriverFailures.putOff(
          () -> {
            Stripe freed = last.next(Stripe.Phase.FREE, writer, last.id());
            isFreed = replicas.swap(freed);
            stored.put(freed.id(), freed);
            if (isFreed) {
              journal.discard(writer, 0);
            }
          });
    }
    stripes.endWork(writer);
    for (Stripe.Id id : entered) {
      Stripe own = stored.get(id);
      stripes.leave(
          id,
          isFreed && own != null
              ? own.freedBy(requireNonNull(stored.get(requireNonNull(last).id())))
              : null);
    }
    entered.clear();
    found.clear();
    stored.clear();
    primary = null;
  }
}
