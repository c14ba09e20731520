package dev.colonnade.cassandra.tables;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.PreparedStatement;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.Row;
import colonnade.shaded.com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.colonnade.cassandra.columns.ClusteringRange;
import dev.colonnade.cassandra.columns.KeyColumns;
import dev.colonnade.cassandra.columns.ValueColumns;
import dev.colonnade.cassandra.driver.Cluster;
import dev.colonnade.engine.Cell;
import dev.colonnade.schema.FamilySchema;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The table of one family or view, and the statements on it. Thread-safe. */
public final class PreparedTable {
  /** The server keeps an expired cell this much longer, since its clock is not the reader's. */
  private static final int TTL_MARGIN = 60;

  /** By default Cassandra refuses an expiry after January 2038. */
  private static final long LAST_EXPIRY = Integer.MAX_VALUE - 86_400L;

  /** So many of the largest records still fit in the 256 MiB of one answer. */
  private static final int FIRST_PAGE = 16;

  private static final int LARGEST_PAGE = 2048;
  private static final int PAGE_BYTES = 2 << 20;

  private enum Verb {
    SELECT,
    SELECT_REVERSED,
    UPDATE,
    DELETE,
    COUNT
  }

  /** One row of a {@link #scan}. In a table of another's, it may give no cell. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Found(byte[] partition, long token, @Nullable Cell cell) {}

  private final Cluster cluster;

  private final KeyColumns keys;
  private final ValueColumns values;

  /**
   * The table in CQL, with a comment that keeps its statements apart from those on an earlier one
   * of its name.
   */
  private final String target;

  private final @Nullable BucketIndex buckets;
  private final Cluster.Purpose reading;
  private final Cluster.Purpose writing;
  private final Map<Integer, PreparedStatement> statements = new ConcurrentHashMap<>();
  private volatile int pageSize = FIRST_PAGE;

  /** {@code buckets} names the table that lists its time buckets, if it has any. */
  public PreparedTable(
      Cluster cluster,
      FamilySchema layout,
      TableMetadata table,
      KeyColumns keys,
      ValueColumns values,
      @Nullable String buckets) {
    this.cluster = cluster;
    this.target =
        cluster.qualify(table.getName().asInternal()) + " /* " + table.getId().orElse(null) + " */";
    this.keys = keys;
    this.values = values;
    this.reading = new Cluster.Purpose(layout.name().toString(), /* writes= */ false);
    this.writing = new Cluster.Purpose(layout.name().toString(), /* writes= */ true);
    this.buckets = buckets == null ? null : new BucketIndex(cluster, buckets, reading);
  }

  public KeyColumns keys() {
    return keys;
  }

  /** Returns null unless the row key has a time bucket. */
  public @Nullable BucketIndex buckets() {
    return buckets;
  }

  public Cluster.Purpose reading() {
    return reading;
  }

  Cluster.Purpose writing() {
    return writing;
  }

  /** Returns how many cells to ask for at most, judging by the size of those last read. */
  public int pageSize() {
    return Math.min(pageSize, cluster.largestPage() - 1);
  }

  /** Returns a query for {@link #cellsIn}, which asks for all its results in one page. */
  public BoundStatementBuilder select(ClusteringRange where, boolean reversed, int limit) {
    BoundStatementBuilder query = bind(reversed ? Verb.SELECT_REVERSED : Verb.SELECT, where, 0);
    return query.setInt(query.size() - 1, limit).setPageSize(limit + 1);
  }

  /** Returns the cells of rows. A table of another's can have rows that give none. */
  public List<Cell> cellsIn(List<Row> rows, byte[] partition) {
    List<Cell> cells = new ArrayList<>();
    for (Row row : rows) {
      Cell cell = cellIn(row, partition);
      if (cell != null) {
        cells.add(cell);
      }
    }
    fitPagesTo(rows);
    return cells;
  }

  /** Returns the key of the first of some results of {@link #select}, or null. */
  public byte @Nullable [] keyIn(List<Row> rows, byte[] partition) {
    return rows.isEmpty() ? null : noting(keys.keyIn(rows.get(0), partition));
  }

  /** Returns whether the server's count of rows is that of the cells, expired ones included. */
  public boolean isCountable() {
    return values.residue() != null && !keys.clustering().isEmpty();
  }

  /**
   * Returns a query for how many rows there are, and for their least and their greatest residue.
   * The server reads them in pages of the size that is asked for.
   */
  public BoundStatement count(ClusteringRange where) {
    return bind(Verb.COUNT, where, 0).setPageSize(pageSize()).build();
  }

  /**
   * Returns a query for {@link #foundIn}, which gives at most {@code share} rows of a partition.
   */
  public BoundStatement scan(TokenRange range, int share) {
    String cql =
        "SELECT %s FROM %s WHERE %s PER PARTITION LIMIT ?"
            .formatted(
                String.join(", ", Iterables.concat(selected(), List.of(keyAndToken()))),
                target,
                tokenBounds());
    return cluster
        .prepare(cql, reading)
        .bind(range.first(), range.last(), keys.namesPartitions() ? 1 : share);
  }

  /** Leaves out the rows of a partition whose key no record can have. */
  public ImmutableList<Found> foundIn(Iterable<Row> page) {
    List<Row> rows = ImmutableList.copyOf(page);
    ImmutableList.Builder<Found> found = ImmutableList.builderWithExpectedSize(rows.size());
    for (Row row : rows) {
      byte[] partition = partitionIn(row);
      if (partition != null) {
        found.add(new Found(partition, row.getLong(row.size() - 1), cellIn(row, partition)));
      }
    }
    fitPagesTo(rows);
    return found.build();
  }

  private void fitPagesTo(List<Row> rows) {
    long bytes = 0;
    for (Row row : rows) {
      for (int i = 0; i < row.size(); i++) {
        ByteBuffer value = row.getBytesUnsafe(i);
        bytes += Integer.BYTES + (value == null ? 0 : value.remaining());
      }
    }
    if (!rows.isEmpty()) {
      pageSize =
          (int) Longs.constrainToRange((long) PAGE_BYTES * rows.size() / bytes, 1, LARGEST_PAGE);
    }
  }

  private @Nullable Cell cellIn(Row row, byte[] partition) {
    // A partition that has only static columns gives a row with no name.
    if (!keys.clustering().isEmpty() && row.isNull(0)) {
      return null;
    }
    byte[] key = noting(keys.keyIn(row, partition));
    return key == null ? null : values.cellIn(row, keys.clustering().size(), key);
  }

  /** Returns the key of a result of {@link #partitions}, or null if no record can have it. */
  public byte @Nullable [] partitionIn(Row row) {
    return noting(keys.partitionIn(row));
  }

  private byte @Nullable [] noting(byte @Nullable [] key) {
    if (key == null) {
      values.onUnkeyedRow();
    }
    return key;
  }

  /** Returns a query for the key and the token of every partition, in the order of those. */
  public BoundStatement partitions() {
    return cluster.prepare("SELECT DISTINCT " + keyAndToken() + " FROM " + target, reading).bind();
  }

  /**
   * Returns a query for the partitions between two tokens that have a row in a slice of their
   * columns.
   */
  public BoundStatement partitions(TokenRange range, ClusteringRange slice) {
    List<String> conditions = slice.conditions(keys.clustering());
    String cql =
        (conditions.isEmpty() ? "SELECT DISTINCT " : "SELECT ")
            + keyAndToken()
            + " FROM "
            + target
            + " WHERE "
            + String.join(" AND ", Iterables.concat(List.of(tokenBounds()), conditions))
            + (conditions.isEmpty() ? "" : " PER PARTITION LIMIT 1 ALLOW FILTERING");
    return withValues(
            cluster
                .prepare(cql, reading)
                .boundStatementBuilder()
                .setLong(0, range.first())
                .setLong(1, range.last()),
            2,
            slice.values())
        .build();
  }

  private String tokenBounds() {
    return "token(%1$s) >= ? AND token(%1$s) <= ?".formatted(keys.partitionNames());
  }

  private List<String> selected() {
    return ImmutableList.copyOf(Iterables.concat(keys.clusteringNames(), values.selectors()));
  }

  private String keyAndToken() {
    return keys.partitionNames() + ", token(" + keys.partitionNames() + ")";
  }

  /** An UPDATE, unlike an INSERT, leaves no marker of the row that could outlive the cell. */
  BoundStatement put(Cell cell, boolean isReclaimed) {
    List<@Nullable ByteBuffer> stored = values.valuesOf(cell);
    return withValues(bind(Verb.UPDATE, keys.of(cell.key()), 2 + stored.size()), 2, stored)
        .setLong(0, cell.timestamp())
        .setInt(1, isReclaimed ? ttlOf(cell) : 0)
        .build();
  }

  /**
   * Readers go by the expiry in the cell; a time to live only lets the server reclaim the space. It
   * also lets the server's clock settle a tie, so a timestamp that is a counter rather than a time,
   * and ties often, goes without.
   */
  private static int ttlOf(Cell cell) {
    if (cell.expiresAt() == Cell.NEVER
        || cell.expiresAt() > LAST_EXPIRY
        || cell.expiresAt() - cell.timestamp() / 1_000_000 > FamilySchema.MAX_TTL) {
      return 0;
    }
    long left = cell.expiresAt() - Instant.now().getEpochSecond() + TTL_MARGIN;
    return left > 0 && left <= FamilySchema.MAX_TTL ? (int) left : 0;
  }

  BoundStatement delete(ClusteringRange where, long timestamp) {
    return bind(Verb.DELETE, where, 1).setLong(0, timestamp).build();
  }

  /**
   * Returns a write of no rows that names the residue column, as a DELETE does not. A batch that
   * has it is refused if a later table has taken this one's name.
   */
  BoundStatement fence() {
    String cql =
        "DELETE " + Iterables.getLast(values.written()) + " FROM " + target + keys.nowhere();
    return cluster.prepare(cql, reading).bind();
  }

  /** Binds the values of the WHERE, whose first marker is number {@code first}. */
  private BoundStatementBuilder bind(Verb verb, ClusteringRange where, int first) {
    int shape =
        5 * where.shape()
            + switch (verb) {
              case SELECT -> 0;
              case SELECT_REVERSED -> 1;
              case UPDATE -> 2;
              case DELETE -> 3;
              case COUNT -> 4;
            };
    PreparedStatement prepared = statements.get(shape);
    if (prepared == null) {
      prepared = cluster.prepare(cqlOf(verb, where), reading);
      statements.put(shape, prepared);
    }
    return withValues(prepared.boundStatementBuilder(), first, where.values());
  }

  private static BoundStatementBuilder withValues(
      BoundStatementBuilder statement, int first, List<? extends @Nullable ByteBuffer> values) {
    BoundStatementBuilder bound = statement;
    for (int i = 0; i < values.size(); i++) {
      bound = bound.setBytesUnsafe(first + i, values.get(i));
    }
    return bound;
  }

  private String cqlOf(Verb verb, ClusteringRange restriction) {
    String where = keys.where(restriction);
    return switch (verb) {
      case UPDATE ->
          "UPDATE "
              + target
              + " USING TIMESTAMP ? AND TTL ? SET "
              + String.join(" = ?, ", values.written())
              + " = ?"
              + where;
      case DELETE -> "DELETE FROM " + target + " USING TIMESTAMP ?" + where;
      case COUNT ->
          "SELECT count(*), min(%1$s), max(%1$s) FROM %2$s%3$s"
              .formatted(values.residue(), target, where);
      case SELECT, SELECT_REVERSED -> {
        List<String> selected = selected();
        String columns = selected.isEmpty() ? keys.partitionNames() : String.join(", ", selected);
        String order =
            verb == Verb.SELECT || keys.clustering().isEmpty()
                ? ""
                : " ORDER BY " + keys.order(/* reversed= */ true);
        String limit = keys.namesPartitions() ? " PER PARTITION LIMIT 1 LIMIT ?" : " LIMIT ?";
        yield "SELECT " + columns + " FROM " + target + where + order + limit;
      }
    };
  }
}
