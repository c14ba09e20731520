package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.schema.KeyField;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One part of a cell's key, as a column of CQL.
 *
 * @param cql the column's name, quoted
 * @param type null if the column is a blob of the order bytes
 */
record Component(
    String cql, ColumnComparator<?> comparator, Direction direction, @Nullable NativeType<?> type) {
  /** Fields are named in lower case, so that none clashes with a column of ours. */
  static Component of(KeyField field) {
    ColumnComparator<?> comparator = field.type().order().comparator();
    return new Component(
        Cluster.quote(field.name().folded()),
        comparator,
        field.direction(),
        NativeType.find(comparator));
  }

  /** Returns a time bucket, which is its first second. */
  static Component bucket(Direction direction) {
    return new Component(
        "\"Bucket\"", Comparators.LONG, direction, NativeType.find(Comparators.LONG));
  }

  String declaration() {
    return cql + " " + (type == null ? "blob" : type.cql());
  }

  /** Returns whether stored order is that of falling CQL values. Order bytes always rise. */
  boolean descends() {
    return type != null && direction == Direction.DESC;
  }

  boolean canBeEmpty() {
    return type != null
        && (comparator.valueType() == String.class || comparator.valueType() == Bytes.class);
  }

  /** Takes the next component from {@code in}, which reads {@code key}. */
  ByteBuffer toCql(byte[] key, KeyReader in) {
    if (type != null) {
      return type.toCql(direction, in);
    }
    int start = in.position();
    skip(in);
    return ByteBuffer.wrap(key, start, in.position() - start).slice();
  }

  void skip(KeyReader in) {
    direction.skip(comparator, in);
  }

  void toKey(ByteBuffer serialized, KeyWriter out) {
    if (type == null) {
      out.writeRaw(ByteUtils.getArray(serialized));
    } else {
      type.toKey(serialized, direction, out);
    }
  }
}
