package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.StoreUnavailableException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The stripes as one process sees them. It waits for one to be free, and on the way finishes or
 * undoes what another writer left. Thread-safe.
 */
final class Stripes {
  /**
   * A writer whose beat has not changed for this long is taken for dead. No invariant depends on
   * that.
   */
  static final Duration SILENCE = Duration.ofSeconds(10);

  static final Duration PATIENCE = Duration.ofSeconds(60);

  private record Sighting(long sequence, long beat, long since) {}

  private final Replicas replicas;
  private final Journal journal;
  private final Pace pace;
  private final long process = new SecureRandom().nextLong();
  private final AtomicLong writers = new AtomicLong();

  /** Threads queue here, and not on the cluster. */
  private final Map<Stripe.Id, Semaphore> turns = new ConcurrentHashMap<>();

  /** Each as it was when this process last left it free, with all its commits applied. */
  private final Map<Stripe.Id, Stripe> known = new ConcurrentHashMap<>();

  private final Map<Stripe.Id, Sighting> sightings = new ConcurrentHashMap<>();
  private final Map<Stripe.Id, Stripe> unmarked = new ConcurrentHashMap<>();

  /** The writers of this process that are at work, each with its primary stripe. */
  private final Map<UUID, Stripe.Id> working = new ConcurrentHashMap<>();

  Stripes(Replicas replicas, Journal journal, Pace pace) {
    this.replicas = replicas;
    this.journal = journal;
    this.pace = pace;
  }

  /** Starts a writer that holds nothing yet. */
  Hold newHold() {
    return new Hold(new UUID(process, writers.incrementAndGet()), this, replicas, journal, pace);
  }

  /** Returns the sequence up to which this process knows all commits to be applied, or -1. */
  long sequenceOf(Stripe.Id id) {
    Stripe stripe = known.get(id);
    return stripe == null ? -1 : stripe.sequence();
  }

  /** Waits until no other thread uses a stripe. */
  void enter(Stripe.Id id, Duration patience) {
    Semaphore turn = turns.computeIfAbsent(id, unused -> new Semaphore(1, /* fair= */ true));
    if (!Waits.stoppably(patience, time -> turn.tryAcquire(time, TimeUnit.NANOSECONDS))) {
      throw gaveUp(patience);
    }
  }

  /** {@code free} is how the stripe was left, or null if that is not known. */
  void leave(Stripe.Id id, @Nullable Stripe free) {
    known.compute(id, (unused, old) -> free);
    requireNonNull(turns.get(id)).release();
  }

  /** Returns a stripe that is free, or was when this process last used it if {@code mayBeOld}. */
  Stripe awaitFree(Stripe.Id id, boolean mayBeOld, Duration patience) {
    Stripe free = mayBeOld ? known.get(id) : null;
    long started = pace.nanoTime();
    for (int attempt = 1; free == null; attempt++) {
      Stripe stripe = replicas.stripe(id);
      Stripe primary =
          stripe.phase() == Stripe.Phase.FOLLOWS ? replicas.stripe(stripe.primary()) : stripe;
      if (!primary.writer().equals(stripe.writer()) || end(primary)) {
        free = stripe.freedBy(primary);
      } else if (pace.hasPassed(patience, started)) {
        throw gaveUp(patience);
      } else {
        Progress.report(Progress.Stage.WRITING, 0);
        if (pace.hasPassed(Waits.SHORT, started)) {
          Progress.stopIfInterrupted();
        }
        pace.backOff(attempt);
      }
    }
    return free;
  }

  private static StoreUnavailableException gaveUp(Duration patience) {
    return new StoreUnavailableException(
        "gave up after "
            + patience.toSeconds()
            + " seconds, because another writer holds a family that this one needs, for a"
            + " transaction, a large write or a change of the schema",
        "nothing was changed; try again when it has finished");
  }

  /**
   * Ends the work of a primary stripe's writer if that is due, and returns whether the stripe as
   * given has none left.
   */
  @CanIgnoreReturnValue
  private boolean end(Stripe primary) {
    if (primary.phase() == Stripe.Phase.LOCKED) {
      if (isAbandoned(primary)
          && replicas.swap(primary.next(Stripe.Phase.FREE, primary.writer(), primary.id()))) {
        journal.discard(primary.writer(), 0);
      }
      return false;
    } else if (primary.isApplied()) {
      return true;
    }
    // A few changes are made sooner than their writer is waited for.
    boolean isReplayed =
        (primary.journal().chunks() == 0 || isAbandoned(primary)) && journal.replay(primary);
    if (isReplayed) {
      applied(primary);
    }
    return isReplayed;
  }

  private boolean isAbandoned(Stripe primary) {
    if (primary.writer().getMostSignificantBits() == process) {
      return !working.containsKey(primary.writer());
    }
    Sighting first =
        sightings.merge(
            primary.id(),
            new Sighting(primary.sequence(), primary.beat(), pace.nanoTime()),
            (old, now) -> old.sequence == now.sequence && old.beat == now.beat ? old : now);
    return pace.hasPassed(SILENCE, requireNonNull(first).since);
  }

  /** The mark only spares others a replay, so it can wait, unless chunks are to go. */
  void applied(Stripe committed) {
    if (committed.journal().chunks() > 0) {
      Cluster.await(replicas.markApplied(committed));
      journal.discard(committed.writer(), committed.journal().chunks());
    } else if (!committed.isApplied()) {
      unmarked.put(committed.id(), committed);
    }
  }

  void startWork(UUID writer, Stripe.Id primary) {
    working.put(writer, primary);
  }

  void endWork(UUID writer) {
    working.remove(writer);
  }

  /** Sends the beats and the marks, without waiting. */
  CompletableFuture<?> beat() {
    List<CompletableFuture<?>> sent = new ArrayList<>();
    working.values().forEach(primary -> sent.add(replicas.beat(primary)));
    for (Stripe stripe : List.copyOf(unmarked.values())) {
      unmarked.remove(stripe.id(), stripe);
      sent.add(replicas.markApplied(stripe));
    }
    return CompletableFuture.allOf(sent.toArray(CompletableFuture<?>[]::new));
  }

  /** Finishes the commits whose writers have not. */
  void heal() {
    for (Stripe.Id id : replicas.unapplied()) {
      Stripe stripe = replicas.stripe(id);
      if (stripe.phase() != Stripe.Phase.COMMITTED) {
        continue;
      }
      if (stripe.sequence() <= sequenceOf(id)) {
        applied(stripe);
      } else if (!working.containsKey(stripe.writer())) {
        // One that cannot be finished must not hold up the rest.
        DriverFailures.putOff(() -> end(stripe));
      }
    }
  }
}
