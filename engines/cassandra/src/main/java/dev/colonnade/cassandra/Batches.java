package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchType;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Packs changes into requests. Those of one partition go in an unlogged batch, which is a single
 * write to the server.
 */
final class Batches {
  /** By default Cassandra warns of a batch of several partitions at 5 KiB, and refuses it at 50. */
  private static final int LOGGED_BYTES = 5 << 10;

  private static final int UNLOGGED_BYTES = 32 << 10;

  /** About what Cassandra adds to each column when it measures a batch. */
  private static final int OVERHEAD = 24;

  private final Function<Table, PreparedTable> tables;
  private final Sending out;
  private final List<BatchableStatement<?>> packed = new ArrayList<>();
  private @Nullable PreparedTable table;
  private byte[] partition = {};
  private long bytes;

  private Batches(Cluster cluster, Function<Table, PreparedTable> tables) {
    this.tables = tables;
    this.out = new Sending(cluster);
  }

  /** See {@link Replicas#apply}. */
  static void send(
      Iterator<Mutation> changes,
      boolean belongTogether,
      Cluster cluster,
      Function<Table, PreparedTable> tables) {
    List<Mutation> first = new ArrayList<>();
    for (long size = 0;
        belongTogether && size <= LOGGED_BYTES && changes.hasNext();
        size += sizeOf(Iterables.getLast(first))) {
      first.add(changes.next());
    }
    Batches batches = new Batches(cluster, tables);
    if (!changes.hasNext() && first.stream().mapToLong(Batches::sizeOf).sum() <= LOGGED_BYTES) {
      first.forEach(batches::pack);
      batches.flush(BatchType.LOGGED);
    } else {
      Iterators.concat(first.iterator(), changes).forEachRemaining(batches::add);
      batches.flush(BatchType.UNLOGGED);
    }
    batches.out.finish();
  }

  private static long sizeOf(Mutation change) {
    return change.key().length
        + OVERHEAD
        + (change instanceof Mutation.Put put
            ? put.cell().payload().length
                + (long) OVERHEAD * put.table().schema().format().fields().size()
            : 0);
  }

  private void add(Mutation change) {
    PreparedTable target = tables.apply(change.table());
    if (target != table
        || !Cut.startsWith(change.key(), partition)
        || bytes + sizeOf(change) > UNLOGGED_BYTES) {
      flush(BatchType.UNLOGGED);
      partition = requireNonNull(target.keys().partitionOf(change.key()));
    }
    pack(change);
  }

  private void pack(Mutation change) {
    PreparedTable target = tables.apply(change.table());
    table = target;
    bytes += sizeOf(change);
    if (change instanceof Mutation.Put put) {
      BucketIndex buckets = target.buckets();
      if (buckets != null) {
        buckets.add(requireNonNull(target.keys().partitionOf(put.key())));
      }
      packed.add(target.put(put.cell(), put.isReclaimed()));
    } else {
      target
          .keys()
          .of(((Mutation.Delete) change).span())
          .forEach(piece -> packed.add(target.delete(piece, change.timestamp())));
    }
  }

  private void flush(BatchType type) {
    if (!packed.isEmpty()) {
      out.send(
          packed.size() == 1 ? packed.get(0) : BatchStatement.newInstance(type, packed),
          requireNonNull(table).writing());
    }
    packed.clear();
    bytes = 0;
  }
}
