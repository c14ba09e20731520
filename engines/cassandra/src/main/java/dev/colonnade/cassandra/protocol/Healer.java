package dev.colonnade.cassandra.protocol;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Lag;
import dev.colonnade.engine.Upkeep;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finishes, or rules out, the commits that the notes of any process tell of. Thread-safe. */
final class Healer {
  /** Even a process that lives may be unable to do its work. */
  private static final Duration OLDEST = Duration.ofMinutes(5);

  private static final int NOTES_AT_ONCE = 64;

  private record Found(UUID id, Note note) {}

  private final Protocol protocol;
  private final Pace pace;

  /** When each segment was first seen. */
  private final Map<Segment, Long> sightings = new ConcurrentHashMap<>();

  Healer(Protocol protocol) {
    this.protocol = protocol;
    this.pace = protocol.pace();
  }

  /** For a process that has just come, and may not stay: takes over what its clock says is old. */
  void healOld() {
    long recent = pace.now().minus(RowStates.SILENCE).getEpochSecond();
    List<Segment> segments = list();
    Set<Long> alive = processesOf(segments.stream().filter(each -> each.second() > recent));
    takeOver(segments.stream().filter(each -> !alive.contains(each.process())).toList());
  }

  /**
   * Takes over the notes of processes that have fallen silent, and those that this one has given
   * up.
   */
  void heal() {
    List<Segment> segments = list();
    Set<Long> alive =
        processesOf(segments.stream().filter(each -> !wasSeen(RowStates.SILENCE, each)));
    takeOver(
        segments.stream()
            .filter(
                each ->
                    each.process() == protocol.notes().process()
                        ? !protocol.notes().isInUse(each)
                        : !alive.contains(each.process()) || wasSeen(OLDEST, each))
            .toList());
  }

  private List<Segment> list() {
    List<Segment> segments = protocol.replicas().segments();
    sightings.keySet().retainAll(new HashSet<>(segments));
    segments.forEach(each -> sightings.putIfAbsent(each, pace.nanoTime()));
    return segments;
  }

  private boolean wasSeen(Duration ago, Segment segment) {
    return pace.hasPassed(ago, sightings.getOrDefault(segment, pace.nanoTime()));
  }

  private static Set<Long> processesOf(Stream<Segment> segments) {
    return segments.map(Segment::process).collect(toImmutableSet());
  }

  private Iterator<Found> notesOf(List<Segment> segments) {
    return Iterators.transform(
        Iterators.concat(Iterators.transform(segments.iterator(), protocol.replicas()::notes)),
        stored -> new Found(stored.id(), Note.of(stored.bytes())));
  }

  private void forEachNote(List<Segment> segments, Consumer<Found> work) {
    Futures.runAll(
        Iterators.transform(notesOf(segments), found -> () -> work.accept(found)),
        NOTES_AT_ONCE,
        pace);
  }

  /** One that cannot be finished must not hold up the rest. */
  private void takeOver(List<Segment> segments) {
    forEachNote(segments, found -> Futures.putOff(() -> takeOver(found)));
  }

  private void takeOver(Found found) {
    Journals journals = protocol.journals();
    if (found.note instanceof Note.Intent intent) {
      protocol.state().endEpoch(intent.epoch());
      RowState state = ruleOut(found.id, intent);

      if (!clearJournalOf(found.id, state)) {
        return;
      }
      pace.join(journals.discard(found.id, journals.countChunks(found.id)));
    } else {
      journals.finish(protocol.states().read(found.note.row()));
      journals.adopt((Note.Steps) found.note);
    }
    pace.join(protocol.replicas().removeNote(found.id));
  }

  /**
   * Returns false if the state has to keep a writer's journal for now, since that has steps yet to
   * be taken.
   */
  @CanIgnoreReturnValue
  private boolean clearJournalOf(UUID writer, RowState state) {
    Journal journal = state.journal();
    if (journal == null || !journal.writer().equals(writer)) {
      return true;
    }
    CompletableFuture<?> steps = protocol.journals().finish(state);
    if (journal.isStep()) {
      if (!pace.await(steps, RowStates.SLOW)) {
        return false;
      }
      protocol.journals().keepIfFailed(state, steps);
    }
    pace.join(protocol.replicas().clearPending(state.row(), state.sequence()));
    return true;
  }

  /**
   * Sees that the commit of an intent whose epoch has ended is either in the tables or never made.
   * Returns a state of its row from then on.
   */
  @CanIgnoreReturnValue
  private RowState ruleOut(UUID writer, Note.Intent intent) {
    RowStates states = protocol.states();
    RowState state = states.read(intent.row());
    for (long first = state.sequence();
        state.sequence() == first && !state.recent().has(writer); ) {
      RowState free = states.awaitFree(state);
      if (free.sequence() == first) {
        states.advance(free);
      }
      state = states.read(intent.row());
    }
    protocol.journals().finish(state);
    return state;
  }

  /**
   * Begins an epoch that is at least {@code least}, and returns it once every commit is either in
   * the tables or goes by it.
   */
  @CanIgnoreReturnValue
  long passBarrier(long least) {
    long epoch = protocol.state().raiseEpoch(least);
    forEachNote(
        protocol.replicas().segments(),
        found -> {
          if (found.note instanceof Note.Intent intent && intent.epoch() < epoch) {
            ruleOut(found.id, intent);
          }
        });
    return epoch;
  }

  /** See {@link Upkeep#finishAll}. */
  List<String> finishAll() {
    Set<String> stuck = new ConcurrentSkipListSet<>();
    forEachRefused((state, refusal) -> stuck.add(refusal.problem()));
    return List.copyOf(stuck);
  }

  /** See {@link Upkeep#discardRefused}. */
  boolean discardRefused() {
    Map<RowId, RowState> stuck = new ConcurrentHashMap<>();
    forEachRefused((state, refusal) -> stuck.put(state.row(), state));
    for (RowState state : stuck.values()) {
      protocol.journals().salvage(state.row(), requireNonNull(state.journal()));
      pace.join(protocol.replicas().clearPending(state.row(), state.sequence()));
    }
    return !stuck.isEmpty();
  }

  /**
   * Does the work of every note, but leaves the notes to their writers, and tells of each journal
   * that is refused.
   */
  private void forEachRefused(BiConsumer<RowState, StoreUnavailableException> refused) {
    StepQueue steps = protocol.steps();
    steps.await(steps.unfinished());
    forEachNote(
        protocol.replicas().segments(),
        found -> {
          RowState state = protocol.states().read(found.note.row());
          try {
            protocol.journals().finish(state);
            // Its writer may lack a right that this process has.
            Futures.putOff(() -> clearJournalOf(found.id, state));
            if (found.note instanceof Note.Steps left && !protocol.notes().isDone(found.id)) {
              var unused = steps.submit(left.steps());
            }
          } catch (StoreUnavailableException e) {
            if (!protocol.replicas().isRefusal(e)) {
              throw e;
            }
            refused.accept(state, e);
          }
        });
    steps.await(steps.unfinished());
  }

  /** See {@link Upkeep#lag}. A note stays for a second or two after its steps are done. */
  Lag lag() {
    long changes = 0;
    long now = pace.now().getEpochSecond();
    long oldest = now;
    for (Iterator<Found> all = notesOf(protocol.replicas().segments()); all.hasNext(); ) {
      Found found = all.next();
      if (found.note instanceof Note.Steps left && !protocol.notes().isDone(found.id)) {
        changes += left.steps().size();
        oldest = Math.min(oldest, Segment.of(found.id).second());
      }
    }
    return new Lag(changes, Duration.ofSeconds(now - oldest));
  }
}
