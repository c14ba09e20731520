package dev.colonnade.cassandra.protocol;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.PlainTables;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Upkeep;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A store in one keyspace of a cluster, which any number of processes write to. */
public final class ClusterEngine implements Engine {
  private final Protocol protocol;
  private final Replicas replicas;
  private final ClusterLocks locks;
  private final TombstoneSweeper sweeper;
  private final ClusterUpkeep upkeep;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Takes ownership of {@code replicas}, unless it fails. */
  public ClusterEngine(Replicas replicas, Pace pace) {
    this.replicas = replicas;
    this.protocol = Protocol.on(replicas, pace);
    Healer healer = new Healer(protocol);
    this.locks = new ClusterLocks(protocol, healer);
    this.sweeper = new TombstoneSweeper(protocol, healer);
    this.upkeep = new ClusterUpkeep(protocol, healer, locks, sweeper);
    upkeep.open();
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return reader(Replicas.Use.ANSWER).get(table, key);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return reader(Replicas.Use.ANSWER).read(table, span, reversed, limit);
  }

  @Override
  public Iterator<Cell> scan(Table table) {
    return reader(Replicas.Use.ANSWER).scan(table);
  }

  /** What is read for a change of the schema must have every write. */
  @Override
  public Snapshot snapshot() {
    return reader(schemaClaim().isPresent() ? Replicas.Use.WRITE : Replicas.Use.ANSWER);
  }

  @Override
  public Snapshot sample() {
    return reader(Replicas.Use.SAMPLE);
  }

  private Replicas.Reader reader(Replicas.Use use) {
    return replicas.reader(use, sweeper::offer);
  }

  private Optional<SchemaClaim> schemaClaim() {
    return locks.current().flatMap(ClusterLocks.Held::schemaClaim);
  }

  @Override
  public Transaction begin() {
    replicas.checkOpen();
    return new ClusterTransaction(protocol, locks.current().orElseThrow(), sweeper);
  }

  /** A commit returns only once a quorum has it. */
  @Override
  public void sync() {}

  @Override
  public byte @Nullable [] catalog() {
    return protocol.state().present().bytes();
  }

  @Override
  public byte @Nullable [] recentCatalog() {
    return protocol.state().recent().bytes();
  }

  /**
   * Each row knows of its own timestamps, so this is only the greatest that this process has met.
   */
  @Override
  public long lastTimestamp() {
    return protocol.state().lastTimestamp();
  }

  @Override
  public int reserveIds(int least, int count) {
    return replicas.reserveIds(least, count);
  }

  /** This also runs after a commit, which an interrupt must not make look like a failure. */
  @Override
  public void setTables(Collection<Table> wanted) {
    replicas.checkOpen();
    Progress.uninterruptibly(() -> schemaClaim().orElseThrow().setTables(wanted));
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Optional<PlainTables> plainTables() {
    return replicas.plainTables();
  }

  @Override
  public Locks locks() {
    return locks;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }

  /** The nodes compact their files by themselves, and CQL has no way to ask for it. */
  @Override
  public void compact(Table table) {
    replicas.checkOpen();
    sweeper.sweep();
  }

  /** The nodes check each block as they read it, so the scans of a verification cover this. */
  @Override
  public void verifyChecksums() {
    replicas.checkOpen();
  }

  @Override
  public TableSize sizeOf(Table table) {
    replicas.checkOpen();
    return TableSize.UNKNOWN;
  }

  @Override
  public Optional<Path> directory() {
    return Optional.empty();
  }

  @Override
  public void close() {
    locks.close();
    if (!closed.getAndSet(true)) {
      try (replicas) {
        upkeep.close();
      }
    }
  }
}
