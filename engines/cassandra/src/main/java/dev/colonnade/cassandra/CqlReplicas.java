package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.Row;
import colonnade.shaded.com.datastax.oss.driver.api.core.data.ByteUtils;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import dev.colonnade.cassandra.columns.KeyColumns;
import dev.colonnade.cassandra.driver.Cluster;
import dev.colonnade.cassandra.driver.DriverFailures;
import dev.colonnade.cassandra.driver.Keyspace;
import dev.colonnade.cassandra.protocol.CatalogVersion;
import dev.colonnade.cassandra.protocol.Mutation;
import dev.colonnade.cassandra.protocol.Replicas;
import dev.colonnade.cassandra.protocol.RowId;
import dev.colonnade.cassandra.protocol.Segment;
import dev.colonnade.cassandra.reads.ClusterReader;
import dev.colonnade.cassandra.tables.Batches;
import dev.colonnade.cassandra.tables.DataTables;
import dev.colonnade.cassandra.tables.Registers;
import dev.colonnade.engine.PlainTables;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the protocol asks of a cluster, in CQL. */
final class CqlReplicas implements Replicas {
  private static final String STORE = "colonnade_store";
  private static final String ROWS = "colonnade_rows";
  private static final String JOURNAL = "colonnade_journal";
  private static final String PENDING = "colonnade_pending";
  private static final String STRIPES = "colonnade_stripes";

  /**
   * The catalog is in the first. A note that comes back does no harm, so their table keeps no
   * tombstones, and is flushed often so that compaction can drop them.
   */
  private static final ImmutableMap<String, String> TABLES =
      ImmutableMap.of(
          STORE,
          "(name text PRIMARY KEY, value blob) WITH gc_grace_seconds = 10800",
          ROWS,
          "(family int, hash bigint, sequence bigint, state blob, pending blob, wanted bigint,"
              + " PRIMARY KEY ((family, hash))) WITH gc_grace_seconds = 864000",
          JOURNAL,
          "(writer uuid, number int, chunk blob, PRIMARY KEY ((writer, number))) WITH"
              + " gc_grace_seconds = 10800",
          PENDING,
          "(process bigint, second bigint, id uuid, note blob, PRIMARY KEY ((process, second), id))"
              + " WITH gc_grace_seconds = 0 AND memtable_flush_period_in_ms = 60000");

  private static final String ROW = " WHERE family = ? AND hash = ?";
  private static final String CHUNK = " WHERE writer = ? AND number = ?";
  private static final String SEGMENT = " WHERE process = ? AND second = ?";
  private static final int NOTES_A_PAGE = 256;
  private static final Cluster.Purpose COMMIT =
      new Cluster.Purpose("the states of the store's rows", /* writes= */ true);

  private final Cluster cluster;
  private final Keyspace keyspace;
  private final DataTables tables;
  private final boolean isTemporary;
  private final String store;
  private final String rows;
  private final String journal;
  private final String pending;

  /** If the store {@code isTemporary}, closing this drops its keyspace. */
  CqlReplicas(Cluster cluster, Keyspace keyspace, boolean create, boolean isTemporary) {
    this.cluster = cluster;
    this.keyspace = keyspace;
    this.isTemporary = isTemporary;
    this.store = cluster.qualify(STORE);
    this.rows = cluster.qualify(ROWS);
    this.journal = cluster.qualify(JOURNAL);
    this.pending = cluster.qualify(PENDING);
    this.tables = new DataTables(cluster, new Registers(cluster, store));
    keyspace.open(TABLES, create);
  }

  @Override
  public Reader reader(Use use, BiConsumer<Table, Span> cluttered) {
    return new ClusterReader(cluster, tables::find, use, cluttered);
  }

  @Override
  public void checkKey(Table table, byte[] key) {
    if (KeyColumns.mayRefuse(table.schema(), key)) {
      tables.find(table).keys().check(key);
    }
  }

  @Override
  public void apply(Iterator<Mutation> changes) {
    Batches.send(changes, cluster, tables::find);
  }

  @Override
  public boolean isRefusal(Throwable failure) {
    return DriverFailures.isRefusal(failure);
  }

  @Override
  public int reserveIds(int least, int count) {
    return tables.reserveIds(least, count);
  }

  @Override
  public Optional<PlainTables> plainTables() {
    return Optional.of(tables);
  }

  @Override
  public void setTables(
      Collection<Table> wanted, CatalogVersion committed, BooleanSupplier isInCharge) {
    tables.set(wanted, committed, isInCharge);
  }

  @Override
  public CompletableFuture<StoredRow> row(RowId row) {
    return cluster
        .start(
            "SELECT sequence, state, pending, wanted FROM " + rows + ROW, row.table(), row.hash())
        .thenApply(
            found ->
                found
                    .map(
                        it ->
                            new StoredRow(
                                it.getLong(0), bytesIn(it, 1), bytesIn(it, 2), it.getLong(3)))
                    .orElse(StoredRow.UNUSED));
  }

  @Override
  public CompletableFuture<Swap> swap(RowId row, StoredRow next) {
    AtomicInteger attempts = new AtomicInteger();
    return cluster
        .start(
            "UPDATE "
                + rows
                + " SET sequence = ?, state = ?, pending = ?"
                + ROW
                + " IF sequence = ?",
            COMMIT,
            attempts::incrementAndGet,
            next.sequence(),
            ByteBuffer.wrap(next.state()),
            ByteBuffer.wrap(next.pending()),
            row.table(),
            row.hash(),
            next.sequence() == 1 ? null : next.sequence() - 1)
        .thenApply(
            answer ->
                answer.orElseThrow().getBoolean(0)
                    ? Swap.DONE
                    : attempts.get() == 1 ? Swap.REFUSED : Swap.IN_DOUBT);
  }

  /**
   * Paxos gives each change of a partition a later write time than the last, so a delete at that of
   * one cannot touch the next.
   */
  @Override
  public CompletableFuture<?> clearPending(RowId row, long sequence) {
    return cluster
        .start("SELECT sequence, writetime(pending) FROM " + rows + ROW, row.table(), row.hash())
        .thenCompose(
            found ->
                found
                    .filter(it -> it.getLong(0) == sequence && !it.isNull(1))
                    .map(
                        it ->
                            cluster.start(
                                "DELETE pending FROM " + rows + " USING TIMESTAMP ?" + ROW,
                                it.getLong(1),
                                row.table(),
                                row.hash()))
                    .orElseGet(() -> CompletableFuture.completedFuture(found)));
  }

  @Override
  public CompletableFuture<?> want(RowId row, long hint) {
    return cluster.start(
        "UPDATE " + rows + " USING TTL 3 SET wanted = ?" + ROW, hint, row.table(), row.hash());
  }

  @Override
  public void putChunk(UUID writer, int number, byte[] chunk) {
    cluster.run(
        "UPDATE " + journal + " USING TIMESTAMP 1 SET chunk = ?" + CHUNK,
        ByteBuffer.wrap(chunk),
        writer,
        number);
  }

  @Override
  public byte @Nullable [] chunk(UUID writer, int number) {
    Row row = cluster.run("SELECT chunk FROM " + journal + CHUNK, writer, number).one();
    return row == null ? null : bytesIn(row, 0);
  }

  @Override
  public CompletableFuture<?> removeChunk(UUID writer, int number) {
    return cluster.start("DELETE FROM " + journal + " USING TIMESTAMP 2" + CHUNK, writer, number);
  }

  /** A note is written once and removed once, so no clock has a say. */
  @Override
  public CompletableFuture<?> putNote(StoredNote note) {
    Segment segment = Segment.of(note.id());
    return cluster.start(
        "UPDATE " + pending + " USING TIMESTAMP 1 SET note = ?" + SEGMENT + " AND id = ?",
        ByteBuffer.wrap(note.bytes()),
        segment.process(),
        segment.second(),
        note.id());
  }

  @Override
  public CompletableFuture<?> removeNote(UUID id) {
    Segment segment = Segment.of(id);
    return cluster.start(
        "DELETE FROM " + pending + " USING TIMESTAMP 2" + SEGMENT + " AND id = ?",
        segment.process(),
        segment.second(),
        id);
  }

  @Override
  public CompletableFuture<?> removeSegment(Segment segment) {
    return cluster.start(
        "DELETE FROM " + pending + " USING TIMESTAMP 2" + SEGMENT,
        segment.process(),
        segment.second());
  }

  /** A user who may only read cannot give a store of an earlier format that table. */
  @Override
  public List<Segment> segments() {
    try {
      return cluster
          .all("SELECT DISTINCT process, second FROM " + pending)
          .map(row -> new Segment(row.getLong(0), row.getLong(1)))
          .toList();
    } catch (StoreUnavailableException e) {
      if (isRefusal(e) && !keyspace.has(PENDING)) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public Iterator<StoredNote> notes(Segment segment) {
    BoundStatement query =
        cluster
            .prepare("SELECT id, note FROM " + pending + SEGMENT, Cluster.Purpose.BOOKKEEPING)
            .bind(segment.process(), segment.second())
            .setPageSize(NOTES_A_PAGE);
    return Iterators.transform(
        cluster.rows(query, Cluster.Purpose.BOOKKEEPING),
        row -> new StoredNote(requireNonNull(row.getUuid(0)), bytesIn(row, 1)));
  }

  @Override
  public CompletableFuture<Long> epoch(int copy) {
    return timestampOf("epoch " + copy).thenApply(epoch -> Math.max(0, epoch));
  }

  @Override
  public CompletableFuture<?> raiseEpoch(int copy, long epoch) {
    return raise("epoch " + copy, epoch);
  }

  /** The catalog's timestamp is its version, so it is fetched only when it has changed. */
  @Override
  public @Nullable StoredCatalog catalogAfter(long known) {
    if (Cluster.await(timestampOf("catalog")) <= known) {
      return null;
    }
    Row row =
        requireNonNull(
            cluster
                .run("SELECT writetime(value), value FROM " + store + " WHERE name = 'catalog'")
                .one());
    return new StoredCatalog(row.getLong(0), bytesIn(row, 1));
  }

  @Override
  public void putCatalog(StoredCatalog catalog) {
    cluster.run(
        "UPDATE " + store + " USING TIMESTAMP ? SET value = ? WHERE name = 'catalog'",
        catalog.version(),
        ByteBuffer.wrap(catalog.bytes()));
  }

  @Override
  public long clock() {
    return Cluster.await(timestampOf("clock"));
  }

  @Override
  public void raiseClock(long timestamp) {
    Cluster.await(raise("clock", timestamp));
  }

  /** The number is the timestamp of a cell, so of two writes Cassandra itself keeps the greater. */
  private CompletableFuture<?> raise(String name, long number) {
    return cluster.start(
        "UPDATE " + store + " USING TIMESTAMP ? SET value = 0x WHERE name = ?", number, name);
  }

  private CompletableFuture<Long> timestampOf(String name) {
    return cluster
        .start("SELECT writetime(value) FROM " + store + " WHERE name = ?", name)
        .thenApply(found -> found.map(row -> row.getLong(0)).orElse(Long.MIN_VALUE));
  }

  @Override
  public List<StoredStripe> stripes() {
    return !keyspace.has(STRIPES)
        ? List.of()
        : cluster
            .all("SELECT state, pending, sequence, applied FROM " + cluster.qualify(STRIPES))
            .filter(row -> !row.isNull(0))
            .map(
                row ->
                    new StoredStripe(
                        bytesIn(row, 0), !row.getBoolean(1) || row.getLong(3) >= row.getLong(2)))
            .toList();
  }

  private static byte[] bytesIn(Row row, int column) {
    ByteBuffer bytes = row.getByteBuffer(column);
    return bytes == null ? new byte[0] : ByteUtils.getArray(bytes);
  }

  @Override
  public void checkOpen() {
    cluster.checkOpen();
  }

  @Override
  public void close() {
    try (cluster) {
      if (isTemporary) {
        keyspace.drop();
      }
    }
  }
}
