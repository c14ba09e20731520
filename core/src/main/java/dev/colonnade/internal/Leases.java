package dev.colonnade.internal;

import com.google.common.collect.ImmutableSet;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Sharing;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.transaction.Timestamps;
import java.util.Set;

/** Takes the leases that a write needs before it reads, on an engine that processes share. */
public final class Leases {
  /**
   * What a turn must have before its write starts, while it holds nothing that others wait for.
   *
   * @param barred the tables in which other processes must write with leases
   */
  record Needs(boolean alone, Set<Table> barred) {
    static final Needs NONE = new Needs(false, Set.of());
    static final Needs ALONE = new Needs(true, Set.of());
  }

  /** Ends a write that has changed nothing yet, so that it can run again with more. */
  static final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Needs needs;

    private StartAgain(Needs needs) {
      super(null, null, /* enableSuppression= */ true, /* writableStackTrace= */ false);
      this.needs = needs;
    }
  }

  private final Engine engine;
  private final Sharing.Turn turn;
  private final Needs needs;
  private final Timestamps timestamps;

  public Leases(Engine engine, Sharing.Turn turn, Needs needs, Timestamps timestamps) {
    this.engine = engine;
    this.turn = turn;
    this.needs = needs;
    this.timestamps = timestamps;
    needs.barred().forEach(this::bar);
  }

  /**
   * Returns whether even a write that asks nothing of the record there must have its row's lease.
   */
  public boolean areNeededFor(Layout layout) {
    return !layout.views().isEmpty() || !turn.mayWriteUnleased(layout.table());
  }

  /**
   * As {@link #onRow}, for a write that depends on what it reads, so that none may come between.
   */
  public void beforeReading(Layout layout, byte[] row) {
    if (layout.views().isEmpty()) {
      bar(layout.table());
    }
    onRow(layout, row);
  }

  private void bar(Table table) {
    if (!turn.barUnleased(table)) {
      Set<Table> barred = ImmutableSet.<Table>builder().addAll(needs.barred()).add(table).build();
      throw new StartAgain(barred.equals(needs.barred()) ? Needs.ALONE : new Needs(false, barred));
    }
  }

  /** Takes the lease on the row that has these order bytes, without a bucket. */
  public void onRow(Layout layout, byte[] row) {
    if (!turn.lease(layout.table(), row)) {
      throw new StartAgain(Needs.ALONE);
    }
    timestamps.pass(engine.lastTimestamp());
  }

  public void onEveryRow() {
    if (!turn.isAlone()) {
      throw new StartAgain(Needs.ALONE);
    }
  }
}
