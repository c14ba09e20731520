package dev.colonnade.cassandra.protocol;

import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One process's claim on the catalog's row, under which it changes the schema. Another may take it
 * over at any time; then nothing more that this one commits counts. Not thread-safe, but for {@link
 * #renew}.
 */
final class SchemaClaim implements AutoCloseable {
  private final Protocol protocol;
  private final Healer healer;

  /** The steps of a fill that have not ended well so far. */
  private final List<CompletableFuture<?>> filling = new ArrayList<>();

  private RowState state;
  private CatalogVersion catalog = CatalogVersion.NONE;

  private SchemaClaim(Protocol protocol, Healer healer, RowState state) {
    this.protocol = protocol;
    this.healer = healer;
    this.state = state;
  }

  /** Waits for any other holder to end, or to fall silent. */
  static SchemaClaim take(Protocol protocol, Healer healer) {
    RowStates states = protocol.states();
    while (true) {
      UUID writer = protocol.notes().newId();
      RowState claimed = following(states.awaitFree(states.read(RowId.CATALOG)), writer, null);
      if (states.commit(claimed, writer)) {
        return new SchemaClaim(protocol, healer, claimed);
      }
    }
  }

  private static RowState following(RowState state, UUID writer, @Nullable Journal journal) {
    return state.committed(
        writer, 0, journal, new RowState.Claim(RowId.CATALOG, state.sequence() + 1));
  }

  /** Comes first, and finishes or undoes what earlier holders have left. */
  void recover() {
    catalog = protocol.state().present();
    if (catalog.mayHaveStripes()) {
      Stripes.finish(protocol);
      catalog = protocol.state().present();
    }
    dropUpcoming();
  }

  private void dropUpcoming() {
    if (catalog.isPreparing()) {
      filling.clear();
      commit(catalog.next(catalog.withoutUpcoming()));
      setTables(catalog.finishedTables());
    }
  }

  /** Returns the catalog that it found, or has last committed. */
  CatalogVersion catalog() {
    return catalog;
  }

  /** Gives a sign of life, without waiting. */
  void renew() {
    var unused = protocol.replicas().want(RowId.CATALOG, protocol.pace().random());
  }

  private boolean isIntact() {
    return protocol.states().read(RowId.CATALOG).sequence() == state.sequence();
  }

  void checkIntact() {
    if (!isIntact()) {
      throw lost();
    }
  }

  private static StoreUnavailableException lost() {
    return new StoreUnavailableException(
        "another process took this one for dead, during a change of the schema",
        "nothing was changed; run it again");
  }

  /** If another process has taken over, the tables are its business. */
  void setTables(Collection<Table> wanted) {
    protocol.replicas().setTables(wanted, catalog, this::isIntact);
  }

  /** Has the next commit fail unless some steps have been taken. */
  void require(CompletableFuture<?> steps) {
    filling.removeIf(each -> each.isDone() && !each.isCompletedExceptionally());
    filling.add(steps);
  }

  void commit(Replicas.StoredCatalog next) {
    filling.forEach(protocol.pace()::join);
    protocol.state().publishClock();
    UUID writer = protocol.notes().newId();
    Changes changes = new Changes(List.of(), List.of(), next);
    Journal journal = protocol.journals().write(writer, changes);
    RowState committed = following(state, writer, journal);
    if (!protocol.states().commit(committed, writer)) {
      var unused = protocol.journals().discard(writer, journal.chunks());
      throw lost();
    }
    state = committed;
    catalog = new CatalogVersion(next);
    var unusedSteps = protocol.commits().apply(RowId.CATALOG, journal, changes);
    var unused = protocol.journals().discard(writer, journal.chunks());
    if (catalog.isPreparing()) {
      healer.passBarrier(0);
    }
  }

  /** If this fails, the claim falls silent, and the next holder does the rest. */
  @Override
  public void close() {
    Futures.putOff(
        () -> {
          dropUpcoming();
          protocol.journals().finish(state);
          protocol.pace().join(protocol.replicas().clearPending(RowId.CATALOG, state.sequence()));
        });
  }
}
