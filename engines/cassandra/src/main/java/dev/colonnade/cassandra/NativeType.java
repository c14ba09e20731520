package dev.colonnade.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The CQL type that sorts as a comparator does, and the way between their encodings. */
final class NativeType<T> {
  private static final ProtocolVersion VERSION = ProtocolVersion.DEFAULT;

  private static final ImmutableMap<ColumnComparator<?>, NativeType<?>> ALL =
      Maps.uniqueIndex(
          List.<NativeType<?>>of(
              of(
                  Comparators.BYTES,
                  TypeCodecs.BLOB,
                  bytes -> ByteBuffer.wrap(bytes.toByteArray()),
                  buffer -> Bytes.copyOf(ByteUtils.getArray(buffer))),
              of(Comparators.ASCII, TypeCodecs.ASCII),
              of(Comparators.UTF8, TypeCodecs.TEXT),
              of(Comparators.LONG, TypeCodecs.BIGINT),
              of(Comparators.INT32, TypeCodecs.INT, Long::intValue, Integer::longValue),
              of(Comparators.SHORT, TypeCodecs.SMALLINT, Long::shortValue, Short::longValue),
              of(Comparators.BYTE, TypeCodecs.TINYINT, Long::byteValue, Byte::longValue),
              of(Comparators.INTEGER, TypeCodecs.VARINT),
              of(Comparators.DOUBLE, TypeCodecs.DOUBLE),
              of(Comparators.FLOAT, TypeCodecs.FLOAT),
              of(Comparators.BOOLEAN, TypeCodecs.BOOLEAN),
              of(Comparators.TIMESTAMP, TypeCodecs.TIMESTAMP),
              of(Comparators.DATE, TypeCodecs.DATE),
              of(Comparators.UUID, TypeCodecs.UUID),
              of(Comparators.TIME_UUID, TypeCodecs.TIMEUUID),
              of(Comparators.LEXICAL_UUID, TypeCodecs.UUID)
                  .named("'org.apache.cassandra.db.marshal.LexicalUUIDType'")),
          type -> type.comparator);

  private final ColumnComparator<T> comparator;
  private final String cql;
  private final Function<T, ByteBuffer> serializer;
  private final Function<ByteBuffer, T> deserializer;

  private NativeType(
      ColumnComparator<T> comparator,
      String cql,
      Function<T, ByteBuffer> serializer,
      Function<ByteBuffer, T> deserializer) {
    this.comparator = comparator;
    this.cql = cql;
    this.serializer = serializer;
    this.deserializer = deserializer;
  }

  private static <T> NativeType<T> of(ColumnComparator<T> comparator, TypeCodec<T> codec) {
    return of(comparator, codec, value -> value, value -> value);
  }

  private static <T, C> NativeType<T> of(
      ColumnComparator<T> comparator,
      TypeCodec<C> codec,
      Function<T, C> toDriver,
      Function<C, T> fromDriver) {
    return new NativeType<>(
        comparator,
        codec.getCqlType().asCql(/* includeFrozen= */ false, /* pretty= */ true),
        value -> requireNonNull(codec.encode(toDriver.apply(value), VERSION)),
        bytes -> fromDriver.apply(requireNonNull(codec.decode(bytes, VERSION))));
  }

  private NativeType<T> named(String otherCql) {
    return new NativeType<>(comparator, otherCql, serializer, deserializer);
  }

  /** Returns null for a plug-in, and for an order under which a value has several spellings. */
  static @Nullable NativeType<?> find(ColumnComparator<?> comparator) {
    return ALL.get(comparator);
  }

  String cql() {
    return cql;
  }

  /** Reads the order bytes of one value, and returns it as Cassandra serializes it. */
  ByteBuffer toCql(Direction direction, KeyReader in) {
    return serializer.apply(requireNonNull(direction.decode(comparator, in)));
  }

  /** The reverse of {@link #toCql}. */
  void toKey(ByteBuffer serialized, Direction direction, KeyWriter out) {
    direction.encode(comparator, deserializer.apply(serialized), out);
  }
}
