package dev.colonnade.cassandra;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the protocol of docs/protocol.md asks of a cluster. Reads and writes take a quorum. One
 * that throws {@link StoreUnavailableException} may still take effect, at any later time.
 * Thread-safe.
 */
interface Replicas extends AutoCloseable {
  /** A catalog as it is stored. Of two, the one with the greater version stays. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record StoredCatalog(long version, byte[] bytes) {}

  /** Reads cells, for the length of one statement. */
  interface Reader extends Engine.Snapshot {
    /** Sends the query for a cell, and returns what waits for its answer. */
    default Supplier<Optional<Cell>> startGet(Table table, byte[] key) {
      return () -> Optional.ofNullable(get(table, key));
    }

    /** Returns true if the table has no cells, and false if it has or that is hard to tell. */
    default boolean isSurelyEmpty(Table table) {
      return false;
    }
  }

  /** What a plain write has to know: the guarded families, the catalog's version, and the clock. */
  record Notices(Set<Integer> guarded, long catalog, long clock) {}

  /** What a read is for. */
  enum Use {
    ANSWER,
    WRITE,
    /** See {@link Engine#sample}. */
    SAMPLE
  }

  /** {@code cluttered} hears of each span of one partition whose read passed many tombstones. */
  Reader reader(Use use, BiConsumer<Table, Span> cluttered);

  /** Throws {@link InvalidInputException} if the cluster would refuse a cell with this key. */
  void checkKey(Table table, byte[] key);

  /**
   * Makes changes, and returns once all are made. If they are few and {@code belongTogether}, they
   * are one logged batch.
   */
  void apply(Iterator<Mutation> changes, boolean belongTogether);

  /** See {@link Engine#reserveIds}. */
  int reserveIds(int least, int count);

  /**
   * Creates those of {@code wanted} that are new, and drops the tables that neither they nor the
   * {@code committed} catalog have. It does nothing unless {@code isInCharge} says, once the tables
   * have been listed, that this catalog is the latest and that nobody else can commit the next.
   */
  void setTables(Collection<Table> wanted, Lineage committed, BooleanSupplier isInCharge);

  Stripe stripe(Stripe.Id id);

  /** Returns the stripes that have a commit which is not known to be applied. */
  List<Stripe.Id> unapplied();

  /**
   * Compare and set: stores a stripe, and returns true, if the stored one has the sequence before
   * its own.
   */
  boolean swap(Stripe next);

  CompletableFuture<?> markApplied(Stripe committed);

  /** Changes the {@linkplain Stripe#beat beat} of a stripe. */
  CompletableFuture<?> beat(Stripe.Id id);

  void putChunk(UUID writer, int number, byte[] chunk);

  byte @Nullable [] chunk(UUID writer, int number);

  void removeChunk(UUID writer, int number);

  /** Puts a family among the guarded of the {@link #notices} for a while. */
  CompletableFuture<?> guard(int family, Duration time);

  /** Reads all its parts at once, in no order. */
  Notices notices();

  /** Returns the catalog if its version is greater than {@code known}. */
  @Nullable StoredCatalog catalogAfter(long known);

  void putCatalog(StoredCatalog catalog);

  /** Returns the greatest timestamp that was {@linkplain #raiseClock given}, or the least long. */
  long clock();

  CompletableFuture<?> raiseClock(long timestamp);

  void checkOpen();

  @Override
  void close();
}
