package dev.colonnade.cassandra.protocol;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Step;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.transaction.UncommittedChanges;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects changes, and tells which rows they and its reads belong to. Not thread-safe. */
final class ClusterTransaction implements Engine.Transaction {
  private static final int READ_AHEAD = 128;

  /** What its rows are. */
  private enum Kind {
    /** Those of families that it reads or writes, and what it enters. */
    WRITE,
    /** What it enters. It commits there also if it changes nothing. */
    STEP,
    /** It has none. */
    BLIND
  }

  private final Protocol protocol;
  private final ClusterLocks.Held lock;
  private final CatalogVersion catalog;
  private final TombstoneSweeper sweeper;
  private final Replicas.Reader reader;
  private final Prefetch prefetch;
  private final UsedRows rows;
  private final CellReader stored = new StoredCells();
  private final AutomaticTimestamps automatic = new AutomaticTimestamps();
  private final UncommittedChanges changes = Protocol.newChanges(automatic::contains);
  private final Set<Step> steps = new LinkedHashSet<>();

  /** One that is only written is not looked at before the commit. */
  private final Set<RowId> written = new LinkedHashSet<>();

  private Kind kind;
  private byte @Nullable [] newCatalog;
  private boolean isAutomatic = true;
  private long newest = Long.MIN_VALUE;
  private long newestRead = Long.MIN_VALUE;

  ClusterTransaction(Protocol protocol, ClusterLocks.Held lock, TombstoneSweeper sweeper) {
    this.protocol = protocol;
    this.lock = lock;
    this.catalog = lock.catalog();
    this.sweeper = sweeper;
    this.reader = protocol.replicas().reader(Replicas.Use.WRITE, sweeper::offer);
    this.prefetch = new Prefetch(reader, catalog);
    this.rows = new UsedRows(protocol, lock, prefetch);
    // Whoever changes the schema reads only to check, and writes only to tables that nobody reads.
    this.kind =
        lock.schemaClaim().isPresent()
            ? Kind.BLIND
            : protocol.steps().isInStep() ? Kind.STEP : Kind.WRITE;
  }

  @Override
  public void makeBlind() {
    kind = Kind.BLIND;
  }

  /** Returns the row of a family that a span lies in, if that is one of its rows. */
  private Optional<RowId> rowOf(Table table, Span span) {
    return kind != Kind.WRITE || table.derived() || table.schema().blindWrites()
        ? Optional.empty()
        : Optional.ofNullable(catalog.rowOf(table, span)).map(row -> RowId.of(table, row));
  }

  @Override
  public void enter(Table view, List<byte[]> keys) {
    if (kind != Kind.BLIND) {
      List<byte[]> fresh = keys.stream().filter(key -> !rows.has(RowId.of(view, key))).toList();
      fresh.forEach(key -> prefetch.forget(view, key));
      rows.add(Lists.transform(fresh, key -> RowId.of(view, key)));
    }
  }

  @Override
  public void leave(Step step) {
    steps.add(step);
  }

  @Override
  public void noteAutomatic(long timestamp) {
    automatic.add(timestamp);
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
    if (!isNew(table)) {
      rows.add(keys.stream().flatMap(key -> rowOf(table, Span.of(key)).stream()).toList());
      reading(
          () -> {
            prefetch.start(table, keys);
            return keys;
          });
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

  /** Any other scan goes in key order, in which the changes can be merged in. */
  private boolean scansByToken(Table table) {
    return kind == Kind.BLIND && !changes.touches(table) && !isNew(table);
  }

  @Override
  public CellScan scan(Table table, CellScan.Request request) {
    return scansByToken(table)
        ? reader.scan(table, request)
        : Engine.Transaction.super.scan(table, request);
  }

  @Override
  public byte[] placeOf(Table table, byte[] key) {
    return scansByToken(table) ? reader.placeOf(table, key) : new byte[0];
  }

  /** The cells of the cluster. A row is found free before it is read. */
  private final class StoredCells implements CellReader {
    @Override
    public @Nullable Cell get(Table table, byte[] key) {
      if (isNew(table)) {
        return null;
      }
      rows.add(rowOf(table, Span.of(key)).stream().toList());
      Cell cell = reading(() -> Optional.ofNullable(rows.get(table, key))).orElse(null);
      newestRead = cell == null ? newestRead : Math.max(newestRead, cell.timestamp());
      return cell;
    }

    @Override
    public Chunk read(Table table, Span span, boolean reversed, int limit) {
      if (span.isEmpty() || isNew(table)) {
        return new Chunk(List.of(), /* more= */ false);
      } else if (catalog.isOneKey(table, span)) {
        return new Chunk(
            Stream.ofNullable(get(table, span.start().prefix())).toList(), /* more= */ false);
      }
      rows.add(rowOf(table, span).stream().toList());
      Chunk chunk = reading(() -> rows.read(table, span, reversed, limit));
      chunk.cells().forEach(cell -> newestRead = Math.max(newestRead, cell.timestamp()));
      return chunk;
    }
  }

  /** Returns whether a table was made for the catalog that this will commit, and so is empty. */
  private boolean isNew(Table table) {
    return newCatalog != null && !catalog.has(table);
  }

  /** A read may fail because a later catalog has dropped its table. */
  private <T> T reading(Supplier<T> read) {
    try {
      return read.get();
    } catch (StoreUnavailableException e) {
      throw kind != Kind.BLIND && protocol.state().present() != catalog
          ? lock.retry(Attempts.Setback.LOST)
          : e;
    }
  }

  @Override
  public void put(Table table, Cell cell) {
    protocol.replicas().checkKey(table, cell.key());
    beforeWriting(table, Span.of(cell.key()), cell.timestamp());
    changes.put(table, cell);
  }

  @Override
  public void delete(Table table, Tombstone tombstone, Consumer<Cell> removed) {
    if (!table.schema().blindWrites()) {
      changes.findHidden(this, table, tombstone, removed);
    }
    putTombstone(table, tombstone);
  }

  @Override
  public void remove(Table table, byte[] key, long timestamp) {
    beforeWriting(table, Span.of(key), timestamp);
    changes.remove(table, key, timestamp);
    sweeper.noticeDelete(table, key);
  }

  @Override
  public void putTombstone(Table table, Tombstone tombstone) {
    if (catalog.isOneKey(table, tombstone.span())) {
      remove(table, tombstone.span().start().prefix(), tombstone.timestamp());
    } else {
      beforeWriting(table, tombstone.span(), tombstone.timestamp());
      changes.removeAll(table, tombstone);
    }
  }

  private void beforeWriting(Table table, Span span, long timestamp) {
    newest = Math.max(newest, timestamp);
    isAutomatic &= automatic.contains(timestamp);
    rowOf(table, span).ifPresent(written::add);
  }

  @Override
  public void putCatalog(byte[] next) {
    newCatalog = next;
  }

  @Override
  public void checkReads() {
    rows.checkReads();
  }

  @Override
  public void commit() {
    rows.add(written);
    if (rows.isEmpty()) {
      commitBlindly();
    } else if (changes.isEmpty() && kind != Kind.STEP) {
      rows.checkReads();
    } else {
      Proposal proposal =
          new Proposal(
              changes, steps, automatic, newest, isAutomatic, newestRead, kind == Kind.STEP);
      StepQueue.Pending left = rows.commit(proposal, this::checkCatalog);
      protocol.state().advance(newest);
      rows.close();
      protocol.steps().follow(left);
    }
  }

  /** A later catalog matters only if it keeps other views of what this has written. */
  private void checkCatalog() {
    CatalogVersion known = protocol.state().known();
    if (known != catalog
        && !changes.tables().stream().allMatch(table -> catalog.keepsAlike(table, known))) {
      throw lock.retry(Attempts.Setback.LOST);
    }
  }

  private void commitBlindly() {
    Replicas.StoredCatalog next = newCatalog == null ? null : lock.catalog().next(newCatalog);
    CatalogVersion tables = next == null ? catalog : new CatalogVersion(next);
    if (!changes.isEmpty()) {
      lock.schemaClaim().ifPresent(SchemaClaim::checkIntact);
      protocol.state().advanceBlindly(newest);
      protocol
          .replicas()
          .apply(
              Mutation.allOf(changes, LongUnaryOperator.identity(), tables::mayReclaim).iterator());
    }
    if (!steps.isEmpty()) {
      StepQueue.Pending left = protocol.journals().pass(steps);
      lock.schemaClaim().ifPresent(claim -> claim.require(left.done()));
      protocol.steps().follow(left);
    }
    if (next != null) {
      lock.schemaClaim().orElseThrow().commit(next);
    }
  }

  @Override
  public void close() {
    rows.close();
    changes.close();
  }
}
