package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects changes, and sends them when it is committed. Not thread-safe. */
final class ClusterTransaction implements Engine.Transaction {
  /** What a transaction needs of the lock under which it runs. */
  interface Context {
    /** Throws if the right to write has been lost. Called from any thread. */
    void check();

    /** Comes before the first change is sent, with the greatest timestamp of them all. */
    void beforeSending(long newest);

    /** Comes after the last is sent, and sees to it that someone waits for them. */
    void afterSending(Outbox.Sending sending);
  }

  private static final int DELETE_CHUNK = 64;

  private final Function<Table, CqlTable> tables;
  private final ClusterReader reader;
  private final StoreState state;
  private final Context context;
  private final Outbox.Sending out;
  private Pending pending = new Overlay();
  private final ListMultimap<Table, Tombstone> ranges =
      Multimaps.newListMultimap(new IdentityHashMap<>(), ArrayList::new);
  private final Map<ByteBuffer, Supplier<Optional<Cell>>> expected = new HashMap<>();
  private int expectedIn;
  private boolean expectedInIsEmpty;
  private @Nullable List<Change> record;
  private byte @Nullable [] catalog;
  private long newest = Long.MIN_VALUE;

  ClusterTransaction(
      Function<Table, CqlTable> tables,
      ClusterReader reader,
      StoreState state,
      Outbox outbox,
      Context context) {
    this.tables = tables;
    this.reader = reader;
    this.state = state;
    this.context = context;
    this.out = outbox.start(context::check);
  }

  @Override
  public void expectDistinctKeys() {
    pending = new Spool();
  }

  @Override
  public void expect(Table table, List<byte[]> keys) {
    if (table.id() != expectedIn) {
      expectedIn = table.id();
      expectedInIsEmpty = reader.isSurelyEmpty(table);
    }
    expected.clear();
    for (byte[] key : keys) {
      expected.put(
          ByteBuffer.wrap(key), expectedInIsEmpty ? Optional::empty : reader.startGet(table, key));
    }
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    Supplier<Optional<Cell>> early =
        table.id() == expectedIn ? expected.remove(ByteBuffer.wrap(key)) : null;
    Optional<Cell> stored = (early != null ? early : reader.startGet(table, key)).get();
    return pending instanceof Overlay overlay
        ? Iterables.getFirst(
            overlay.over(table, Span.of(key), stored.stream().toList(), ranges.get(table)), null)
        : stored.orElse(null);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    if (!(pending instanceof Overlay overlay)) {
      return reader.read(table, span, reversed, limit);
    }
    for (Span rest = span; !rest.isEmpty(); ) {
      Chunk stored = reader.read(table, rest, reversed, limit);
      Span covered = rest;
      if (stored.more()) {
        rest = rest.beyond(Iterables.getLast(stored.cells()).key(), reversed);
        covered =
            reversed
                ? new Span(rest.end(), covered.end())
                : new Span(covered.start(), rest.start());
      }
      List<Cell> cells = overlay.over(table, covered, stored.cells(), ranges.get(table));
      if (!cells.isEmpty() || !stored.more()) {
        return new Chunk(
            (reversed ? Lists.reverse(cells) : cells).subList(0, Math.min(limit, cells.size())),
            stored.more() || cells.size() > limit);
      }
    }
    return new Chunk(List.of(), /* more= */ false);
  }

  @Override
  public void together(Runnable changes) {
    addTogether(collect(changes));
  }

  private List<Change> collect(Runnable changes) {
    List<Change> together = new ArrayList<>();
    record = together;
    changes.run();
    record = null;
    return together;
  }

  private void addTogether(List<Change> together) {
    Batches.checkSize(together);
    pending.add(together);
  }

  @Override
  public void put(Table table, Cell cell) {
    CqlTable cql = tables.apply(table);
    BucketIndex buckets = cql.buckets();
    if (buckets != null) {
      // If nothing is committed after all, a listed bucket is merely an empty one.
      buckets.add(requireNonNull(cql.keys().partitionOf(cell.key())), out);
    }
    add(new Change(table, cell));
  }

  /**
   * A record from which nothing derives needs no delete of its own: that of the range covers it.
   */
  @Override
  public void delete(Table table, Tombstone tombstone, Consumer<Cell> removed) {
    boolean removedOne = false;
    for (CellCursor cells =
            new CellCursor(this, table, tombstone.span(), /* reversed= */ false, DELETE_CHUNK);
        cells.hasNext(); ) {
      Cell cell = cells.next();
      if (cell.timestamp() <= tombstone.timestamp()) {
        List<Change> together =
            collect(
                () -> {
                  remove(table, cell.key(), tombstone.timestamp());
                  removed.accept(cell);
                });
        if (together.size() > 1) {
          addTogether(together);
          removedOne = true;
        }
      }
    }
    if (!removedOne || !isOneKey(table, tombstone)) {
      putTombstone(table, tombstone);
    }
  }

  @Override
  public void remove(Table table, byte[] key, long timestamp) {
    add(Change.deleting(table, key, timestamp));
  }

  @Override
  public void putTombstone(Table table, Tombstone tombstone) {
    if (isOneKey(table, tombstone)) {
      remove(table, tombstone.span().start().prefix(), tombstone.timestamp());
    } else {
      newest = Math.max(newest, tombstone.timestamp());
      ranges.put(table, tombstone);
    }
  }

  private boolean isOneKey(Table table, Tombstone tombstone) {
    return tables.apply(table).keys().isOneKey(tombstone.span());
  }

  private void add(Change change) {
    newest = Math.max(newest, change.cell().timestamp());
    if (record != null) {
      record.add(change);
    } else {
      pending.add(List.of(change));
    }
  }

  @Override
  public void putCatalog(byte[] newCatalog) {
    catalog = newCatalog;
  }

  @Override
  public void commit() {
    // The buckets are listed before they get cells.
    out.finish();
    context.beforeSending(newest);
    Batches batches = new Batches(tables, out);
    pending.drain(batches::add);
    batches.flush();
    if (!ranges.isEmpty()) {
      // Were a range to go first, an interruption would leave its records' entries in the views.
      out.finish();
      ranges.forEach(this::send);
    }
    if (catalog != null) {
      out.finish();
      state.storeCatalog(catalog, context::check);
    }
    context.afterSending(out);
  }

  private void send(Table table, Tombstone range) {
    CqlTable cql = tables.apply(table);
    for (Restriction piece : cql.keys().of(range.span())) {
      out.send(cql.delete(piece, range.timestamp()), cql.writing(), () -> {});
    }
  }

  @Override
  public void close() {
    pending.close();
  }
}
