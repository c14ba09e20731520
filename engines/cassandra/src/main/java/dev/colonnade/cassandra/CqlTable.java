package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.schema.FamilySchema;
import java.nio.ByteBuffer;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The table of one family or view, and the statements on it. Thread-safe.
 *
 * <p>A cell is one blob: its expiry, then its payload. So Cassandra, which settles a tie of
 * timestamps by the bytes, picks the cell that {@link Cell#supersedes} the other.
 */
final class CqlTable {
  private static final String CELL = "\"Cell\"";

  /** With a keyspace's name and a suffix, well within the limit of any version of Cassandra. */
  private static final int NAME_LENGTH = 28;

  /** The server keeps an expired cell this much longer, since its clock is not the reader's. */
  private static final int TTL_MARGIN = 60;

  /** By default Cassandra refuses an expiry after January 2038. */
  private static final long LAST_EXPIRY = Integer.MAX_VALUE - 86_400L;

  private static final int FIRST_PAGE = 128;
  private static final int LARGEST_PAGE = 2048;
  private static final int PAGE_BYTES = 2 << 20;

  private enum Verb {
    SELECT,
    SELECT_REVERSED,
    UPDATE,
    DELETE
  }

  private final Cluster cluster;
  private final String name;
  private final KeyColumns keys;
  private final int cellColumn;
  private final @Nullable BucketIndex buckets;
  private final Cluster.Purpose reading;
  private final Cluster.Purpose writing;
  private final Map<Integer, PreparedStatement> statements = new ConcurrentHashMap<>();
  private volatile int pageSize = FIRST_PAGE;

  CqlTable(Cluster cluster, Table table) {
    FamilySchema layout = table.schema();
    this.cluster = cluster;
    this.name = nameOf(table);
    this.keys = new KeyColumns(layout);
    this.cellColumn = layout.columnName().size();
    this.reading = new Cluster.Purpose(layout.name().toString(), /* writes= */ false);
    this.writing = new Cluster.Purpose(layout.name().toString(), /* writes= */ true);
    this.buckets =
        layout.bucket() == null ? null : new BucketIndex(cluster, name + "_buckets", reading);
  }

  /** The id makes it unique, so the rest need only be a reminder. */
  private static String nameOf(Table table) {
    String plain =
        Normalizer.normalize(table.schema().name().name().folded(), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^a-z0-9]+", "_");
    return Ascii.truncate(plain, NAME_LENGTH, "") + "_" + table.id();
  }

  List<Keyspace.TableSpec> specs() {
    String order = keys.order(/* reversed= */ false);
    Keyspace.TableSpec cells =
        new Keyspace.TableSpec(
            name,
            keys.declarations(CELL + " blob"),
            order.isEmpty() ? "" : "CLUSTERING ORDER BY (" + order + ") AND ");
    return buckets == null ? List.of(cells) : List.of(cells, buckets.spec());
  }

  KeyColumns keys() {
    return keys;
  }

  /** Returns null unless the row key has a time bucket. */
  @Nullable BucketIndex buckets() {
    return buckets;
  }

  Cluster.Purpose reading() {
    return reading;
  }

  Cluster.Purpose writing() {
    return writing;
  }

  /** Returns how many cells to ask for at most, judging by the size of those last read. */
  int pageSize() {
    return pageSize;
  }

  /** Returns a query for {@link #cellsIn}, which asks for all its results in one page. */
  BoundStatementBuilder select(Restriction where, boolean reversed, int limit) {
    BoundStatementBuilder query = bind(reversed ? Verb.SELECT_REVERSED : Verb.SELECT, where, 0);
    return query.setInt(query.size() - 1, limit).setPageSize(limit + 1);
  }

  List<Cell> cellsIn(Iterator<Row> rows, byte[] partition) {
    List<Cell> cells = new ArrayList<>();
    long bytes = 0;
    while (rows.hasNext()) {
      Row row = rows.next();
      byte[] key = keys.keyIn(row, partition);
      ByteBuffer stored = row.getBytesUnsafe(cellColumn);
      if (stored == null || stored.remaining() <= Long.BYTES) {
        throw new DamagedDataException(
            "the table "
                + name
                + " has a row that Colonnade did not write, with key "
                + Bytes.copyOf(key),
            "delete that row with cqlsh",
            null);
      }
      byte[] payload = new byte[stored.remaining() - Long.BYTES];
      stored.get(stored.position() + Long.BYTES, payload);
      cells.add(
          new Cell(key, row.getLong(cellColumn + 1), stored.getLong(stored.position()), payload));
      bytes += key.length + payload.length;
    }
    if (!cells.isEmpty()) {
      pageSize =
          (int) Longs.constrainToRange((long) PAGE_BYTES * cells.size() / bytes, 1, LARGEST_PAGE);
    }
    return cells;
  }

  /** Returns a query for the key of every partition, in no useful order. */
  BoundStatement partitions() {
    return cluster
        .prepare(
            "SELECT DISTINCT " + keys.partitionNames() + " FROM " + cluster.qualify(name), reading)
        .bind();
  }

  /** Returns a query that passes over every cell, and returns little. */
  BoundStatement timestamps() {
    return cluster
        .prepare("SELECT writetime(" + CELL + ") FROM " + cluster.qualify(name), reading)
        .bind();
  }

  /** An UPDATE, unlike an INSERT, leaves no marker of the row that could outlive the cell. */
  BoundStatement put(Cell cell) {
    ByteBuffer stored =
        ByteBuffer.allocate(Long.BYTES + cell.payload().length)
            .putLong(cell.expiresAt())
            .put(cell.payload())
            .flip();
    return bind(Verb.UPDATE, keys.of(cell.key()), 3)
        .setLong(0, cell.timestamp())
        .setInt(1, ttlOf(cell))
        .setBytesUnsafe(2, stored)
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

  BoundStatement delete(Restriction where, long timestamp) {
    return bind(Verb.DELETE, where, 1).setLong(0, timestamp).build();
  }

  /** Binds the values of the WHERE, whose first marker is number {@code first}. */
  private BoundStatementBuilder bind(Verb verb, Restriction where, int first) {
    int shape =
        4 * where.shape()
            + switch (verb) {
              case SELECT -> 0;
              case SELECT_REVERSED -> 1;
              case UPDATE -> 2;
              case DELETE -> 3;
            };
    PreparedStatement prepared = statements.get(shape);
    if (prepared == null) {
      prepared = cluster.prepare(cqlOf(verb, where), reading);
      statements.put(shape, prepared);
    }
    BoundStatementBuilder statement = prepared.boundStatementBuilder();
    List<ByteBuffer> values = where.values();
    for (int i = 0; i < values.size(); i++) {
      statement = statement.setBytesUnsafe(first + i, values.get(i));
    }
    return statement;
  }

  private String cqlOf(Verb verb, Restriction restriction) {
    String table = cluster.qualify(name);
    String where = keys.where(restriction);
    return switch (verb) {
      case UPDATE ->
          "UPDATE " + table + " USING TIMESTAMP ? AND TTL ? SET " + CELL + " = ?" + where;
      case DELETE -> "DELETE FROM " + table + " USING TIMESTAMP ?" + where;
      case SELECT, SELECT_REVERSED -> {
        String columns =
            String.join(
                ", ",
                Iterables.concat(keys.clusteringNames(), List.of(CELL, "writetime(" + CELL + ")")));
        String order =
            verb == Verb.SELECT || cellColumn == 0
                ? ""
                : " ORDER BY " + keys.order(/* reversed= */ true);
        yield "SELECT " + columns + " FROM " + table + where + order + " LIMIT ?";
      }
    };
  }
}
