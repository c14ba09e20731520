package dev.colonnade.records;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Sharing;

/** Takes the leases that a write needs before it reads, on an engine that processes share. */
final class Leases {
  /** Ends a write that has changed nothing yet, so that it can run again in a turn alone. */
  static final class NeedsTurnAlone extends RuntimeException {
    private static final long serialVersionUID = 1;

    private NeedsTurnAlone() {
      super(null, null, /* enableSuppression= */ true, /* writableStackTrace= */ false);
    }
  }

  private final Engine engine;
  private final Sharing.Turn turn;
  private final Timestamps timestamps;

  Leases(Engine engine, Sharing.Turn turn, Timestamps timestamps) {
    this.engine = engine;
    this.turn = turn;
    this.timestamps = timestamps;
  }

  /**
   * Returns whether even a write that asks nothing of the record there must have its row's lease.
   */
  boolean areNeededFor(Layout layout) {
    return !layout.views().isEmpty() || !turn.mayWriteUnleased(layout.table());
  }

  /**
   * As {@link #onRow}, for a write that depends on what it reads, so that none may come between.
   */
  void beforeReading(Layout layout, byte[] row) {
    if (layout.views().isEmpty() && !turn.barUnleased(layout.table())) {
      throw new NeedsTurnAlone();
    }
    onRow(layout, row);
  }

  /** Takes the lease on the row that has these order bytes, without a bucket. */
  void onRow(Layout layout, byte[] row) {
    if (!turn.lease(layout.table(), row)) {
      throw new NeedsTurnAlone();
    }
    timestamps.pass(engine.lastTimestamp());
  }

  void onEveryRow() {
    if (!turn.isAlone()) {
      throw new NeedsTurnAlone();
    }
  }
}
