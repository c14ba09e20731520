package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the latest cells. It remembers the partitions that a scan found, so it should live no
 * longer than one statement. Thread-safe.
 */
final class ClusterReader implements Engine.Snapshot {
  private static final int MOST_QUERIES_AHEAD = 32;
  private static final int CHUNK_BYTES = 4 << 20;

  private final Cluster cluster;
  private final Function<Table, CqlTable> tables;
  private final ConsistencyLevel consistency;
  private final Map<CqlTable, SortedPartitions> sorted = new HashMap<>();

  ClusterReader(Cluster cluster, Function<Table, CqlTable> tables, ConsistencyLevel consistency) {
    this.cluster = cluster;
    this.tables = tables;
    this.consistency = consistency;
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return startGet(table, key).get().orElse(null);
  }

  /** Sends the query for a cell, and returns what waits for its answer. */
  Supplier<Optional<Cell>> startGet(Table table, byte[] key) {
    CqlTable cql = tables.apply(table);
    Query query = new Query(cql, requireNonNull(cql.keys().partitionOf(key)), cql.keys().of(key));
    query.send(/* reversed= */ false, 1);
    return () -> query.cells().stream().findFirst();
  }

  /** Returns true if the table has no cells, and false if it has or that is hard to tell. */
  boolean isSurelyEmpty(Table table) {
    CqlTable cql = tables.apply(table);
    try {
      return !cluster
          .rows(cql.timestamps().setPageSize(1).setConsistencyLevel(consistency), cql.reading())
          .hasNext();
    } catch (StoreUnavailableException e) {
      return false;
    }
  }

  /** While queries return less than is wanted, ever more of the next ones are sent at once. */
  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    cluster.checkOpen();
    CqlTable cql = tables.apply(table);
    Iterator<Query> queries = queries(cql, span, reversed);
    Queue<Query> sent = new ArrayDeque<>();
    List<Cell> cells = new ArrayList<>();
    long bytes = 0;
    for (int ahead = 1; ; ahead = Math.min(ahead + 1, MOST_QUERIES_AHEAD)) {
      int wanted = limit - cells.size();
      while (sent.size() < Math.min(ahead, wanted) && queries.hasNext()) {
        Query query = queries.next();
        query.send(reversed, Math.min(wanted, cql.pageSize()));
        sent.add(query);
      }
      Query query = sent.poll();
      if (query == null) {
        return new Chunk(cells, /* more= */ false);
      }
      List<Cell> found = query.cells();
      for (Cell cell : found.subList(0, Math.min(wanted, found.size()))) {
        cells.add(cell);
        bytes += cell.payload().length;
      }
      if (cells.size() == limit || found.size() == query.limit || bytes > CHUNK_BYTES) {
        return new Chunk(cells, /* more= */ true);
      }
    }
  }

  private Iterator<Query> queries(CqlTable table, Span span, boolean reversed) {
    return Iterators.concat(
        Iterators.transform(
            partitions(table, span, reversed),
            partition -> {
              List<Restriction> pieces = table.keys().of(span.intersect(Span.of(partition)));
              return Iterators.transform(
                  (reversed ? Lists.reverse(pieces) : pieces).iterator(),
                  piece -> new Query(table, partition, piece));
            }));
  }

  private Iterator<byte[]> partitions(CqlTable table, Span span, boolean reversed) {
    if (span.isEmpty()) {
      return Collections.emptyIterator();
    }
    byte[] partition = table.keys().partitionOf(span.start().prefix());
    if (partition != null && Span.of(partition).encloses(span)) {
      return Iterators.singletonIterator(partition);
    }
    BucketIndex buckets = table.buckets();
    byte[] row = table.keys().rowFieldsOf(span.start().prefix());
    return buckets != null && row != null && Span.of(row).encloses(span)
        ? buckets.partitions(row, span, reversed, consistency)
        : sortedPartitionsOf(table).in(span, reversed);
  }

  /**
   * To bound the memory, only those of the last family or view are kept. A view may have several
   * tables, which are read together.
   */
  private synchronized SortedPartitions sortedPartitionsOf(CqlTable table) {
    sorted.keySet().removeIf(other -> !other.reading().equals(table.reading()));
    return sorted.computeIfAbsent(
        table,
        unused ->
            new SortedPartitions(
                () ->
                    Iterators.transform(
                        cluster.rows(
                            table.partitions().setConsistencyLevel(consistency), table.reading()),
                        table.keys()::partitionIn),
                SortedPartitions.MEMORY >> sorted.size()));
  }

  private final class Query {
    private final CqlTable table;
    private final byte[] partition;
    private final Restriction where;
    private @Nullable Iterator<Row> answer;
    private int limit;

    Query(CqlTable table, byte[] partition, Restriction where) {
      this.table = table;
      this.partition = partition;
      this.where = where;
    }

    void send(boolean reversed, int most) {
      limit = most;
      answer =
          cluster.rows(
              table.select(where, reversed, most).setConsistencyLevel(consistency).build(),
              table.reading());
    }

    List<Cell> cells() {
      return table.cellsIn(Iterators.limit(requireNonNull(answer), limit), partition);
    }
  }

  @Override
  public void close() {}
}
