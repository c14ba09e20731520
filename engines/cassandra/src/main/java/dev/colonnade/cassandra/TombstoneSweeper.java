package dev.colonnade.cassandra;

import com.google.common.util.concurrent.AtomicLongMap;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.codec.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Clears the tombstones out of the way of a view's readers, by deleting as one range each gap
 * between its live entries. Cassandra counts a range once, however many tombstones it covers.
 * Thread-safe.
 */
final class TombstoneSweeper {
  /** Each gap costs a tombstone, so only the ends of a long stretch are swept. */
  private static final int MOST_ENTRIES = 32;

  private static final int MOST_WAITING = 64;

  /** After this many deletes in a view its writer has a look, in case no reader has. */
  private static final int DELETES_A_LOOK = 20_000;

  private record Stretch(Table table, Span span) {}

  private final Replicas replicas;
  private final StoreState state;
  private final Stripes stripes;
  private final Set<Stretch> waiting = ConcurrentHashMap.newKeySet();
  private final AtomicLongMap<Integer> deletes = AtomicLongMap.create();

  TombstoneSweeper(Replicas replicas, StoreState state, Stripes stripes) {
    this.replicas = replicas;
    this.state = state;
    this.stripes = stripes;
  }

  /** Notes that a span of one partition is cluttered. */
  void offer(Table table, Span span) {
    if (table.derived() && waiting.size() < MOST_WAITING) {
      waiting.add(new Stretch(table, span));
    }
  }

  /** Counts a change on its way, and returns true. */
  boolean notice(Mutation change) {
    if (change instanceof Mutation.Delete
        && change.table().derived()
        && deletes.incrementAndGet(change.table().id()) % DELETES_A_LOOK == 0) {
      Layout layout = new Layout(change.table());
      offer(change.table(), Span.of(layout.prefixOf(change.key(), layout.keySize())));
    }
    return true;
  }

  /** Sweeps what has been offered. */
  void sweep() {
    for (Stretch stretch : List.copyOf(waiting)) {
      waiting.remove(stretch);
      OptionalLong horizon = horizonOf(stretch);
      if (horizon.isPresent()) {
        sweep(stretch, horizon.getAsLong());
      }
    }
  }

  /**
   * Returns a timestamp up to which every change of a view has been made, and after which all
   * others will be.
   */
  private OptionalLong horizonOf(Stretch stretch) {
    StoreState.Version catalog = state.recent();
    try (Hold hold = stripes.newHold()) {
      hold.take(
          catalog.lineage().stripesOfRow(stretch.table, stretch.span.start().prefix()),
          Duration.ofSeconds(1));
      long horizon = Math.max(hold.clock(), state.lastTimestamp());
      return !hold.isEmpty()
              && hold.catalog() <= catalog.number
              && hold.commit(List.of(), null, horizon, catalog.number)
          ? OptionalLong.of(horizon)
          : OptionalLong.empty();
    }
  }

  private void sweep(Stretch stretch, long horizon) {
    for (boolean reversed : List.of(false, true)) {
      CellReader.Chunk live =
          replicas
              .reader(Replicas.Use.WRITE, (table, span) -> {})
              .read(stretch.table, stretch.span, reversed, MOST_ENTRIES);
      List<Mutation> gaps = new ArrayList<>();
      Span rest = stretch.span;
      for (Cell entry : live.cells()) {
        gaps.add(new Mutation.Delete(stretch.table, rest.beyond(entry.key(), !reversed), horizon));
        rest = rest.beyond(entry.key(), reversed);
      }
      if (!live.more()) {
        gaps.add(new Mutation.Delete(stretch.table, rest, horizon));
      }
      gaps.removeIf(gap -> ((Mutation.Delete) gap).span().isEmpty());
      replicas.apply(gaps.iterator(), /* belongTogether= */ false);
      if (!live.more()) {
        return;
      }
    }
  }
}
