package dev.colonnade.cassandra;

import colonnade.shaded.com.datastax.oss.driver.api.core.ConsistencyLevel;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.AbstractIterator;
import com.google.common.math.LongMath;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of all the partitions of a table, in no useful order and some perhaps twice. A range of
 * tokens that has more tombstones than the server will pass is split, and so at last is one
 * partition.
 */
final class PartitionScan extends AbstractIterator<byte[]> {
  /**
   * A range that is narrower has one partition, all but certainly, and it is that which is too
   * large.
   */
  private static final long NARROW = 1L << 40;

  private static final ClusteringRange WHOLE = new ClusteringRange(List.of(), null, null);

  private record Range(long first, long last, ClusteringRange slice) {}

  private static final Range ALL = new Range(Long.MIN_VALUE + 1, Long.MAX_VALUE, WHOLE);

  private final Cluster cluster;
  private final PreparedTable table;
  private final ConsistencyLevel consistency;
  private final Deque<Range> ranges = new ArrayDeque<>(List.of(ALL));
  private Range range = ALL;
  private Iterator<Row> rows = Collections.emptyIterator();
  private @Nullable Row last;

  PartitionScan(Cluster cluster, PreparedTable table, ConsistencyLevel consistency) {
    this.cluster = cluster;
    this.table = table;
    this.consistency = consistency;
  }

  @Override
  protected byte @Nullable [] computeNext() {
    while (true) {
      try {
        if (rows.hasNext()) {
          last = rows.next();
          byte[] key = table.partitionIn(last);
          if (key != null) {
            return key;
          }
          continue;
        } else if (ranges.isEmpty()) {
          return endOfData();
        }
        range = ranges.pop();
        last = null;
        BoundStatement query =
            range.equals(ALL)
                ? table.partitions()
                : table.partitions(range.first, range.last, range.slice);
        rows = cluster.rows(query.setConsistencyLevel(consistency), table.reading());
      } catch (StoreUnavailableException e) {
        List<Range> parts = DriverFailures.isTombstoneLimit(e) ? split() : List.of();
        if (parts.isEmpty()) {
          throw e;
        }
        parts.forEach(ranges::push);
        rows = Collections.emptyIterator();
      }
    }
  }

  private List<Range> split() {
    long first = last == null ? range.first : last.getLong(last.size() - 1);
    if (Long.compareUnsigned(range.last - first, table.keys().clustering().isEmpty() ? 0 : NARROW)
        > 0) {
      long middle = LongMath.mean(first, range.last);
      return List.of(
          new Range(first, middle, range.slice), new Range(middle + 1, range.last, range.slice));
    }
    return range.slice.split(table.keys().clustering()).stream()
        .map(slice -> new Range(first, range.last, slice))
        .toList();
  }
}
