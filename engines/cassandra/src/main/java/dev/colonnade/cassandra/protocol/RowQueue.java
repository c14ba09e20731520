package dev.colonnade.cassandra.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Step;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.transaction.UncommittedChanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Combines the statements of this process that meet at one row. They run side by side, and each
 * sees the changes of those that were accepted before it. Whoever is first in line commits all that
 * are waiting. It lasts while it has visitors, or until a commit fails. Thread-safe.
 */
final class RowQueue {
  /** A commit takes no more writes once it has so many bytes, and a larger one is not combined. */
  static final int COMMIT_BYTES = 1 << 20;

  /** The changes of one statement, with their final timestamps, in a list from the oldest. */
  private static final class Write {
    final UncommittedChanges changes = Protocol.newChanges(any -> false);
    final Collection<Step> steps;
    final long epoch;

    /** Whether its timestamps are sure to beat what is stored. */
    final boolean prevails;

    /** Ends when it is first in line, or has an outcome. */
    final CompletableFuture<Boolean> called = new CompletableFuture<>();

    final CompletableFuture<Optional<Commits.Made>> outcome = new CompletableFuture<>();
    long clock;
    volatile @Nullable Write next;

    Write(Collection<Step> steps, long epoch, boolean prevails) {
      this.steps = steps;
      this.epoch = epoch;
      this.prevails = prevails;
    }

    /** Returns those after it, up to {@code end}. */
    List<Write> until(Write end) {
      List<Write> later = new ArrayList<>();
      for (Write each = this; each != end; later.add(each)) {
        each = requireNonNull(each.next);
      }
      return later;
    }
  }

  private final Protocol protocol;
  private final RowId row;
  private final Consumer<RowQueue> onEnd;

  /** Gives false if its first visitor was stopped. */
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  /** The row as it was found free, or as {@link #applied} has left it. */
  private @Nullable RowState base;

  private Write applied = new Write(List.of(), 0, /* prevails= */ true);
  private Write last = applied;

  /** Sent with the first read, for the first commit. */
  private @Nullable Intent spare;

  private int visitors;
  private boolean hasInsisted;
  private boolean hasEnded;

  RowQueue(Protocol protocol, RowId row, Consumer<RowQueue> onEnd) {
    this.protocol = protocol;
    this.row = row;
    this.onEnd = onEnd;
  }

  /** Returns null if it has ended. */
  @Nullable Visit visit(ClusterLocks.Held lock) {
    Attempts attempts = lock.attempts();
    boolean isFirst;
    synchronized (this) {
      if (hasEnded) {
        return null;
      }
      isFirst = visitors++ == 0;
    }
    if (isFirst) {
      open(attempts);
    }
    if (!protocol.pace().join(opened)) {
      return null;
    }
    synchronized (this) {
      hasInsisted =
          hasInsisted || (!isFirst && attempts.insistOn(requireNonNull(base), protocol.replicas()));
      return new Visit(requireNonNull(base), applied, lock);
    }
  }

  private void open(Attempts attempts) {
    Intent intent = protocol.intend(row);
    try {
      RowState free = protocol.awaitTurn(protocol.states().read(row), attempts);
      intent.startCheck();
      synchronized (this) {
        base = free;
        applied.clock = free.clock();
        spare = intent;
      }
      opened.complete(true);
    } catch (RuntimeException e) {
      intent.note().done();
      end();
      var unused =
          e instanceof StoreUnavailableException
              ? opened.completeExceptionally(e)
              : opened.complete(false);
      throw e;
    }
  }

  /** The writes that are still waiting have lost. */
  private void end() {
    List<Write> waiting;
    synchronized (this) {
      hasEnded = true;
      waiting = applied.until(last);
    }
    onEnd.accept(this);
    takeSpare().ifPresent(intent -> intent.note().done());
    for (Write write : waiting) {
      write.outcome.complete(Optional.empty());
      write.called.complete(true);
    }
  }

  private synchronized Optional<Intent> takeSpare() {
    Optional<Intent> taken = Optional.ofNullable(spare);
    spare = null;
    return taken;
  }

  /** Commits the writes that are waiting, and calls the next in line. */
  private void lead(Attempts attempts) {
    List<Write> writes = List.of();
    Commits.Made made = null;
    try {
      Intent intent =
          takeSpare().or(() -> intendAgain(attempts)).filter(Intent::passes).orElse(null);
      if (intent != null) {
        writes = nextWrites();
        made = commit(intent, writes);
      }
    } catch (RuntimeException | Error e) {
      writes.forEach(write -> write.outcome.completeExceptionally(e));
      end();
      throw e;
    }
    if (made == null) {
      end();
      return;
    }
    // Only a step's journal tells of what it leaves, so the next must wait its turn anew.
    boolean isLast = requireNonNull(made.state().journal()).isStep();
    Write next;
    synchronized (this) {
      base = made.state();
      applied = Iterables.getLast(writes);
      next = applied.next;
      hasEnded |= isLast;
    }
    if (isLast) {
      end();
    }
    for (Write write : writes) {
      write.outcome.complete(Optional.of(made));
      write.called.complete(true);
    }
    Optional.ofNullable(next).ifPresent(first -> first.called.complete(true));
  }

  /**
   * A process that commits without a pause would keep all others out, so it looks whether one is
   * waiting.
   */
  private Optional<Intent> intendAgain(Attempts attempts) {
    Intent intent = protocol.intend(row);
    intent.startCheck();
    boolean mayGoOn = false;
    try {
      RowState present = protocol.states().read(row);
      mayGoOn = present.sequence() == base().sequence() && !attempts.yieldsAt(present);
      return mayGoOn ? Optional.of(intent) : Optional.empty();
    } finally {
      if (!mayGoOn) {
        intent.note().done();
      }
    }
  }

  private synchronized RowState base() {
    return requireNonNull(base);
  }

  private synchronized List<Write> nextWrites() {
    List<Write> writes = new ArrayList<>();
    long bytes = 0;
    for (Write each = applied.next; each != null && bytes < COMMIT_BYTES; each = each.next) {
      writes.add(each);
      bytes += each.changes.size();
    }
    return writes;
  }

  private Commits.@Nullable Made commit(Intent intent, List<Write> writes) {
    if (writes.stream().anyMatch(write -> write.epoch < intent.epoch())) {
      intent.note().done();
      return null;
    }
    try (UncommittedChanges all = Protocol.newChanges(any -> false)) {
      Set<Step> steps = new LinkedHashSet<>();
      for (Write write : writes) {
        write.changes.copyTo(all, LongUnaryOperator.identity());
        steps.addAll(write.steps);
      }
      Changes changes =
          new Changes(protocol.mutationsOf(all, LongUnaryOperator.identity()), steps, null);
      return protocol
          .commits()
          .commit(intent, base(), List.of(), changes, Iterables.getLast(writes).clock);
    }
  }

  /** One statement's stay at the row. Not thread-safe. */
  final class Visit implements AutoCloseable {
    /** A read, and the last write that it saw. */
    private record Read(Table table, Span span, Write upTo) {}

    private final RowState found;

    /** Every write up to this one was in the tables before its first read. */
    private final Write start;

    private final ClusterLocks.Held lock;
    private final List<Read> reads = new ArrayList<>();
    private boolean hasReadOthers;

    private Visit(RowState found, Write start, ClusterLocks.Held lock) {
      this.found = found;
      this.start = start;
      this.lock = lock;
    }

    /** Returns the state that the row had when it came. */
    RowState found() {
      return found;
    }

    /** Returns whether it has read a change that is not known to follow from {@link #found}. */
    boolean hasReadOthers() {
      return hasReadOthers;
    }

    /**
     * Returns an intent that has been checked since {@link #found} was read, if there is one to
     * spare.
     */
    Optional<Intent> takeIntent() {
      return takeSpare();
    }

    /** Returns the writes that reach into a span. */
    private List<Write> see(Table table, Span span) {
      Write upTo = lastWrite();
      reads.add(new Read(table, span, upTo));
      List<Write> writes =
          start.until(upTo).stream().filter(each -> each.changes.touches(table, span)).toList();
      hasReadOthers |= !writes.isEmpty();
      return writes;
    }

    @Nullable Cell get(CellReader stored, Table table, byte[] key) {
      Span span = Span.of(key);
      boolean isKnown =
          start.until(lastWrite()).stream()
              .anyMatch(each -> each.prevails && each.changes.touches(table, span));
      Cell cell = isKnown ? null : stored.get(table, key);
      for (Write write : see(table, span)) {
        cell = write.changes.over(table, key, cell);
      }
      return cell;
    }

    CellReader.Chunk read(CellReader stored, Table table, Span span, boolean reversed, int limit) {
      try (UncommittedChanges all = Protocol.newChanges(any -> false)) {
        see(table, span).forEach(write -> write.changes.copyTo(all, LongUnaryOperator.identity()));
        return all.read(stored, table, span, reversed, limit);
      }
    }

    /**
     * As {@link UsedRows#commit}. The catalog is checked as it joins the line, so that it follows
     * no write that went by a later one.
     */
    StepQueue.Pending commit(Proposal proposal, Runnable checkCatalog) {
      long epoch = protocol.state().epoch();
      Write write = new Write(proposal.steps(), epoch, proposal.isAutomatic());
      boolean isFirst;
      synchronized (RowQueue.this) {
        checkCatalog.run();
        if (hasEnded || isOverlapped()) {
          throw lock.retry(hasEnded ? Attempts.Setback.LOST : Attempts.Setback.OVERLAPPED);
        }
        LongUnaryOperator timestamps = proposal.timestampsAfter(last.clock, epoch);
        proposal.changes().copyTo(write.changes, timestamps);
        write.clock = Math.max(last.clock, proposal.clockWith(timestamps));
        isFirst = last == applied;
        last.next = write;
        last = write;
      }
      if (!isFirst) {
        protocol.pace().join(write.called);
      }
      if (!write.outcome.isDone()) {
        lead(lock.attempts());
      }
      return protocol
          .pace()
          .join(write.outcome)
          .orElseThrow(() -> lock.retry(Attempts.Setback.LOST))
          .steps();
    }

    private boolean isOverlapped() {
      return reads.stream()
          .anyMatch(
              read ->
                  read.upTo.until(last).stream()
                      .anyMatch(each -> each.changes.touches(read.table, read.span)));
    }

    @Override
    public void close() {
      boolean isLast;
      synchronized (RowQueue.this) {
        isLast = --visitors == 0;
        hasEnded |= isLast;
      }
      if (isLast) {
        end();
      }
    }
  }

  private synchronized Write lastWrite() {
    return last;
  }
}
