package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchType;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchableStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Packs changes into requests, by their size in CQL, which is what the server measures. Those of
 * one partition go in an unlogged batch, which is a single write to it and may have any size.
 */
final class Batches {
  /** By default Cassandra warns of a batch of several partitions at 5 KiB, and refuses it at 50. */
  private static final int LOGGED_BYTES = 5 << 10;

  private static final int UNLOGGED_BYTES = 32 << 10;

  /** About what Cassandra adds to each value when it measures a batch. */
  private static final int OVERHEAD = 16;

  /** The statements that make one change. */
  private record Write(Mutation change, PreparedTable table, List<BoundStatement> statements) {
    static Write of(Mutation change, PreparedTable table) {
      if (change instanceof Mutation.Put put) {
        BucketIndex buckets = table.buckets();
        if (buckets != null) {
          buckets.add(requireNonNull(table.keys().partitionOf(put.key())));
        }
        return new Write(change, table, List.of(table.put(put.cell(), put.isReclaimed())));
      }
      return new Write(
          change,
          table,
          table.keys().of(((Mutation.Delete) change).span()).stream()
              .map(piece -> table.delete(piece, change.timestamp()))
              .toList());
    }

    long bytes() {
      long bytes = 0;
      for (BoundStatement statement : statements) {
        for (ByteBuffer value : statement.getValues()) {
          bytes += OVERHEAD + (value == null ? 0 : value.remaining());
        }
      }
      return bytes;
    }
  }

  private final Sending out;
  private final List<Write> packed = new ArrayList<>();
  private byte[] partition = {};
  private long bytes;

  private Batches(Cluster cluster) {
    this.out = new Sending(cluster);
  }

  /** See {@link Replicas#apply}. */
  static void send(
      Iterator<Mutation> changes,
      boolean belongTogether,
      Cluster cluster,
      Function<Table, PreparedTable> tables) {
    Iterator<Write> writes =
        Iterators.transform(changes, change -> Write.of(change, tables.apply(change.table())));
    List<Write> first = new ArrayList<>();
    long size = 0;
    while (belongTogether && size <= LOGGED_BYTES && writes.hasNext()) {
      first.add(writes.next());
      size += Iterables.getLast(first).bytes();
    }
    if (!belongTogether || size > LOGGED_BYTES || !new Batches(cluster).sendLogged(first)) {
      new Batches(cluster).sendByPartition(Iterators.concat(first.iterator(), writes));
    }
  }

  /** Returns false if the server has been set to take less. */
  private boolean sendLogged(List<Write> writes) {
    packed.addAll(writes);
    try {
      flush(BatchType.LOGGED);
      out.finish();
      return true;
    } catch (StoreUnavailableException e) {
      if (DriverFailures.isBatchTooLarge(e)) {
        return false;
      }
      throw e;
    }
  }

  private void sendByPartition(Iterator<Write> writes) {
    while (writes.hasNext()) {
      Write write = writes.next();
      long size = write.bytes();
      if (packed.isEmpty()
          || write.table != packed.get(0).table
          || !Cut.startsWith(write.change.key(), partition)
          || bytes + size > UNLOGGED_BYTES) {
        flush(BatchType.UNLOGGED);
        partition = requireNonNull(write.table.keys().partitionOf(write.change.key()));
      }
      packed.add(write);
      bytes += size;
    }
    flush(BatchType.UNLOGGED);
    out.finish();
  }

  private void flush(BatchType type) {
    List<BatchableStatement<?>> statements = new ArrayList<>();
    packed.forEach(write -> statements.addAll(write.statements));
    if (!statements.isEmpty()) {
      tablesWithOnlyDeletes().forEach(table -> statements.add(table.fence()));
      out.send(
          statements.size() == 1 ? statements.get(0) : BatchStatement.newInstance(type, statements),
          Iterables.getLast(packed).table.writing());
    }
    packed.clear();
    bytes = 0;
  }

  private Set<PreparedTable> tablesWithOnlyDeletes() {
    Map<PreparedTable, Boolean> hasPut = new HashMap<>();
    for (Write write : packed) {
      hasPut.merge(write.table, write.change instanceof Mutation.Put, Boolean::logicalOr);
    }
    return Maps.filterValues(hasPut, has -> !has).keySet();
  }
}
