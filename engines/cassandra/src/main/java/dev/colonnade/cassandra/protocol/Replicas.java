package dev.colonnade.cassandra.protocol;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.PlainTables;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the protocol asks of a cluster. Reads and writes take a quorum. One that fails with
 * {@link StoreUnavailableException} may still take effect, at any later time. What returns a future
 * does not wait. Thread-safe.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public interface Replicas extends AutoCloseable {
  /** How many copies the epoch has, so that no partition is read by every writer. */
  int EPOCH_COPIES = 32;

  /** A catalog as it is stored. Of two, the one with the greater version stays. */
  record StoredCatalog(long version, byte[] bytes) {}

  /**
   * A {@link RowState} as it is stored.
   *
   * @param pending empty if there is neither a journal nor a claim
   * @param wanted what {@link #want} was lately given, or 0
   */
  record StoredRow(long sequence, byte[] state, byte[] pending, long wanted) {
    /** One that has never been written. */
    public static final StoredRow UNUSED = new StoredRow(0, new byte[0], new byte[0], 0);
  }

  /** A {@link Note} as it is stored. */
  record StoredNote(UUID id, byte[] bytes) {}

  /** A stripe of format 2, through which its commits went. */
  record StoredStripe(byte[] state, boolean isApplied) {}

  /** What came of a compare and set. */
  enum Swap {
    DONE,
    REFUSED,
    /** It was refused, but an earlier copy of it had no answer, and may have been done. */
    IN_DOUBT
  }

  /** Reads cells, for the length of one statement. */
  interface Reader extends Engine.Snapshot {
    /** Sends the query for a cell, and returns what waits for its answer. */
    default Supplier<Optional<Cell>> startGet(Table table, byte[] key) {
      Optional<Cell> cell = Optional.ofNullable(get(table, key));
      return () -> cell;
    }
  }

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
   * Makes changes, and returns once all are made. Those in a row to one partition go together, if
   * they are few.
   */
  void apply(Iterator<Mutation> changes);

  /** Returns whether the cluster said no to a request, as for a guardrail, and would again. */
  boolean isRefusal(Throwable failure);

  /** See {@link Engine#reserveIds}. */
  int reserveIds(int least, int count);

  /** See {@link Engine#plainTables}. */
  default Optional<PlainTables> plainTables() {
    return Optional.empty();
  }

  /**
   * Creates those of {@code wanted} that are new, and drops the tables that neither they nor the
   * {@code committed} catalog have. It does nothing unless {@code isInCharge} says, once the tables
   * have been listed, that this catalog is the latest and that nobody else can commit the next.
   */
  void setTables(Collection<Table> wanted, CatalogVersion committed, BooleanSupplier isInCharge);

  /** Reads the state of a row. */
  CompletableFuture<StoredRow> row(RowId row);

  /** Compare and set: stores all but {@code wanted}, if the stored sequence is the one before. */
  CompletableFuture<Swap> swap(RowId row, StoredRow next);

  /** Empties what is pending in a row, if that was stored with this sequence. */
  CompletableFuture<?> clearPending(RowId row, long sequence);

  /** Leaves a hint with a row, which lapses within a few seconds. */
  CompletableFuture<?> want(RowId row, long hint);

  /** Stores a part of a journal. */
  void putChunk(UUID writer, int number, byte[] chunk);

  /** Returns a part of a journal, or null. */
  byte @Nullable [] chunk(UUID writer, int number);

  /** Removes a part of a journal. */
  CompletableFuture<?> removeChunk(UUID writer, int number);

  /** Stores a note. If it lands after its removal, it may stay or not. */
  CompletableFuture<?> putNote(StoredNote note);

  /** Removes one note. */
  CompletableFuture<?> removeNote(UUID id);

  /** Removes all the notes of a segment. */
  CompletableFuture<?> removeSegment(Segment segment);

  /** Returns the segments that have a note. */
  List<Segment> segments();

  /** Starts to read the notes of a segment. */
  Iterator<StoredNote> notes(Segment segment);

  /** Returns the greatest that a copy of the epoch has been given, or 0. */
  CompletableFuture<Long> epoch(int copy);

  /** Gives a copy of the epoch a value, which it keeps unless it has a greater one. */
  CompletableFuture<?> raiseEpoch(int copy, long epoch);

  /** Returns the catalog if its version is greater than {@code known}. */
  @Nullable StoredCatalog catalogAfter(long known);

  /** Stores a catalog. */
  void putCatalog(StoredCatalog catalog);

  /** Returns the greatest timestamp that was {@linkplain #raiseClock given}, or the least long. */
  long clock();

  /** Tells of a timestamp that is in the tables, but in no row's state. */
  void raiseClock(long timestamp);

  /** Returns none unless the store has had format 2. */
  default List<StoredStripe> stripes() {
    return List.of();
  }

  /** Throws {@link IllegalStateException} if it has been closed. */
  void checkOpen();

  @Override
  void close();
}
