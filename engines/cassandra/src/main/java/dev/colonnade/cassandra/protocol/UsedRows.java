package dev.colonnade.cassandra.protocol;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one transaction, each with the state in which it was found before it was read. It
 * reads the stored cells, and commits if none of those states has moved. Not thread-safe.
 */
final class UsedRows implements CellReader, AutoCloseable {
  private final Protocol protocol;
  private final ClusterLocks.Held lock;
  private final CellReader stored;

  /** The first is the primary. */
  private final Map<RowId, RowState> found = new LinkedHashMap<>();

  /** At the first row, if that came alone. */
  private RowQueue.@Nullable Visit visit;

  private int reads;

  UsedRows(Protocol protocol, ClusterLocks.Held lock, CellReader stored) {
    this.protocol = protocol;
    this.lock = lock;
    this.stored = stored;
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  boolean has(RowId row) {
    return found.containsKey(row);
  }

  /** Finds free those of some rows that it does not have yet. */
  void add(Collection<RowId> rows) {
    List<RowId> missing = rows.stream().filter(row -> !has(row)).distinct().toList();
    if (found.isEmpty() && missing.size() == 1 && lock.attempts().mayCombine()) {
      visit = lock.visit(missing.get(0));
      found.put(missing.get(0), visit.found());
    } else if (!missing.isEmpty()) {
      checkMayGoAlone();
      for (List<RowId> some : Lists.partition(missing, Commits.ROWS_AT_ONCE)) {
        for (CompletableFuture<RowState> read :
            some.stream().map(protocol.states()::startRead).toList()) {
          RowState free = protocol.awaitTurn(protocol.pace().join(read), lock.attempts());
          found.put(free.row(), free);
        }
      }
    }
  }

  private void checkMayGoAlone() {
    if (visit != null && visit.hasReadOthers()) {
      throw lock.retry(Attempts.Setback.NOT_COMBINABLE);
    }
  }

  private RowQueue.@Nullable Visit combined() {
    return found.size() == 1 ? visit : null;
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    RowQueue.Visit shared = combined();
    reads++;
    return shared != null ? shared.get(stored, table, key) : stored.get(table, key);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    RowQueue.Visit shared = combined();
    reads++;
    return shared != null
        ? shared.read(stored, table, span, reversed, limit)
        : stored.read(table, span, reversed, limit);
  }

  /**
   * Throws {@link Locks.Retry} unless there was a moment at which all that it has read in its rows
   * was so.
   */
  void checkReads() {
    RowQueue.Visit shared = combined();
    if (shared != null && shared.hasReadOthers()) {
      var unused = shared.commit(Proposal.empty(), () -> {});
    } else if (reads > 1) {
      for (List<RowState> some : Iterables.partition(found.values(), Commits.ROWS_AT_ONCE)) {
        List<CompletableFuture<Boolean>> answers =
            some.stream()
                .map(
                    old ->
                        protocol
                            .states()
                            .startRead(old.row())
                            .thenApply(now -> now.sequence() == old.sequence()))
                .toList();
        if (!answers.stream().allMatch(protocol.pace()::join)) {
          throw lock.retry(Attempts.Setback.LOST);
        }
      }
    }
  }

  /**
   * Commits, or throws {@link Locks.Retry}. Returns the steps that it leaves.
   *
   * @param checkCatalog is run once the epoch is known, and with it every catalog that matters
   */
  StepQueue.Pending commit(Proposal proposal, Runnable checkCatalog) {
    RowQueue.Visit shared = combined();
    if (shared != null && proposal.changes().size() <= RowQueue.COMMIT_BYTES) {
      return shared.commit(proposal, checkCatalog);
    }
    checkMayGoAlone();
    List<RowState> rows = List.copyOf(found.values());
    Intent intent = passedIntent(rows.get(0).row());
    try {
      checkCatalog.run();
    } catch (RuntimeException e) {
      intent.note().done();
      throw e;
    }
    LongUnaryOperator timestamps =
        proposal.timestampsAfter(
            rows.stream().mapToLong(RowState::clock).max().orElseThrow(), intent.epoch());
    Changes changes =
        new Changes(protocol.mutationsOf(proposal.changes(), timestamps), proposal.steps(), null);
    Commits.Made made =
        protocol
            .commits()
            .commit(
                intent,
                rows.get(0),
                rows.subList(1, rows.size()),
                changes,
                proposal.clockWith(timestamps));
    if (made == null) {
      throw lock.retry(Attempts.Setback.LOST);
    }
    return made.steps();
  }

  private Intent passedIntent(RowId primary) {
    Intent intent = visit == null ? null : visit.takeIntent().orElse(null);
    while (intent == null || !intent.passes()) {
      intent = protocol.intend(primary);
      intent.startCheck();
    }
    return intent;
  }

  @Override
  public void close() {
    if (visit != null) {
      visit.close();
      visit = null;
    }
  }
}
