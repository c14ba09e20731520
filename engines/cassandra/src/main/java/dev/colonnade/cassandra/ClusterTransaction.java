package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.colonnade.engine.Cell;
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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects changes, and sends them when it is committed. Not thread-safe. */
final class ClusterTransaction implements Engine.Transaction {
  /** What a transaction needs of the turn in which it runs. */
  interface Context {
    /** Throws if the right to write has been lost. Called from any thread. */
    void check();

    /** Comes before the first change is sent, with the greatest timestamp of them all. */
    void beforeSending(long newest);

    /** Comes after the last is sent, and sees to it that someone waits for them. */
    void afterSending(Outbox.Sending sending);
  }

  private final Function<Table, CqlTable> tables;
  private final ClusterReader reader;
  private final StoreState state;
  private final Context context;
  private final Outbox.Sending out;
  private final Pending pending;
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
      Context context,
      boolean large) {
    this.tables = tables;
    this.reader = reader;
    this.state = state;
    this.context = context;
    this.out = outbox.start(context::check);
    this.pending = large ? new Spool() : new Overlay();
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
  public void startRecord() {
    record = new ArrayList<>();
  }

  @Override
  public void endRecord() {
    List<Change> together = requireNonNull(record);
    record = null;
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

  @Override
  public void delete(Table table, Tombstone tombstone) {
    if (record != null
        || (pending instanceof Overlay && tables.apply(table).keys().isOneKey(tombstone.span()))) {
      add(Change.deleting(table, tombstone.span().start().prefix(), tombstone.timestamp()));
    } else {
      newest = Math.max(newest, tombstone.timestamp());
      ranges.put(table, tombstone);
    }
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
