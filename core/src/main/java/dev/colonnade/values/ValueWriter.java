package dev.colonnade.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.comparators.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;

/** Writes values as Tarantool does: always with the shortest header. */
final class ValueWriter {
  private static final MessagePack.PackerConfig SMALL_BUFFER =
      new MessagePack.PackerConfig().withBufferSize(64);

  /** Making a packer costs more than packing a usual tuple. */
  private static final ThreadLocal<MessageBufferPacker> PACKER =
      ThreadLocal.withInitial(MessagePack::newDefaultBufferPacker);

  /** Something that writes MessagePack. */
  interface Body {
    void writeTo(MessagePacker out) throws IOException;
  }

  private ValueWriter() {}

  /**
   * Returns the bytes of one normalized value.
   *
   * @throws IllegalArgumentException if a number or time in it is beyond what a tuple holds
   */
  static byte[] encode(@Nullable Object value) {
    MessageBufferPacker out = PACKER.get();
    try {
      write(value, out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException("writing to memory failed", e);
    } finally {
      out.clear();
    }
  }

  static byte[] toBytes(Body body) {
    try (MessageBufferPacker out = SMALL_BUFFER.newBufferPacker()) {
      body.writeTo(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException("writing to memory failed", e);
    }
  }

  private static void write(@Nullable Object value, MessagePacker out) throws IOException {
    if (value == null) {
      out.packNil();
    } else if (value instanceof Long n) {
      out.packLong(n);
    } else if (value instanceof String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      out.packRawStringHeader(utf8.length).writePayload(utf8);
    } else if (value instanceof Double d) {
      out.packDouble(d);
    } else if (value instanceof Float f) {
      out.packFloat(f);
    } else if (value instanceof Boolean b) {
      out.packBoolean(b);
    } else if (value instanceof BigDecimal d) {
      writeExtension(Extensions.DECIMAL, Extensions.encode(d), out);
    } else if (value instanceof BigInteger n) {
      if (n.signum() > 0 && n.bitLength() <= Long.SIZE) {
        out.packBigInteger(n);
      } else {
        write(new BigDecimal(n), out);
      }
    } else if (value instanceof Bytes bytes) {
      out.packBinaryHeader(bytes.size()).writePayload(bytes.toByteArray());
    } else if (value instanceof UUID uuid) {
      writeExtension(Extensions.UUID_TYPE, Extensions.encode(uuid), out);
    } else if (value instanceof Interval interval) {
      writeExtension(Extensions.INTERVAL, Extensions.encode(interval), out);
    } else if (value instanceof Extension other) {
      writeExtension((byte) other.type(), other.payload().toByteArray(), out);
    } else if (value instanceof List<?> list) {
      out.packArrayHeader(list.size());
      for (Object element : list) {
        write(element, out);
      }
    } else if (value instanceof Map<?, ?> map) {
      out.packMapHeader(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(entry.getKey(), out);
        write(entry.getValue(), out);
      }
    } else if (Values.inTuple(value) instanceof Instant far) {
      // Cassandra's times reach further than Tarantool's.
      out.packTimestamp(far);
    } else {
      writeExtension(Extensions.DATETIME, Extensions.encode((DateTime) Values.untyped(value)), out);
    }
  }

  private static void writeExtension(byte type, byte[] payload, MessagePacker out)
      throws IOException {
    out.packExtensionTypeHeader(type, payload.length).writePayload(payload);
  }
}
