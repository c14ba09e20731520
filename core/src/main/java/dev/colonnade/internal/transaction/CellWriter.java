package dev.colonnade.internal.transaction;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Step;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.PendingCounts;
import dev.colonnade.internal.derive.Agenda;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.derive.StateTable;
import dev.colonnade.internal.derive.Stepwise;
import dev.colonnade.internal.derive.UniqueView;
import dev.colonnade.internal.read.CommitWatcher;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a transaction to its engine's cells. With each change of a cell it runs the
 * derivations of that table, and lists what it changed for the cache. Not thread-safe.
 */
public final class CellWriter {
  /** Beyond this many changes, listing them costs more than it saves. */
  private static final int MOST_CHANGES = 10_000;

  /** What it does for the derivations that can be kept in steps. */
  enum Mode {
    /** Keeps them at once, as any other: nobody else writes meanwhile. */
    AT_ONCE,
    /** Leaves steps for those that follow the commit. */
    IN_STEPS,
    /** Leaves steps for all of them. */
    FILLING,
    /** Passes over those that follow the commit, since there will be none. */
    REHEARSING
  }

  private final Engine.Transaction transaction;
  private final RecordReader reader;
  private final Supplier<Catalog> catalog;
  private final PendingCounts counts;
  private final Supplier<Path> scratch;
  private final List<CommitWatcher.Change> changes = new ArrayList<>();
  private final Multiset<QualifiedName> perishables = HashMultiset.create();
  private final Derived derived = new Derived();
  private final Timestamps timestamps;
  private final List<byte[]> resumed = new ArrayList<>(0);
  private Set<Derivation> idle = Set.of();
  private Agenda agenda;

  /** The latest that it has handed out since it last settled, or null. */
  private @Nullable Long newest;

  private long earliestExpiry = Long.MAX_VALUE;
  private boolean mayRefuse;
  private Mode mode;
  private boolean isTakingSteps;

  /** The derivations for which it has left steps. */
  private final Set<Long> stepsLeft = new HashSet<>(0);

  /** {@code reader} sees {@code transaction}, and takes no cell for expired. */
  CellWriter(
      Engine.Transaction transaction,
      RecordReader reader,
      Supplier<Catalog> catalog,
      PendingCounts counts,
      StoreContext context) {
    this.transaction = transaction;
    this.reader = reader;
    this.catalog = catalog;
    this.counts = counts;
    this.scratch = context::scratchDirectory;
    this.agenda = new Agenda(scratch);
    this.timestamps = context.timestamps();
    this.mode = context.engine().isShared() ? Mode.IN_STEPS : Mode.AT_ONCE;
  }

  /** Returns the engine's transaction, for reads and for what is not a cell. */
  public Engine.Transaction transaction() {
    return transaction;
  }

  /** Returns the next automatic timestamp. */
  long stamp() {
    long timestamp = timestamps.next(timestamps.now());
    transaction.noteAutomatic(timestamp);
    newest = timestamp;
    return timestamp;
  }

  /**
   * Returns whether the views of a family have to know what a write replaces. That decides whether
   * it is refused only if one is unique.
   */
  boolean needsReplaced(Layout family) {
    return hasDerivations(family) && (mode != Mode.REHEARSING || hasUniqueView(family));
  }

  private boolean hasUniqueView(Layout source) {
    return catalog.get().derivationsOf(source).stream()
        .anyMatch(
            each ->
                each instanceof UniqueView
                    || each.targets().stream().anyMatch(this::hasUniqueView));
  }

  boolean hasDerivations(Layout family) {
    return !catalog.get().derivationsOf(family).isEmpty();
  }

  /**
   * Says whether a change for which a view's SELECT fails is refused from now on. If not, what
   * fails has no entry.
   */
  void mayRefuse(boolean refuses) {
    mayRefuse = refuses;
  }

  /**
   * {@code before} is what the family has under that key, expired or not. Without derivations it
   * may be left out.
   */
  public void put(Layout family, @Nullable Cell before, Cell after) {
    if (after.expiresAt() != Cell.NEVER) {
      perishables.add(family.table().schema().name());
      if (catalog.get().isScheduled(family)) {
        earliestExpiry = Math.min(earliestExpiry, after.expiresAt());
      }
    }

    transaction.put(family.table(), after);
    changed(family, before, after, after.timestamp());
  }

  /**
   * Removes the cells that a tombstone hides, and returns how many of them were live when it was
   * made.
   */
  long delete(Layout family, Tombstone tombstone) {
    perishables.add(family.table().schema().name());
    long[] live = {0};
    transaction.delete(
        family.table(),
        tombstone,
        cell -> {
          live[0] += cell.isLiveAt(tombstone.second()) ? 1 : 0;
          changed(family, cell, null, tombstone.timestamp());
        });
    return live[0];
  }

  /** Removes a cell, of a family or a view, and leaves no tombstone. */
  public void purge(Layout layout, Cell cell) {

    transaction.remove(layout.table(), cell.key(), cell.timestamp());
    changed(layout, cell, null, cell.timestamp());
  }

  /** Has it follow the changes of a transaction that has no rows in another way. */
  void makeBlind(Mode other) {
    transaction.makeBlind();
    mode = other;
  }

  /** Returns whether it has left a step for one of some derivations. */
  boolean hasLeftSteps(Set<Long> derivations) {
    return !Collections.disjoint(derivations, stepsLeft);
  }

  /** Takes steps that share a key, and returns the items that it has left for another commit. */
  List<byte[]> take(Stepwise derivation, byte[] key, List<byte[]> items) {
    isTakingSteps = true;
    derivation.take(key, items, derived);
    return resumed;
  }

  /**
   * Does something for each of some records of a source, at a timestamp that loses to any later
   * write of one of them.
   */
  void fill(Layout source, List<Cell> records, BiConsumer<StoredRecord, Derivation.Output> each) {
    newest = records.stream().mapToLong(Cell::timestamp).min().orElseThrow();
    records.forEach(cell -> each.accept(new StoredRecord(source, cell), derived));
  }

  /** Tells one derivation of a record as if it were new. */
  void introduce(Derivation derivation, StoredRecord record) {
    follow(derivation, null, record, record.cell().timestamp());
  }

  /**
   * Fills the new tables of some derivations, from those of their sources that are {@code old}, and
   * from what {@code first} writes. What follows a new table is filled as that is.
   */
  void fill(List<Derivation> added, Predicate<Layout> old, Runnable first) {
    // One that has no table only passes changes on, to rows that are all yet to be computed.
    idle = added.stream().filter(each -> each.targets().isEmpty()).collect(toImmutableSet());
    try {
      first.run();
      for (Derivation each : added) {
        each.begin(derived);
        if (old.test(each.source())) {
          each.rebuild(derived);
        }
      }
      settle();
    } finally {
      idle = Set.of();
    }
  }

  void begin(Derivation derivation) {
    if (mode != Mode.AT_ONCE && derivation instanceof Stepwise stepwise) {
      stepwise.leaveFirstStep(derived);
    } else {
      derivation.begin(derived);
    }
  }

  /** Does all that the derivations have deferred. */
  void settle() {
    agenda.settle(catalog.get().derivations(), derived);
    newest = null;
  }

  /**
   * Runs and settles changes that cannot be refused, and returns their result. A statement may be
   * under way, if it has not yet changed their group; its own work stays deferred.
   */
  long aside(LongSupplier work) {
    Agenda deferred = agenda;
    Long latest = newest;
    boolean refuses = mayRefuse;
    try (Agenda own = new Agenda(scratch)) {
      agenda = own;
      newest = null;
      mayRefuse = false;
      long result = work.getAsLong();
      settle();
      return result;
    } finally {
      agenda = deferred;
      newest = latest;
      mayRefuse = refuses;
    }
  }

  /** Forgets what is not settled. */
  void discard() {
    agenda.close();
  }

  private void changed(Layout layout, @Nullable Cell before, @Nullable Cell after, long timestamp) {

    if (changes.size() < MOST_CHANGES && !StateTable.is(layout)) {
      changes.add(new CommitWatcher.Change(layout, requireNonNullElse(after, before).key()));
    }
    List<Derivation> derivations = catalog.get().derivationsOf(layout);
    if (!derivations.isEmpty()) {
      StoredRecord was = before == null ? null : new StoredRecord(layout, before);
      StoredRecord is = after == null ? null : new StoredRecord(layout, after);
      for (Derivation derivation : derivations) {
        if (idle.isEmpty() || !idle.contains(derivation)) {
          follow(derivation, seenBy(derivation, was), seenBy(derivation, is), timestamp);
        }
      }
    }
  }

  /** A view that is being filled may know of fields that its family is about to get. */
  private static @Nullable StoredRecord seenBy(
      Derivation derivation, @Nullable StoredRecord record) {
    return record == null || record.layout() == derivation.source()
        ? record
        : new StoredRecord(derivation.source(), record.cell());
  }

  private void follow(
      Derivation derivation,
      @Nullable StoredRecord was,
      @Nullable StoredRecord is,
      long timestamp) {
    if (mode == Mode.AT_ONCE
        || !(derivation instanceof Stepwise stepwise)
        || (mode != Mode.FILLING && !stepwise.followsCommit())) {
      derivation.apply(was, is, timestamp, derived);
    } else if (mode != Mode.REHEARSING) {
      boolean refuses = mayRefuse;
      // A write is never refused for a view that follows its commit, but a new view is.
      mayRefuse &= mode == Mode.FILLING || isTakingSteps;
      stepwise.leaveSteps(was, is, derived);
      mayRefuse = refuses;
    }
  }

  /** Returns the cells that were written or removed, or null if they were too many to list. */
  @Nullable List<CommitWatcher.Change> changes() {
    return changes.size() < MOST_CHANGES ? changes : null;
  }

  /** Returns each family once for each expiring cell and each tombstone that it was given. */
  Multiset<QualifiedName> perishables() {
    return perishables;
  }

  /** Returns the earliest expiry that has gone on the {@link Schedule} since the last call. */
  long takeEarliestExpiry() {
    long earliest = earliestExpiry;
    earliestExpiry = Long.MAX_VALUE;
    return earliest;
  }

  private final class Derived implements Derivation.Output {
    @Override
    public void replace(
        Layout target, @Nullable Cell before, @Nullable Cell after, long timestamp) {
      if (after != null) {
        transaction.put(target.table(), after);
      } else {
        transaction.remove(target.table(), requireNonNull(before).key(), timestamp);
      }
      if (before == null || after == null || before.expiresAt() != after.expiresAt()) {
        count(target, before, /* added= */ false);
        count(target, after, /* added= */ true);
      }
      changed(target, before, after, timestamp);
    }

    private void count(Layout target, @Nullable Cell cell, boolean added) {
      if (cell != null) {
        counts.note(target, cell.key(), added, cell.expiresAt(), catalog.get().viewCount());
      }
    }

    @Override
    public void defer(Derivation to, byte[] key, byte[] payload) {
      agenda.add(to, key, payload);
    }

    @Override
    public void expect(Table table, List<byte[]> keys) {
      transaction.expect(table, keys);
    }

    @Override
    public void enter(Table view, List<byte[]> keys) {
      transaction.enter(view, keys);
    }

    @Override
    public void leave(Stepwise to, byte[] key, byte[] item) {
      long id = catalog.get().steps().idOf(to);
      stepsLeft.add(id);
      transaction.leave(new Step(id, Bytes.copyOf(key), Bytes.copyOf(item)));
    }

    @Override
    public void resume(byte[] item) {
      resumed.add(item);
    }

    @Override
    public <T> Iterator<T> readAhead(Iterator<T> work, Consumer<List<T>> expect) {
      return transaction.readAhead(work, expect);
    }

    @Override
    public RecordReader reader() {
      return reader;
    }

    @Override
    public long timestamp() {
      return newest != null ? newest : stamp();
    }

    @Override
    public void refuse(InvalidInputException failure) {
      if (mayRefuse) {
        throw failure;
      }
    }
  }
}
