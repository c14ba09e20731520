package dev.colonnade.cassandra;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.Row;
import colonnade.shaded.com.datastax.oss.driver.api.core.data.ByteUtils;
import com.google.common.collect.ImmutableMap;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the protocol asks of a cluster, in CQL. */
final class CqlReplicas implements Replicas {
  private static final String STORE = "colonnade_store";
  private static final String STRIPES = "colonnade_stripes";
  private static final String JOURNAL = "colonnade_journal";
  private static final String GUARDS = "colonnade_guards";

  /** A lightweight transaction and a write with a client's timestamp never share a column. */
  private static final ImmutableMap<String, String> TABLES =
      ImmutableMap.of(
          STORE, "name text PRIMARY KEY, value blob",
          STRIPES,
              "family int, number int, sequence bigint, state blob, pending boolean, applied"
                  + " bigint, beat bigint, PRIMARY KEY ((family, number))",
          JOURNAL, "writer uuid, number int, chunk blob, PRIMARY KEY ((writer, number))",
          GUARDS, "store int, family int, PRIMARY KEY (store, family)");

  private static final String STRIPE = " WHERE family = ? AND number = ?";
  private static final String CHUNK = " WHERE writer = ? AND number = ?";
  private static final Cluster.Purpose COMMIT =
      new Cluster.Purpose("the store's stripes", /* writes= */ true);

  private final Cluster cluster;
  private final Keyspace keyspace;
  private final DataTables tables;
  private final boolean isTemporary;
  private final String store;
  private final String stripes;
  private final String journal;
  private final String guards;

  /** If the store {@code isTemporary}, closing this drops its keyspace. */
  CqlReplicas(Cluster cluster, Keyspace keyspace, boolean create, boolean isTemporary) {
    this.cluster = cluster;
    this.keyspace = keyspace;
    this.isTemporary = isTemporary;
    this.store = cluster.qualify(STORE);
    this.stripes = cluster.qualify(STRIPES);
    this.journal = cluster.qualify(JOURNAL);
    this.guards = cluster.qualify(GUARDS);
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
  public void apply(Iterator<Mutation> changes, boolean belongTogether) {
    Batches.send(changes, belongTogether, cluster, tables::find);
  }

  @Override
  public int reserveIds(int least, int count) {
    return tables.reserveIds(least, count);
  }

  @Override
  public void setTables(Collection<Table> wanted, Lineage committed, BooleanSupplier isInCharge) {
    tables.set(wanted, committed, isInCharge);
  }

  @Override
  public Stripe stripe(Stripe.Id id) {
    Row row =
        cluster
            .run(
                "SELECT sequence, state, beat, applied FROM " + stripes + STRIPE,
                id.group(),
                id.number())
            .one();
    return row == null || row.isNull(0)
        ? Stripe.unused(id)
        : Stripe.of(id, row.getLong(0), bytesIn(row, 1), row.getLong(2), row.getLong(3));
  }

  @Override
  public List<Stripe.Id> unapplied() {
    return cluster
        .all("SELECT family, number, pending, sequence, applied FROM " + stripes)
        .filter(row -> row.getBoolean(2) && row.getLong(3) > row.getLong(4))
        .map(row -> new Stripe.Id(row.getInt(0), row.getInt(1)))
        .toList();
  }

  /**
   * An attempt that timed out may have been applied, and may since have been followed by others.
   */
  @Override
  public boolean swap(Stripe next) {
    AtomicInteger attempts = new AtomicInteger();
    BoundStatement update =
        cluster
            .prepare(
                "UPDATE "
                    + stripes
                    + " SET sequence = ?, state = ?, pending = ?"
                    + STRIPE
                    + " IF sequence = ?",
                COMMIT)
            .bind(
                next.sequence(),
                ByteBuffer.wrap(next.state()),
                !next.isApplied(),
                next.id().group(),
                next.id().number(),
                next.sequence() == 1 ? null : next.sequence() - 1);
    boolean isCommit = next.phase() == Stripe.Phase.COMMITTED;
    if (Cluster.await(
            cluster.send(
                update, isCommit ? COMMIT : Cluster.Purpose.BOOKKEEPING, attempts::incrementAndGet))
        .wasApplied()) {
      return true;
    } else if (attempts.get() == 1) {
      return false;
    }
    Stripe present = stripe(next.id());
    if (isCommit && present.sequence() != next.sequence()) {
      throw new StoreUnavailableException(
          "outcome unknown: the cluster did not confirm a commit in time",
          "either all of it has been made or none; read the record before repeating an UPDATE");
    }
    return present.sequence() == next.sequence()
        && present.phase() == next.phase()
        && present.writer().equals(next.writer());
  }

  /** Its timestamp is the sequence, so of two marks the later stays. */
  @Override
  public CompletableFuture<?> markApplied(Stripe committed) {
    return cluster.start(
        "UPDATE " + stripes + " USING TIMESTAMP ? SET applied = ?" + STRIPE,
        committed.sequence(),
        committed.sequence(),
        committed.id().group(),
        committed.id().number());
  }

  @Override
  public CompletableFuture<?> beat(Stripe.Id id) {
    return cluster.start(
        "UPDATE " + stripes + " SET beat = ?" + STRIPE, System.nanoTime(), id.group(), id.number());
  }

  @Override
  public void putChunk(UUID writer, int number, byte[] chunk) {
    cluster.run(
        "UPDATE " + journal + " SET chunk = ?" + CHUNK, ByteBuffer.wrap(chunk), writer, number);
  }

  @Override
  public byte @Nullable [] chunk(UUID writer, int number) {
    Row row = cluster.run("SELECT chunk FROM " + journal + CHUNK, writer, number).one();
    return row == null ? null : bytesIn(row, 0);
  }

  @Override
  public void removeChunk(UUID writer, int number) {
    cluster.run("DELETE FROM " + journal + CHUNK, writer, number);
  }

  @Override
  public CompletableFuture<?> guard(int family, Duration time) {
    return cluster.start(
        "INSERT INTO " + guards + " (store, family) VALUES (0, ?) USING TTL ?",
        family,
        (int) time.toSeconds());
  }

  @Override
  public Notices notices() {
    Stream<Row> guarded = cluster.all("SELECT family FROM " + guards + " WHERE store = 0");
    Map<String, Long> times =
        cluster
            .all(
                "SELECT name, writetime(value) FROM "
                    + store
                    + " WHERE name IN ('catalog', 'clock')")
            .collect(toImmutableMap(row -> row.getString(0), row -> row.getLong(1)));
    return new Notices(
        guarded.map(row -> row.getInt(0)).collect(toImmutableSet()),
        times.getOrDefault("catalog", Long.MIN_VALUE),
        times.getOrDefault("clock", Long.MIN_VALUE));
  }

  /** The catalog's timestamp is its version, so it is fetched only when it has changed. */
  @Override
  public @Nullable StoredCatalog catalogAfter(long known) {
    if (timestampOf("catalog") <= known) {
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
    return timestampOf("clock");
  }

  /** The clock is the timestamp of a cell, so of two writes Cassandra itself keeps the greater. */
  @Override
  public CompletableFuture<?> raiseClock(long timestamp) {
    return cluster.start(
        "UPDATE " + store + " USING TIMESTAMP ? SET value = 0x WHERE name = 'clock'", timestamp);
  }

  private long timestampOf(String name) {
    Row row = cluster.run("SELECT writetime(value) FROM " + store + " WHERE name = ?", name).one();
    return row == null ? Long.MIN_VALUE : row.getLong(0);
  }

  private static byte[] bytesIn(Row row, int column) {
    return ByteUtils.getArray(requireNonNull(row.getByteBuffer(column)));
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
