package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;

/** The payloads of Tarantool's MessagePack extensions: decimal, uuid, datetime and interval. */
final class Extensions {
  static final byte DECIMAL = 1;
  static final byte UUID_TYPE = 2;
  static final byte DATETIME = 4;
  static final byte INTERVAL = 6;

  private static final int MAX_DIGITS = 38;
  private static final int MIN_SCALE = -37;
  private static final int MAX_DECIMAL_BYTES = 64;
  private static final int LONG_DIGITS = 18;
  private static final long SECONDS_A_DAY = 86_400;
  private static final long NEAR_DAYS = 1 << 30;
  private static final VarHandle LITTLE_ENDIAN_LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int ADJUST_ID = Interval.PARTS;

  private Extensions() {}

  static boolean isInterpreted(int type) {
    return type == DECIMAL || type == UUID_TYPE || type == DATETIME || type == INTERVAL;
  }

  /** Refuses a decimal that Tarantool 3.3 would have to round, or could not hold. */
  static BigDecimal checkDecimal(BigDecimal value) {
    checkArgument(
        value.unscaledValue().bitLength() <= 4 * MAX_DIGITS
            && value.precision() <= MAX_DIGITS
            && value.scale() >= MIN_SCALE
            && value.scale() <= MAX_DIGITS
            && value.precision() - value.scale() <= MAX_DIGITS,
        "a decimal in a tuple has at most %s digits",
        MAX_DIGITS);
    return value;
  }

  /** The scale, then a nibble for each digit and one for the sign. */
  static byte[] encode(BigDecimal value) {
    String nibbles = checkDecimal(value).unscaledValue().abs() + (value.signum() < 0 ? "d" : "c");
    byte[] digits = HexFormat.of().parseHex(nibbles.length() % 2 == 0 ? nibbles : "0" + nibbles);
    return ValueWriter.toBytes(out -> out.packInt(value.scale()).writePayload(digits));
  }

  static byte[] encode(UUID value) {
    return ByteBuffer.allocate(16)
        .putLong(value.getMostSignificantBits())
        .putLong(value.getLeastSignificantBits())
        .array();
  }

  /** Seconds, then nanoseconds, offset and zone unless all three are zero; little-endian. */
  static byte[] encode(DateTime value) {
    Instant instant = value.instant();
    long seconds = instant.getEpochSecond();
    int nanos = instant.getNano();
    int minutes = value.offset().getTotalSeconds() / 60;
    int zone = value.zone() == null ? 0 : Zones.numberOf(value.zone());
    ByteBuffer out = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
    out.putLong(seconds).putInt(nanos).putShort((short) minutes).putShort((short) zone);
    return Arrays.copyOf(out.array(), (nanos | minutes | zone) == 0 ? 8 : 16);
  }

  /** A count, then an id and a number for each part that is not zero. */
  static byte[] encode(Interval value) {
    long[] parts = Arrays.copyOf(value.parts(), Interval.PARTS + 1);
    parts[ADJUST_ID] = List.of(Interval.Adjust.values()).indexOf(value.adjust());
    return ValueWriter.toBytes(
        out -> {
          out.packLong(LongStream.of(parts).filter(part -> part != 0).count());
          for (int id = 0; id < parts.length; id++) {
            if (parts[id] != 0) {
              out.packInt(id).packLong(parts[id]);
            }
          }
        });
  }

  /** Decodes any extension but a decimal. */
  static Object decode(byte type, byte[] payload) {
    return switch (type) {
      case UUID_TYPE -> decodeUuid(payload);
      case DATETIME -> decodeDateTime(payload);
      case INTERVAL -> decodeInterval(payload);
      default -> new Extension(type, Bytes.copyOf(payload));
    };
  }

  /** Reads the timestamp of MessagePack's specification. */
  static Instant decodeTimestamp(byte[] payload) {
    try (MessageUnpacker in = MessagePack.newDefaultUnpacker(payload)) {
      return in.unpackTimestamp(
          new ExtensionTypeHeader(MessagePack.Code.EXT_TIMESTAMP, payload.length));
    } catch (IOException | MessagePackException e) {
      throw new IllegalArgumentException("a timestamp is malformed", e);
    }
  }

  /** Decodes the payload that lies between two positions. */
  static BigDecimal decodeDecimal(byte[] bytes, int start, int end) {
    checkArgument(end - start <= MAX_DECIMAL_BYTES, "a decimal is too long");
    int scale;
    int first;
    if (start < end && MessagePack.Code.isFixInt(bytes[start])) {
      scale = bytes[start];
      first = start + 1;
    } else {
      ValueReader in = new ValueReader(bytes, start, end);
      scale = Math.toIntExact(in.readLong());
      first = in.position();
    }
    boolean wellFormed = first < end;
    long digits = 0;
    int sign = 0;
    for (int i = first; i < end; i++) {
      int high = (bytes[i] >> 4) & 0x0f;
      sign = bytes[i] & 0x0f;
      wellFormed &= high <= 9 && (sign > 9) == (i == end - 1);
      digits = sign > 9 ? 10 * digits + high : 100 * digits + 10L * high + sign;
    }
    checkArgument(wellFormed, "a decimal is not digits and a sign");
    boolean negative = sign == 0x0b || sign == 0x0d;
    int count = 2 * (end - first) - 1;
    if (count <= LONG_DIGITS && scale >= 0 && scale <= MAX_DIGITS) {
      return BigDecimal.valueOf(negative ? -digits : digits, scale);
    }
    BigInteger all =
        new BigInteger(HexFormat.of().formatHex(bytes, first, end).substring(0, count));
    return checkDecimal(new BigDecimal(negative ? all.negate() : all, scale));
  }

  /**
   * Returns the date of a datetime whose payload is the eight bytes at {@code start}; or null
   * unless that is a midnight, and well within the range.
   */
  static @Nullable LocalDate decodeDate(byte[] bytes, int start) {
    long seconds = (long) LITTLE_ENDIAN_LONGS.get(bytes, start);
    long day = seconds / SECONDS_A_DAY;
    return day * SECONDS_A_DAY == seconds && Math.abs(day) <= NEAR_DAYS
        ? LocalDate.ofEpochDay(day)
        : null;
  }

  private static UUID decodeUuid(byte[] payload) {
    checkArgument(payload.length == 16, "a uuid has 16 bytes, not %s", payload.length);
    ByteBuffer in = ByteBuffer.wrap(payload);
    return new UUID(in.getLong(), in.getLong());
  }

  private static DateTime decodeDateTime(byte[] payload) {
    checkArgument(
        payload.length == 8 || payload.length == 16,
        "a datetime has 8 or 16 bytes, not %s",
        payload.length);
    ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(payload, 16)).order(ByteOrder.LITTLE_ENDIAN);
    long seconds = in.getLong();
    int nanos = in.getInt();
    int minutes = in.getShort();
    int number = in.getShort();
    String zone = number == 0 ? null : Zones.nameOf(number);
    checkArgument(nanos >= 0 && nanos < 1_000_000_000, "a datetime has %s nanoseconds", nanos);
    checkArgument(number == 0 || zone != null, "a datetime has the unknown zone %s", number);
    return new DateTime(
        Instant.ofEpochSecond(seconds, nanos), ZoneOffset.ofTotalSeconds(60 * minutes), zone);
  }

  private static Interval decodeInterval(byte[] payload) {
    ValueReader in = new ValueReader(payload, 0, payload.length);
    long[] parts = new long[Interval.PARTS + 1];
    for (long pairs = in.readLong(); pairs > 0; pairs--) {
      long id = in.readLong();
      checkArgument(id >= 0 && id < parts.length, "an interval has no part %s", id);
      parts[(int) id] = in.readLong();
    }
    Interval.Adjust[] modes = Interval.Adjust.values();
    long mode = parts[ADJUST_ID];
    checkArgument(mode >= 0 && mode < modes.length, "an interval has no mode %s", mode);
    checkArgument(in.position() == payload.length, "an interval has bytes to spare");
    return Interval.fromParts(parts, modes[(int) mode]);
  }
}
