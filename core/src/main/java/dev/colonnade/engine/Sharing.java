package dev.colonnade.engine;

import dev.colonnade.errors.StoreUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * How the processes that use one engine keep out of each other's way.
 *
 * <p>Such an engine has no snapshots: each read sees the latest commits. A commit that is
 * interrupted may have made some of its changes, though never part of a {@linkplain
 * Engine.Transaction#startRecord record}.
 */
public interface Sharing {
  /** The right to write, during which the catalog does not change. A process has one at a time. */
  interface Turn extends AutoCloseable {
    /**
     * Takes the lease on a row until the turn ends. Afterwards {@link Engine#lastTimestamp} covers
     * all that earlier holders wrote.
     *
     * @param row the order bytes of the row key, without a bucket
     * @return false if only a turn alone can have this lease as well as those it has
     */
    boolean lease(Table table, byte[] row);

    /**
     * Returns whether a write that reads nothing may go without a lease, as it may unless another
     * process has {@linkplain #barUnleased barred} that.
     */
    boolean mayWriteUnleased(Table table);

    /**
     * Sees to it that until the turn ends, other processes take leases for all writes to a table.
     *
     * @return false if that takes a wait, and the turn holds what others could be waiting for
     */
    boolean barUnleased(Table table);

    /** Returns whether no other process writes, so that every lease is this turn's. */
    boolean isAlone();

    /** As {@link Engine#begin}, but its commit may be under way until {@link Engine#sync}. */
    Engine.Transaction begin(boolean large);

    @Override
    void close();
  }

  /**
   * Waits for a turn. Only one that is {@code alone} may change the catalog or the tables.
   *
   * @throws StoreUnavailableException if another process keeps it waiting too long
   */
  Turn takeTurn(boolean alone);

  /**
   * Returns the catalog: in a turn the present one, and otherwise one that was present a moment
   * ago. The array stays the same one for as long as the catalog does not change.
   */
  byte @Nullable [] recentCatalog();

  /** Returns whether deleted cells, which {@link Engine#purge} cannot remove, slow its reads. */
  boolean isCluttered(Table table);
}
