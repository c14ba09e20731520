package dev.colonnade.cassandra;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.OvertakenWriteException;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.transaction.UncommittedChanges;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects reads and changes, and commits them as docs/protocol.md says. Not thread-safe. */
final class ClusterTransaction implements Engine.Transaction {
  /**
   * Two users who lock in opposite orders wait this long for each other, and then one gives way.
   */
  private static final Duration OUT_OF_ORDER_PATIENCE = Duration.ofSeconds(15);

  private static final int READ_AHEAD = 128;

  /** What the transactions of one process share. */
  record Context(
      Replicas replicas,
      StoreState state,
      Stripes stripes,
      Guards guards,
      TombstoneSweeper sweeper) {}

  private final Context context;
  private final ClusterLocks.Held lock;
  private final Lineage lineage;
  private final Replicas.Reader reader;
  private final ReadSet reads;
  private final AutomaticTimestamps automatic = new AutomaticTimestamps();
  private final UncommittedChanges changes =
      new UncommittedChanges(
          automatic::contains, () -> Path.of(System.getProperty("java.io.tmpdir")));
  private final Prefetch prefetch;
  private final CellReader stored = new StoredCells();

  /** The stripes of all that it has read or written. */
  private final Set<Stripe.Id> needed = new HashSet<>();

  /** The tables of the catalog that it has written to. */
  private final Set<Table> written = new HashSet<>();

  private boolean locksFirst;
  private boolean isRepeatable;
  private boolean hasRead;
  private boolean hasSentPlainly;
  private boolean isClockBehind;
  private StoreState.@Nullable Version newCatalog;
  private long newest = Long.MIN_VALUE;
  private long newestRead = Long.MIN_VALUE;

  ClusterTransaction(Context context, ClusterLocks.Held lock) {
    this.context = context;
    this.lock = lock;
    this.lineage = lock.catalog().lineage();
    this.reader = context.replicas.reader(Replicas.Use.WRITE, context.sweeper::offer);
    this.reads = new ReadSet(context.stripes);
    this.prefetch = new Prefetch(reader);
    this.locksFirst = lock.mode() != ClusterLocks.Mode.OPTIMISTIC;
    this.isRepeatable = lock.mode() != ClusterLocks.Mode.OPEN;
  }

  @Override
  public void expectLoad(Table family, boolean isRead) {
    if (isRead) {
      locksFirst = true;
      beforeReading(family, Span.ALL);
    }
    checkReads();
    isRepeatable = false;
  }

  @Override
  public void noteAutomatic(long timestamp, long now) {
    automatic.add(timestamp);
    isClockBehind |= now <= context.state.foreignClock();
  }

  @Override
  public <T> Iterator<T> readAhead(Iterator<T> work, Consumer<List<T>> announce) {
    return Iterators.concat(
        Iterators.transform(
            Iterators.partition(work, READ_AHEAD),
            batch -> {
              announce.accept(batch);
              return batch.iterator();
            }));
  }

  @Override
  public void expect(Table table, List<byte[]> keys) {
    if (lineage.has(table) && lock.hold().hasAll(lineage.stripesOfGroup(table))) {
      beforeReading(table, Span.ALL);
      prefetch.start(table, keys);
    }
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return changes.over(table, key, stored.get(table, key));
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return changes.read(stored, table, span, reversed, limit);
  }

  /** The cells of the cluster. It notes each read, to check it at the commit. */
  private final class StoredCells implements CellReader {
    @Override
    public @Nullable Cell get(Table table, byte[] key) {
      boolean isUnlocked = beforeReading(table, Span.of(key));
      Cell cell = isNew(table) ? null : prefetch.get(table, key);
      remember(
          again -> Stream.ofNullable(again.get(table, key)).toList(),
          Stream.ofNullable(cell).toList(),
          isUnlocked);
      return cell;
    }

    @Override
    public Chunk read(Table table, Span span, boolean reversed, int limit) {
      if (span.isEmpty() || isNew(table)) {
        return new Chunk(List.of(), /* more= */ false);
      }
      boolean isUnlocked = beforeReading(table, span);
      Chunk chunk = reader.read(table, span, reversed, limit);
      remember(
          again -> again.read(table, span, reversed, limit).cells(), chunk.cells(), isUnlocked);
      return chunk;
    }
  }

  /**
   * Returns whether a table was made for the catalog that this will commit, and so is empty and
   * unknown to others.
   */
  private boolean isNew(Table table) {
    if (!lineage.has(table) && !lock.makesTables()) {
      throw conflict();
    }
    return !lineage.has(table) && lock.catalog().bytes != null;
  }

  /** Returns whether the read will have to be checked at the commit. */
  @CanIgnoreReturnValue
  private boolean beforeReading(Table table, Span span) {
    List<Stripe.Id> stripes = lineage.stripesToRead(table, span);
    hasRead |= !stripes.isEmpty();
    lock.guard(List.of(table));
    need(table, stripes);
    boolean isUnlocked = !lock.hold().hasAll(stripes);
    reads.expect(isUnlocked ? stripes : List.of());
    return isUnlocked;
  }

  private void need(Table table, List<Stripe.Id> stripes) {
    needed.addAll(stripes);
    if (locksFirst && !lock.hold().hasAll(stripes)) {
      take(lineage.stripesOfGroup(table));
    }
  }

  private void remember(
      Function<CellReader, List<Cell>> query, List<Cell> answer, boolean isUnlocked) {
    answer.forEach(cell -> newestRead = Math.max(newestRead, cell.timestamp()));
    if (isUnlocked) {
      reads.add(query, answer);
    }
    if (reads.isTooLarge()) {
      throw conflictOverWholeGroups();
    }
  }

  @Override
  public void put(Table table, Cell cell) {
    context.replicas.checkKey(table, cell.key());
    beforeWriting(table, Span.of(cell.key()), cell.timestamp());
    changes.put(table, cell);
  }

  /** In a family without views, nothing that is written depends on what the delete finds. */
  @Override
  public void delete(Table table, Tombstone tombstone, Consumer<Cell> removed) {
    boolean isBlind = lineage.isPlain(table) && !locksFirst && !changes.touches(table);
    changes.findHidden(isBlind ? reader : this, table, tombstone, removed);
    putTombstone(table, tombstone);
  }

  @Override
  public void remove(Table table, byte[] key, long timestamp) {
    beforeWriting(table, Span.of(key), timestamp);
    changes.remove(table, key, timestamp);
  }

  @Override
  public void putTombstone(Table table, Tombstone tombstone) {
    if (lineage.isOneKey(table, tombstone.span())) {
      remove(table, tombstone.span().start().prefix(), tombstone.timestamp());
    } else {
      beforeWriting(table, tombstone.span(), tombstone.timestamp());
      changes.removeAll(table, tombstone);
    }
  }

  private void beforeWriting(Table table, Span span, long timestamp) {
    newest = Math.max(newest, timestamp);
    if (!isNew(table) && lineage.has(table)) {
      written.add(table);
      need(table, lineage.stripesToWrite(table, span));
    }
  }

  @Override
  public void putCatalog(byte[] catalog) {
    if (!lock.takeCatalog()) {
      throw conflict();
    }
    newCatalog = lock.catalog().next(catalog);
    List<Table> changed = lineage.changedIn(newCatalog.lineage());
    lock.guard(changed);
    take(changed.stream().flatMap(family -> lineage.stripesOfGroup(family).stream()).toList());
  }

  /** Locks stripes, and sees that no commit through them has gone by a later catalog. */
  private void take(Collection<Stripe.Id> stripes) {
    Hold hold = lock.hold();
    boolean isInOrder = hold.precedes(stripes);
    needed.addAll(stripes);
    if (!isInOrder && isRepeatable) {
      throw conflict();
    }
    hold.take(stripes, isInOrder ? Stripes.PATIENCE : OUT_OF_ORDER_PATIENCE);
    checkCatalog(hold);
  }

  /** A later catalog matters only if it has changed the groups that this has used. */
  private void checkCatalog(Hold hold) {
    context.state.follow(hold.clock());
    if (hold.catalog() > lock.catalog().number) {
      List<Table> changed = lineage.changedIn(context.state.atLeast(hold.catalog()).lineage());
      if (changed.stream()
          .anyMatch(family -> !Collections.disjoint(lineage.stripesOfGroup(family), needed))) {
        throw hasSentPlainly
            ? new OvertakenWriteException(
                written.stream().map(table -> table.schema().name()).collect(toImmutableSet()),
                isRepeatable)
            : conflict();
      }
    }
  }

  private RuntimeException conflict() {
    context.state.present();
    return isRepeatable && !hasSentPlainly
        ? lock.retry(needed)
        : new StoreUnavailableException(
            "another process changed the schema, or took this one for dead, during a write",
            hasSentPlainly
                ? "some of its records may have been written; run it again"
                : "nothing was changed; run it again");
  }

  private RuntimeException conflictOverWholeGroups() {
    List.copyOf(needed).stream()
        .filter(id -> !id.equals(Stripe.Id.CATALOG))
        .forEach(id -> needed.addAll(Stripe.Id.allOf(id.group())));
    return conflict();
  }

  @Override
  public void checkReads() {
    if (reads.size() > 0 && isRepeatable) {
      take(needed);
      if (!reads.holds(lock.hold(), reader)) {
        throw conflict();
      }
    }
  }

  @Override
  public void commit() {
    if (changes.isEmpty() && newCatalog == null) {
      // One read is true of the moment at which it was made.
      if (reads.size() > 1) {
        checkReads();
      }
    } else if (needed.isEmpty() && newCatalog == null) {
      sendDirectly(table -> true, LongUnaryOperator.identity());
    } else if (!isPlain() || !commitPlainly()) {
      if (hasSentPlainly) {
        Progress.uninterruptibly(this::commitThroughStripes);
      } else {
        commitThroughStripes();
      }
    }
    context.state.advance(newest);
    lock.release();
  }

  /**
   * Writers whose clocks are behind all count on from the same timestamp, so they would often tie.
   * The stripes keep them apart.
   */
  private boolean isPlain() {
    return !hasRead
        && !isClockBehind
        && !locksFirst
        && newCatalog == null
        && written.stream().allMatch(lineage::isPlain);
  }

  /** Returns false if all has to be written, or written again, through the stripes. */
  private boolean commitPlainly() {
    if (!context.guards.allows(written, lock.catalog())) {
      return false;
    }
    hasSentPlainly = true;
    return context.guards.writePlainly(
        changesTo(table -> true, LongUnaryOperator.identity()).iterator(), written, lock.catalog());
  }

  private void commitThroughStripes() {
    Hold hold = lock.hold();
    boolean isOneStep = hold.isEmpty() && needed.size() == 1;
    for (int attempt = 0; ; attempt++) {
      if (isOneStep) {
        hold.watch(Iterables.getOnlyElement(needed), attempt);
        checkCatalog(hold);
      } else {
        take(needed);
      }
      if (!reads.holds(hold, reader)) {
        throw conflict();
      } else if (commitUnder(hold)) {
        return;
      } else if (!isOneStep) {
        throw conflict();
      }
    }
  }

  private boolean commitUnder(Hold hold) {
    LongUnaryOperator timestamps = automatic.after(Math.max(hold.clock(), newestRead));
    long clock = Math.max(newest, timestamps.applyAsLong(automatic.last()));
    Replicas.StoredCatalog catalog = newCatalog == null ? null : newCatalog.stored();
    if (lock.makesTables()) {
      sendDirectly(table -> !lineage.has(table), timestamps);
    }
    if (!hold.commit(
        Iterables.filter(changesTo(lineage::has, timestamps), context.sweeper::notice),
        catalog,
        clock,
        requireNonNullElse(newCatalog, lock.catalog()).number)) {
      return false;
    }
    if (catalog != null) {
      lock.advance(context.state.known());
    }
    return true;
  }

  /** Nobody reads a new table before its catalog is committed, so it needs no journal. */
  private void sendDirectly(Predicate<Table> wanted, LongUnaryOperator timestamps) {
    context.replicas.apply(
        lock.hold().whileIntact(changesTo(wanted, timestamps).iterator(), this::conflict),
        /* belongTogether= */ false);
  }

  /** A clone has no catalog yet that could say which expired records its views need. */
  private Iterable<Mutation> changesTo(Predicate<Table> wanted, LongUnaryOperator timestamps) {
    Lineage last = newCatalog == null ? lineage : newCatalog.lineage();
    return Mutation.allOf(
        changes,
        wanted,
        timestamps,
        table ->
            table.derived()
                || (last.has(table) ? !last.needsExpired(table) : !lock.makesSchedule()));
  }

  @Override
  public void close() {
    changes.close();
  }
}
