package dev.colonnade.cassandra.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cassandra.protocol.StepQueue.Pending;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Step;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.StateTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stores the changes of commits where any process can find them, and makes them. Thread-safe. */
final class Journals {
  private static final int INLINE_BYTES = 16 << 10;
  private static final int STEPS_A_NOTE = 1024;
  private static final int BYTES_A_NOTE = 256 << 10;
  private static final int REMEMBERED = 4096;

  /** A journal that is in the tables, and what ends with its steps. */
  private record Applied(CompletableFuture<?> steps) {}

  private final Replicas replicas;
  private final StoreState state;
  private final OwnNotes notes;
  private final StepQueue steps;
  private final Pace pace;

  /** By their writers, those that this process is applying or has lately. */
  private final Map<UUID, CompletableFuture<Applied>> applied =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(REMEMBERED)
          .<UUID, CompletableFuture<Applied>>build()
          .asMap();

  Journals(Replicas replicas, StoreState state, OwnNotes notes, StepQueue steps, Pace pace) {
    this.replicas = replicas;
    this.state = state;
    this.notes = notes;
    this.steps = steps;
    this.pace = pace;
  }

  /** Stores the chunks, if the changes are too many for a row's state. */
  Journal write(UUID writer, Changes changes) {
    long catalog = state.known().number();
    Iterator<byte[]> chunks = JournalFormat.chunksOf(changes);
    byte[] first = chunks.next();
    if (first.length <= INLINE_BYTES && !chunks.hasNext()) {
      return new Journal(writer, catalog, Bytes.copyOf(first), 0, steps.isInStep());
    }
    replicas.putChunk(writer, 0, first);
    int count = 1;
    while (chunks.hasNext()) {
      replicas.putChunk(writer, count++, chunks.next());
    }
    return new Journal(writer, catalog, Bytes.copyOf(new byte[0]), count, steps.isInStep());
  }

  /** Makes the changes of this process's commit, and returns their steps. */
  Pending applyOwn(RowId row, Journal journal, Changes changes) {
    CompletableFuture<Applied> own = new CompletableFuture<>();
    applied.put(journal.writer(), own);
    // A step's journal stays in its row for as long as a note would.
    return complete(
        journal,
        own,
        () ->
            submit(
                row,
                changes.steps(),
                /* needsNote= */ !journal.isStep(),
                () -> {
                  apply(changes.mutations(), replicas::apply);
                  Optional.ofNullable(changes.catalog()).ifPresent(state::store);
                }));
  }

  /**
   * Returns once the journal of a state, if any, is in the tables; and what ends with its steps.
   */
  @CanIgnoreReturnValue
  CompletableFuture<?> finish(RowState found) {
    Journal journal = found.journal();
    if (journal == null) {
      return Futures.DONE;
    }
    CompletableFuture<Applied> own = new CompletableFuture<>();
    CompletableFuture<Applied> other = applied.putIfAbsent(journal.writer(), own);
    return other != null
        ? pace.join(other).steps
        : complete(journal, own, () -> replay(found.row(), journal, replicas::apply)).done();
  }

  private Pending complete(
      Journal journal, CompletableFuture<Applied> outcome, Supplier<Pending> work) {
    try {
      Pending left = work.get();
      outcome.complete(new Applied(left.done()));
      return left;
    } catch (RuntimeException | Error e) {
      applied.remove(journal.writer(), outcome);
      outcome.completeExceptionally(e);
      throw e;
    }
  }

  /**
   * Comes before a step's journal leaves its row, once its {@code steps} have ended. If they have
   * failed, it is all that tells of them, so they get a note and are taken again.
   */
  void keepIfFailed(RowState found, CompletableFuture<?> steps) {
    if (steps.isCompletedExceptionally()) {
      var unused = replay(found.row(), requireNonNull(found.journal()), areInTheTables -> {});
    }
  }

  /** Makes those changes of a journal that the cluster does not refuse. */
  void salvage(RowId row, Journal journal) {
    var unused =
        replay(
            row,
            journal,
            mutations ->
                mutations.forEachRemaining(
                    each -> {
                      try {
                        replicas.apply(Iterators.singletonIterator(each));
                      } catch (StoreUnavailableException e) {
                        if (!replicas.isRefusal(e)) {
                          throw e;
                        }
                      }
                    }));
  }

  /** Makes the changes of a journal that is in no row. */
  void replay(Journal journal) {
    var unused = replay(RowId.CATALOG, journal, replicas::apply);
  }

  /**
   * Chunks are removed only once all of them are in the tables, so if one has gone there is nothing
   * to do.
   */
  private Pending replay(RowId row, Journal journal, Consumer<Iterator<Mutation>> sender) {
    List<Step> left = new ArrayList<>();
    Changes first = null;
    for (int number = 0; number < Math.max(1, journal.chunks()); number++) {
      byte[] chunk =
          journal.chunks() == 0
              ? journal.inline().toByteArray()
              : replicas.chunk(journal.writer(), number);
      if (chunk == null) {
        return Pending.NONE;
      }
      CatalogVersion tables = state.atLeast(journal.catalog());
      Changes some =
          first == null
              ? JournalFormat.readFirst(chunk, tables)
              : JournalFormat.readLater(chunk, first, tables);
      first = requireNonNullElse(first, some);
      apply(some.mutations(), sender);
      left.addAll(some.steps());
    }
    Optional.ofNullable(requireNonNull(first).catalog()).ifPresent(state::store);
    return submit(row, left, /* needsNote= */ true, () -> {});
  }

  /** A change to a table that has been dropped meanwhile need not be made. */
  private void apply(Iterable<Mutation> mutations, Consumer<Iterator<Mutation>> sender) {
    CatalogVersion tables = state.known();
    try {
      sender.accept(
          Iterators.filter(mutations.iterator(), each -> !tables.hasRetired(each.table().id())));
    } catch (StoreUnavailableException e) {
      if (state.present() != tables) {
        apply(mutations, sender);
      } else {
        throw replicas.isRefusal(e) ? stuck(mutations, e) : e;
      }
    }
  }

  private StoreUnavailableException stuck(
      Iterable<Mutation> mutations, StoreUnavailableException refusal) {
    Mutation first =
        Iterables.find(mutations, each -> !each.table().derived(), mutations.iterator().next());
    Layout layout = state.known().layoutOf(first.table());
    return new StoreUnavailableException(
        "a write to "
            + layout.schema().name()
            + (first instanceof Mutation.Put put && !StateTable.is(layout)
                ? " " + layout.describe(new StoredRecord(layout, put.cell()).identity())
                : "")
            + " is committed, but cannot be finished: "
            + refusal.problem(),
        "until then its row takes no writes. Lift that restriction for a moment, or run 'colonnade"
            + " verify' as a superuser, and it finishes; 'colonnade verify --repair' gives up what"
            + " is refused",
        refusal);
  }

  /** Takes over the steps of a note, whose journal is in the tables. */
  void adopt(Note.Steps note) {
    var unused = submit(note.row(), note.steps(), /* needsNote= */ true, () -> {});
  }

  /** Has steps taken that need no note: those of a step that has one, or of a change of schema. */
  Pending pass(Collection<Step> left) {
    return submit(RowId.CATALOG, left, /* needsNote= */ false, () -> {});
  }

  /** Stores steps, or only the late ones, while {@code first} runs, and then has them taken. */
  private Pending submit(RowId row, Collection<Step> left, boolean needsNote, Runnable first) {
    List<OwnNotes.Written> written = new ArrayList<>();
    try {
      Iterator<Step> all =
          Iterators.filter(left.iterator(), each -> needsNote || steps.isLate(each));
      while (all.hasNext()) {
        written.add(notes.write(new Note.Steps(row, nextPage(all))));
      }
      first.run();
      written.forEach(note -> pace.join(note.stored()));
    } catch (RuntimeException e) {
      written.forEach(OwnNotes.Written::giveUp);
      throw e;
    }
    Pending taken = left.isEmpty() ? Pending.NONE : steps.submit(left);
    CompletableFuture<?> settled = taken.settled();
    written.forEach(note -> note.endAfter(settled));
    return taken;
  }

  private static List<Step> nextPage(Iterator<Step> all) {
    List<Step> page = new ArrayList<>();
    for (long bytes = 0; all.hasNext() && page.size() < STEPS_A_NOTE && bytes < BYTES_A_NOTE; ) {
      Step step = all.next();
      page.add(step);
      bytes += step.key().size() + step.item().size();
    }
    return page;
  }

  /** Returns how many chunks a writer has stored. */
  int countChunks(UUID writer) {
    int count = 0;
    while (replicas.chunk(writer, count) != null) {
      count++;
    }
    return count;
  }

  /**
   * Removes the chunks of a writer that has committed and been applied, or never will commit. It
   * goes from the last, so that what an interruption leaves can be found from the first.
   */
  CompletableFuture<?> discard(UUID writer, int chunks) {
    return chunks == 0
        ? Futures.DONE
        : replicas
            .removeChunk(writer, chunks - 1)
            .thenCompose(none -> discard(writer, chunks - 1).thenApply(all -> true));
  }
}
