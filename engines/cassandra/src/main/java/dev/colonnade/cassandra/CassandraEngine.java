package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Iterators;
import dev.colonnade.Transaction;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A store in one keyspace of a cluster, with a table for each family and view. */
final class CassandraEngine implements Engine {
  private final Cluster cluster;
  private final Keyspace keyspace;
  private final StoreState state;
  private final Outbox outbox;
  private final ClusterLocks locks;
  private final ConsistencyLevel reads;
  private final ConsistencyLevel writes;

  /** Keys are compared by identity, so nothing is carried over from one catalog to the next. */
  private final LoadingCache<Table, CqlTable> tables;

  private final AtomicBoolean dropOnClose = new AtomicBoolean();

  private CassandraEngine(Cluster cluster, DriverSettings settings, boolean create) {
    this.cluster = cluster;
    this.reads = settings.reads();
    this.writes = settings.writes();
    this.keyspace = new Keyspace(cluster);
    keyspace.open(create);
    this.tables =
        CacheBuilder.newBuilder()
            .weakKeys()
            .build(CacheLoader.from(table -> new CqlTable(cluster, table)));
    this.state = new StoreState(cluster);
    this.outbox = new Outbox(cluster);
    this.locks = new ClusterLocks(cluster, state, outbox, tables::getUnchecked);
  }

  static Engine openTemporary(Address address, Map<String, String> environment) {
    String name = "colonnade_tmp_" + UUID.randomUUID().toString().replace("-", "");
    CassandraEngine engine =
        open(
            new Address(address.nodes(), name, address.options()), environment, /* create= */ true);
    engine.dropOnClose.set(true);
    return engine;
  }

  static CassandraEngine open(Address address, Map<String, String> environment, boolean create) {
    DriverSettings settings = new DriverSettings(address, environment);
    Cluster cluster = new Cluster(address, settings);
    try {
      String datacenter = address.options().get("datacenter");
      if (datacenter != null && !cluster.datacenters().contains(datacenter)) {
        throw new InvalidInputException(
            address + " has no datacenter '" + datacenter + "'",
            Wording.suggest(datacenter, cluster.datacenters().elementSet()));
      }
      return new CassandraEngine(cluster, settings, create);
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return snapshot().get(table, key);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return snapshot().read(table, span, reversed, limit);
  }

  /** What is read under a lock on the store goes into a view or a clone, so it takes a quorum. */
  @Override
  public Snapshot snapshot() {
    return reader(locks.isAlone() ? writes : reads);
  }

  private ClusterReader reader(ConsistencyLevel consistency) {
    cluster.checkOpen();
    return new ClusterReader(cluster, tables::getUnchecked, consistency);
  }

  @Override
  public Transaction begin() {
    return new ClusterTransaction(
        tables::getUnchecked, reader(writes), state, outbox, locks.context());
  }

  @Override
  public void sync() {
    locks.sync();
  }

  @Override
  public byte @Nullable [] catalog() {
    return state.readCatalog();
  }

  @Override
  public byte @Nullable [] recentCatalog() {
    return state.recentCatalog();
  }

  @Override
  public long lastTimestamp() {
    return state.lastTimestamp();
  }

  @Override
  public void setTables(Collection<Table> wanted) {
    tables.invalidateAll();
    keyspace.setTables(
        wanted.stream().flatMap(table -> tables.getUnchecked(table).specs().stream()).toList(),
        locks.context()::check);
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Locks locks() {
    return locks;
  }

  /** Goes by the server's own warning, which comes long before it refuses a read. */
  @Override
  public boolean isCluttered(Table table) {
    CqlTable cql = tables.getUnchecked(table);
    try {
      return Iterators.any(
          cluster.pages(cql.timestamps(), cql.reading()), CassandraEngine::warnsOfTombstones);
    } catch (StoreUnavailableException e) {
      if (Failures.isTombstoneLimit(e)) {
        return true;
      }
      throw e;
    }
  }

  private static boolean warnsOfTombstones(AsyncResultSet page) {
    return page.getExecutionInfo().getWarnings().stream()
        .anyMatch(warning -> warning.contains("tombstone"));
  }

  /** The nodes compact their files by themselves, and CQL has no way to ask for it. */
  @Override
  public void compact(Table table) {
    cluster.checkOpen();
  }

  /** The nodes check each block as they read it, so the scans of a verification cover this. */
  @Override
  public void verifyChecksums() {
    cluster.checkOpen();
  }

  @Override
  public TableSize sizeOf(Table table) {
    cluster.checkOpen();
    return TableSize.UNKNOWN;
  }

  @Override
  public Optional<Path> directory() {
    return Optional.empty();
  }

  @Override
  public void close() {
    locks.close();
    try (cluster) {
      if (dropOnClose.getAndSet(false)) {
        keyspace.drop();
      }
    }
  }
}
