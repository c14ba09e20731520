package dev.colonnade.internal.transaction;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.Aggregation;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.Projection;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.derive.SearchIndex;
import dev.colonnade.internal.derive.Stepwise;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Fills the new tables of a change of the schema on a shared engine, while others write. It first
 * commits a catalog under which every write keeps them, and then goes through what was there
 * before.
 */
final class LiveFill {
  private static final int RECORDS_A_WRITE = 1024;
  private static final int BYTES_A_WRITE = 4 << 20;

  private final StoreContext context;
  private final Engine engine;
  private final Catalog before;
  private final Catalog next;
  private final Catalog preparing;
  private final List<Derivation> added;
  private final StepTaker.Watch watch;

  /** If it {@code isStrict}, it fails for a result that cannot be computed. */
  LiveFill(StoreContext context, Catalog before, Catalog next, boolean isStrict) {
    this.context = context;
    this.engine = context.engine();
    this.before = before;
    this.next = next;
    this.preparing = before.preparing(next);
    this.added = before.addedIn(next);
    Set<Long> ids =
        Streams.stream(Iterables.filter(added, Stepwise.class))
            .map(preparing.steps()::idOf)
            .collect(toImmutableSet());
    this.watch = new StepTaker.Watch(ids, isStrict, new AtomicReference<>());
  }

  /** The families of {@code rewrites} take no writes from the first commit on. */
  void run(List<Rewrite> rewrites) {
    Set<Layout> copies = rewrites.stream().map(Rewrite::fresh).collect(toImmutableSet());
    // What follows a new view is filled as that is, and a new family is empty.
    List<Derivation> behind =
        (watch.isStrict() ? added : before.toBeFilledFor(next))
            .stream()
                .filter(
                    each ->
                        !before.predates(each.source().table()) || copies.contains(each.source()))
                .toList();
    if (before.isOfOlderFormat()) {
      upgrade();
    }
    List<Stepwise> unbegun =
        Streams.stream(Iterables.filter(added, Stepwise.class))
            .filter(Stepwise::hasFirstStep)
            .toList();
    if (behind.isEmpty() && rewrites.isEmpty() && unbegun.isEmpty()) {
      return;
    }
    // A new view must find nothing expired.
    before
        .familiesUnderNew(next)
        .forEach(name -> context.expiry().removeDue(before.schedulesInGroupOf(name)));
    context.views().watch(watch);
    try {
      announce();
      rewrites.forEach(each -> writeBlindly(before, cells -> each.copy(cells, context)));
      for (Schedule each :
          Iterables.filter(Iterables.filter(behind, added::contains), Schedule.class)) {
        if (copies.contains(each.source())) {
          fill(each);
        } else {
          enlist(each);
        }
      }
      writeBlindly(preparing, cells -> unbegun.forEach(cells::begin));
      toBeScanned(behind).forEach(this::fill);
      engine.upkeep().await(watch.derivations()::contains);
      checkSteps();
    } finally {
      context.views().watch(null);
    }
  }

  /**
   * The indexes come first. Until they are full, a join misses some matches and some changes, so
   * one whose first table is new, and is being filled by others' writes, then goes through that
   * too.
   */
  private List<Derivation> toBeScanned(List<Derivation> behind) {
    Set<Derivation> all =
        new LinkedHashSet<>(Collections2.filter(behind, SearchIndex.class::isInstance));
    if (!all.isEmpty()) {
      added.stream()
          .filter(each -> each instanceof Projection && !behind.contains(each))
          .forEach(all::add);
    }
    behind.stream()
        .filter(
            each -> each instanceof Schedule ? !added.contains(each) : !each.targets().isEmpty())
        .forEach(all::add);
    return List.copyOf(all);
  }

  private void announce() {
    try (Engine.Transaction transaction = engine.begin()) {
      context.catalogs().store(preparing, transaction);
      transaction.commit();
    }
  }

  private void checkSteps() {
    InvalidInputException failure = watch.failure().get();
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Formats 1 and 2 kept no members of a group, and had one shard in a schedule, whose items go as
   * they fall due. Nothing writes to the sources of a group until the store has the present format.
   */
  private void upgrade() {
    for (Derivation each : Iterables.filter(next.derivations(), each -> !added.contains(each))) {
      if (each instanceof Aggregation groups) {
        forEachRecord(
            each.source(), (cells, records) -> cells.fill(each.source(), records, groups::enrol));
      } else if (each instanceof Schedule) {
        fill(each);
      }
    }
  }

  private void fill(Derivation derivation) {
    forEachRecord(
        derivation.source(),
        (cells, records) ->
            cells.fill(
                derivation.source(),
                records,
                (record, out) -> cells.introduce(derivation, record)));
  }

  /**
   * Removes what has expired in a family that goes on the schedule. The servers would reclaim the
   * rest unannounced, unless it is written again.
   */
  private void enlist(Schedule schedule) {
    try (Engine.Snapshot snapshot = engine.snapshot()) {
      Iterator<Cell> expiring =
          Iterators.filter(
              snapshot.scan(schedule.source().table()), cell -> cell.expiresAt() != Cell.NEVER);
      engine
          .upkeep()
          .runAll(Iterators.transform(expiring, cell -> () -> enlist(schedule, cell.key())));
    }
  }

  private void enlist(Schedule schedule, byte[] key) {
    WriteTransaction.runStatement(
        context,
        transaction -> {
          Layout family = schedule.source();
          CellWriter cells = transaction.cells();

          Cell cell = cells.transaction().get(family.table(), key);
          if (cell != null && !cell.isLiveAt(transaction.second())) {
            cells.purge(family, cell);
          } else if (cell != null && cell.expiresAt() != Cell.NEVER) {
            context.timestamps().pass(cell.timestamp());
            Cell again = new Cell(key, cells.stamp(), cell.expiresAt(), cell.payload());
            cells.put(family, cell, again);
            cells.introduce(schedule, new StoredRecord(family, again));
          }
        });
  }

  private void forEachRecord(Layout source, BiConsumer<CellWriter, List<Cell>> write) {
    try (Engine.Snapshot snapshot = engine.snapshot()) {
      for (Iterator<Cell> all = snapshot.scan(source.table()); all.hasNext(); checkSteps()) {
        List<Cell> records = new ArrayList<>();
        for (long bytes = 0;
            all.hasNext() && records.size() < RECORDS_A_WRITE && bytes < BYTES_A_WRITE; ) {
          records.add(all.next());
          bytes += Iterables.getLast(records).payload().length;
        }
        writeBlindly(preparing, cells -> write.accept(cells, records));
        Progress.stopIfInterrupted();
      }
    }
  }

  private void writeBlindly(Catalog catalog, Consumer<CellWriter> write) {
    try (WriteTransaction transaction = new WriteTransaction(context, catalog, engine.begin())) {
      transaction.cells().makeBlind(CellWriter.Mode.FILLING);
      transaction.cells().mayRefuse(watch.isStrict());
      write.accept(transaction.cells());
      transaction.commit();
    }
  }

  /** Comes once the next catalog is committed, and empties the schedules that it no longer has. */
  void finish() {
    try {
      before
          .schedulesEndedIn(next)
          .forEach(old -> writeBlindly(next, cells -> old.unlistAll(cells.transaction())));
    } catch (StoreUnavailableException e) {
      // The change is made, and an item that is left only takes space.
    }
  }
}
