package dev.colonnade.internal.operator;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Values as bytes, for a sort on disk or a page token. A tuple would not do: it tells no date from
 * a time, and holds 38 digits.
 */
public final class RowCodec {
  private static final int NULL = 0;
  private static final int LONG = 1;
  private static final int TEXT = 2;
  private static final int DOUBLE = 3;
  private static final int DECIMAL = 4;
  private static final int BIG_INTEGER = 5;
  private static final int INSTANT = 6;
  private static final int DATE = 7;
  private static final int OTHER = 8;
  private static final int LIST = 9;
  private static final int MAP = 10;

  /** The positions of a row that are kept, and for each position its index among those, or -1. */
  private final int[] positions;

  private final int[] indexes;

  private RowCodec(int[] positions) {
    this.positions = positions;
    this.indexes = new int[positions.length == 0 ? 0 : positions[positions.length - 1] + 1];
    Arrays.fill(indexes, -1);
    for (int i = 0; i < positions.length; i++) {
      indexes[positions[i]] = i;
    }
  }

  /** Keeps what these expressions read. */
  public static RowCodec of(Stream<Expr> readers) {
    return keeping(readers.flatMapToInt(Expr::positions));
  }

  /** Keeps the values at these positions. */
  public static RowCodec keeping(IntStream positions) {
    return new RowCodec(positions.distinct().sorted().toArray());
  }

  /** The values that are kept of a row, with no hold on where they came from. Others are null. */
  final class Copy implements Fields {
    private final @Nullable Object[] values = new Object[positions.length];

    @Override
    public @Nullable Object get(int position) {
      return position < indexes.length && indexes[position] >= 0 ? values[indexes[position]] : null;
    }

    void set(int position, @Nullable Object value) {
      values[indexes[position]] = value;
    }

    /** Returns roughly what it takes on the heap. */
    long heapBytes() {
      long bytes = 48;
      for (Object value : values) {
        bytes += heapBytesOf(value);
      }
      return bytes;
    }
  }

  /** Returns roughly what a value and a reference to it take on the heap. */
  static long heapBytesOf(@Nullable Object value) {
    if (value == null
        || value instanceof Long
        || value instanceof Double
        || value instanceof Temporal) {
      return 32;
    } else if (value instanceof String text) {
      return 48 + 2L * text.length();
    } else if (value instanceof BigDecimal number) {
      return 48L + (number.precision() > 18 ? 64 + number.precision() : 0);
    } else if (value instanceof Collection<?> elements) {
      return 64 + elements.stream().mapToLong(RowCodec::heapBytesOf).sum();
    } else if (value instanceof Map<?, ?> map) {
      return 48L * map.size() + heapBytesOf(map.keySet()) + heapBytesOf(map.values());
    }
    return 64L + encode(List.of(value)).length;
  }

  Copy copy(Fields row) {
    Copy copy = new Copy();
    for (int i = 0; i < positions.length; i++) {
      copy.values[i] = row.get(positions[i]);
    }
    return copy;
  }

  byte[] encode(Fields row) {
    return encode(Arrays.asList(copy(row).values));
  }

  Fields decode(byte[] bytes) {
    Copy copy = new Copy();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Arrays.setAll(copy.values, i -> read(in, 0));
    return copy;
  }

  /** Writes values. */
  public static byte[] encode(List<? extends @Nullable Object> values) {
    KeyWriter out = new KeyWriter();
    for (Object value : values) {
      write(value, out);
    }
    return out.toByteArray();
  }

  /** Reads what {@link #encode(List)} wrote. Other bytes end in some runtime exception. */
  public static List<@Nullable Object> decodeAll(byte[] bytes) {
    List<@Nullable Object> values = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
      values.add(read(in, 0));
    }
    return values;
  }

  private static void write(@Nullable Object value, KeyWriter out) {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof Long n) {
      out.writeByte(LONG);
      out.writeUnsigned(n, Long.BYTES);
    } else if (value instanceof String text) {
      write(TEXT, text.getBytes(UTF_8), out);
    } else if (value instanceof Double d) {
      out.writeByte(DOUBLE);
      out.writeUnsigned(Double.doubleToLongBits(d), Long.BYTES);
    } else if (value instanceof BigDecimal d) {
      write(DECIMAL, d.unscaledValue().toByteArray(), out);
      out.writeUnsigned(d.scale(), Integer.BYTES);
    } else if (value instanceof BigInteger n) {
      write(BIG_INTEGER, n.toByteArray(), out);
    } else if (value instanceof Instant time) {
      out.writeByte(INSTANT);
      out.writeUnsigned(time.getEpochSecond(), Long.BYTES);
      out.writeUnsigned(time.getNano(), Integer.BYTES);
    } else if (value instanceof LocalDate date) {
      out.writeByte(DATE);
      out.writeUnsigned(date.toEpochDay(), Long.BYTES);
    } else if (value instanceof List<?> list) {
      out.writeByte(LIST);
      out.writeUnsigned(list.size(), Integer.BYTES);
      list.forEach(each -> write(each, out));
    } else if (value instanceof Map<?, ?> map) {
      out.writeByte(MAP);
      out.writeUnsigned(map.size(), Integer.BYTES);
      map.forEach(
          (key, each) -> {
            write(key, out);
            write(each, out);
          });
    } else {
      write(OTHER, Tuple.of(value).toBytes(), out);
    }
  }

  private static void write(int tag, byte[] bytes, KeyWriter out) {
    out.writeByte(tag);
    out.writeUnsigned(bytes.length, Integer.BYTES);
    out.writeRaw(bytes);
  }

  private static @Nullable Object read(ByteBuffer in, int depth) {
    checkArgument(depth <= 2 * Values.MAX_DEPTH);
    return switch (in.get()) {
      case NULL -> null;
      case LONG -> in.getLong();
      case TEXT -> new String(readBytes(in), UTF_8);
      case DOUBLE -> in.getDouble();
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), in.getInt());
      case BIG_INTEGER -> new BigInteger(readBytes(in));
      case INSTANT -> Instant.ofEpochSecond(in.getLong(), in.getInt());
      case DATE -> LocalDate.ofEpochDay(in.getLong());
      case LIST -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
          list.add(read(in, depth + 1));
        }
        yield Collections.unmodifiableList(list);
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
          map.put(read(in, depth + 1), read(in, depth + 1));
        }
        yield Collections.unmodifiableMap(map);
      }
      default -> StoredTuples.at(readBytes(in), TupleFormat.ANY).get(0);
    };
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[Objects.checkIndex(in.getInt(), in.remaining() + 1)];
    in.get(bytes);
    return bytes;
  }
}
