package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.engine.Table;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Says when a write to a family without views may go straight to its table. It may not while some
 * process reads that family in order to write, or changes its schema. Thread-safe.
 *
 * <p>Such a process first marks the family as guarded, and then lets {@link #NOTICE} pass. A plain
 * write counts only if, once it has been made, its writer knows of a time less than that ago when
 * there was no mark. So it is either seen by the reader, or made again through the stripes.
 */
final class Guards {
  static final Duration NOTICE = Duration.ofMillis(200);

  /** Longer than any request is repeated for, so that no mark comes and goes during one. */
  private static final Duration LIFETIME = Duration.ofSeconds(60);

  private static final Duration TRUSTED = LIFETIME.dividedBy(2);
  private static final Duration RENEWED_AFTER = LIFETIME.dividedBy(6);

  /** The marks as they were at some time after {@code since}. The catalog was read with them. */
  private record Look(long since, Set<Integer> guarded) {}

  /**
   * A mark of this process's: there without a gap since {@code first}, and last sent at {@code
   * renewed}.
   */
  private record Mark(long first, long renewed) {}

  private final Replicas replicas;
  private final StoreState state;
  private final Pace pace;
  private final Map<Integer, Mark> marks = new ConcurrentHashMap<>();
  private volatile @Nullable Look look;

  Guards(Replicas replicas, StoreState state, Pace pace) {
    this.replicas = replicas;
    this.state = state;
    this.pace = pace;
  }

  /** Returns once no plain write to these families can go unseen by a read. */
  void guard(Collection<Table> families) {
    for (Table family : families) {
      Mark mark = marks.get(family.id());
      if (mark == null || pace.hasPassed(RENEWED_AFTER, mark.renewed)) {
        Cluster.await(renew(family.id()));
      }
    }
    for (Table family : families) {
      long first = requireNonNull(marks.get(family.id())).first;
      if (!pace.hasPassed(NOTICE, first)) {
        pace.sleep(NOTICE.minusNanos(pace.nanoTime() - first));
      }
    }
  }

  /** Keeps a family marked, without waiting. */
  CompletableFuture<?> renew(int family) {
    long sent = pace.nanoTime();
    return replicas
        .guard(family, LIFETIME)
        .thenRun(
            () ->
                marks.compute(
                    family,
                    (unused, old) ->
                        new Mark(
                            old == null || pace.hasPassed(TRUSTED, old.renewed)
                                ? pace.nanoTime()
                                : old.first,
                            sent)));
  }

  /** Returns whether a plain write to these tables, as they were in {@code known}, may start. */
  boolean allows(Set<Table> tables, StoreState.Version known) {
    return allows(tables, known, NOTICE.dividedBy(2));
  }

  /**
   * Makes such a write for as long as that is allowed, and returns whether it is whole, and counts.
   */
  boolean writePlainly(Iterator<Mutation> changes, Set<Table> tables, StoreState.Version known) {
    replicas.apply(
        new AbstractIterator<>() {
          @Override
          protected @Nullable Mutation computeNext() {
            return changes.hasNext() && allows(tables, known) ? changes.next() : endOfData();
          }
        },
        /* belongTogether= */ false);
    return !changes.hasNext() && allows(tables, known, NOTICE);
  }

  private boolean allows(Set<Table> tables, StoreState.Version known, Duration age) {
    Look last = look;
    if (last == null || pace.hasPassed(age, last.since)) {
      last = lookAgain();
    }
    Lineage present = state.known().lineage();
    for (Table table : tables) {
      Mark own = marks.get(table.id());
      if (last.guarded.contains(table.id())
          || (own != null && !pace.hasPassed(LIFETIME, own.renewed))
          || (present != known.lineage()
              && !(present.isPlain(table) && table.equals(present.table(table.id()))))) {
        return false;
      }
    }
    return true;
  }

  /**
   * A mark that has lapsed leaves the catalog that it was set for, so the two are read close
   * together.
   */
  private Look lookAgain() {
    while (true) {
      long since = pace.nanoTime();
      Replicas.Notices notices = replicas.notices();
      state.hear(notices, since);
      if (!pace.hasPassed(TRUSTED, since)) {
        Look made = new Look(since, notices.guarded());
        look = made;
        return made;
      }
    }
  }
}
