package dev.colonnade.cassandra.protocol;

import com.google.common.collect.Lists;
import dev.colonnade.cassandra.protocol.StepQueue.Pending;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes changes from an intent that has passed to the tables, and then tidies up. Thread-safe. */
record Commits(Replicas replicas, RowStates states, Journals journals, Pace pace) {
  /** A commit that has been made, and the steps that it has left. */
  record Made(RowState state, Pending steps) {}

  /** How many rows are read or claimed at once. */
  static final int ROWS_AT_ONCE = 128;

  /**
   * Commits to some rows, each from the state in which it was found free. Returns null, with
   * nothing changed, if one of them has moved on.
   */
  @Nullable Made commit(
      Intent intent, RowState primary, List<RowState> others, Changes changes, long clock) {
    OwnNotes.Written note = intent.note();
    try {
      Journal journal = journals.write(note.id(), changes);
      List<RowState> pending = new ArrayList<>();
      RowState next = primary.committed(note.id(), clock, journal, null);
      RowState.Claim claim = new RowState.Claim(primary.row(), primary.sequence());
      if (!claim(
              Lists.transform(others, each -> each.claimed(claim, clock, journal.catalog())),
              pending)
          || !states.commit(next, note.id())) {
        note.endAfter(tidyUp(pending, journal));
        return null;
      }
      pending.add(next);
      Pending steps = apply(next.row(), journal, changes);
      note.endAfter(
          (journal.isStep() ? steps.done() : Futures.DONE)
              .thenCompose(none -> tidyUp(pending, journal)));
      return new Made(next, steps);
    } catch (RuntimeException e) {
      note.giveUp();
      throw e;
    }
  }

  /** Returns whether it has them all. Those that it has are added to {@code claimed}. */
  private boolean claim(List<RowState> claims, List<RowState> claimed) {
    for (List<RowState> next : Lists.partition(claims, ROWS_AT_ONCE)) {
      int wanted = claimed.size() + next.size();
      List<CompletableFuture<Boolean>> answers = next.stream().map(states::startSwap).toList();
      for (int i = 0; i < next.size(); i++) {
        if (pace.join(answers.get(i).exceptionally(failure -> false))) {
          claimed.add(next.get(i));
        }
      }
      if (claimed.size() < wanted) {
        answers.forEach(this::failIfRefused);
        return false;
      }
    }
    return true;
  }

  private void failIfRefused(CompletableFuture<Boolean> answer) {
    try {
      pace.join(answer);
    } catch (StoreUnavailableException e) {
      if (replicas.isRefusal(e)) {
        throw e;
      }
    }
  }

  /** Makes the changes of a commit, and says in any failure that it is one. */
  Pending apply(RowId row, Journal journal, Changes changes) {
    try {
      return journals.applyOwn(row, journal, changes);
    } catch (StoreUnavailableException e) {
      throw replicas.isRefusal(e)
          ? e
          : new StoreUnavailableException(
              "outcome unknown for now: the write is committed, but not all of it has reached its"
                  + " tables: "
                  + e.problem(),
              "do not repeat it; any process that has the store open finishes it, once the cluster"
                  + " is well",
              e);
    }
  }

  /** Clears a journal, and the claims for it, that nobody needs any more. It does not wait. */
  private CompletableFuture<Boolean> tidyUp(List<RowState> rows, Journal journal) {
    CompletableFuture<?> cleared = Futures.DONE;
    for (List<RowState> some : Lists.partition(rows, ROWS_AT_ONCE)) {
      cleared =
          cleared.thenCompose(
              none ->
                  Futures.allOf(
                          Lists.transform(
                              some, each -> replicas.clearPending(each.row(), each.sequence())))
                      .thenApply(all -> true));
    }
    return cleared.thenCompose(
        none -> journals.discard(journal.writer(), journal.chunks()).thenApply(all -> true));
  }
}
