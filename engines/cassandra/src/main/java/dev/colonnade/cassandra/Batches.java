package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Packs changes into requests. A record and its view entries are never parted, and go in a logged
 * batch. Lone changes of one partition go in an unlogged one, which is a single write to the
 * server.
 */
final class Batches {
  /** By default Cassandra refuses a batch of several partitions at 50 KiB, and warns at 5. */
  private static final int MAX_RECORD_BYTES = 40 << 10;

  private static final int LOGGED_BYTES = 5 << 10;
  private static final int UNLOGGED_BYTES = 16 << 10;

  private final Function<Table, CqlTable> tables;
  private final Outbox.Sending out;
  private final List<Change> packed = new ArrayList<>();
  private long bytes;

  /** The partition of all that is packed, or null if that is a logged batch. */
  private byte @Nullable [] partition;

  Batches(Function<Table, CqlTable> tables, Outbox.Sending out) {
    this.tables = tables;
    this.out = out;
  }

  /** Refuses changes that are too large to be made together. */
  static void checkSize(Collection<Change> together) {
    long size = Change.bytesOf(together);
    if (together.size() > 1 && size > MAX_RECORD_BYTES) {
      throw new InvalidInputException(
          "a record of '"
              + together.iterator().next().table().schema().name().name()
              + "' with its view entries takes "
              + Wording.count(size, "byte")
              + "; on Cassandra the limit is "
              + Wording.number(MAX_RECORD_BYTES),
          "narrow what the views copy with VALUE (…),"
              + " or keep large values in a family without views");
    }
  }

  void add(Collection<Change> together) {
    Change first = together.iterator().next();
    long size = Change.bytesOf(together);
    boolean logged = together.size() > 1;
    boolean joins =
        !packed.isEmpty()
            && (partition == null
                ? logged && bytes + size <= LOGGED_BYTES
                : !logged
                    && bytes + size <= UNLOGGED_BYTES
                    && first.table().id() == packed.get(0).table().id()
                    && Cut.startsWith(first.cell().key(), partition));
    if (!joins) {
      flush();
      partition =
          logged ? null : tables.apply(first.table()).keys().partitionOf(first.cell().key());
    }
    packed.addAll(together);
    bytes += size;
  }

  /** Sends what is packed. */
  void flush() {
    if (packed.isEmpty()) {
      return;
    }
    List<BatchableStatement<?>> statements = new ArrayList<>();
    for (Change change : packed) {
      CqlTable table = tables.apply(change.table());
      Cell cell = change.cell();
      statements.add(
          change.deletes()
              ? table.delete(table.keys().of(cell.key()), cell.timestamp())
              : table.put(cell));
    }
    out.send(
        statements.size() == 1
            ? statements.get(0)
            : BatchStatement.newInstance(
                partition == null ? BatchType.LOGGED : BatchType.UNLOGGED, statements),
        tables.apply(packed.get(0).table()).writing(),
        () -> {});
    packed.clear();
    bytes = 0;
  }
}
