package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.UnsignedLong;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Bytes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePack;

/**
 * Reads MessagePack that nobody vouches for. It allocates nothing for a length that the bytes do
 * not bear out, limits nesting, and refuses text that is not UTF-8. Every failure is an {@link
 * IllegalArgumentException}.
 *
 * <p>It walks the array itself, because setting up a {@code MessageUnpacker} costs several times
 * what reading a small tuple does.
 */
final class ValueReader {
  /** The bytes end before the value does. */
  static final class CutOffException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    CutOffException() {
      super("it is cut off");
    }
  }

  /** For each marker, the length of any value that starts with it; or 0 if that varies. */
  private static final byte[] FIXED_LENGTHS = new byte[256];

  static {
    for (int i = 0; i < FIXED_LENGTHS.length; i++) {
      FIXED_LENGTHS[i] = (byte) fixedLengthOf((byte) i);
    }
  }

  private final byte[] bytes;
  private final int end;
  private int position;
  private boolean takesTimestamps;
  private boolean sawTimestamp;

  ValueReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  /**
   * Has it read MessagePack's own timestamp as a datetime. A stored tuple has one only beyond
   * those.
   */
  void takeTimestamps() {
    takesTimestamps = true;
  }

  boolean sawTimestamp() {
    return sawTimestamp;
  }

  int position() {
    return position;
  }

  /** Goes to where a field starts. */
  void moveTo(int start) {
    position = start;
  }

  /** Reads the header of a tuple, and returns the number of its fields. */
  int readSize() {
    byte marker = bytes[take(1)];
    return switch (MessageFormat.valueOf(marker)) {
      case FIXARRAY -> fitting(marker & 0x0f);
      case ARRAY16 -> length(2);
      case ARRAY32 -> length(4);
      default -> throw new IllegalArgumentException("it is not an array");
    };
  }

  /** Reads a field. */
  @Nullable Object read() {
    return readValue(0, /* keep= */ true);
  }

  /** Reads a field of a stored tuple, as what it means in a field of {@code type}. */
  @Nullable Object read(FieldType type) {
    if (type.kind() == Kind.DATE
        && end - position >= FIXED_LENGTHS[MessagePack.Code.FIXEXT8 & 0xff]
        && bytes[position] == MessagePack.Code.FIXEXT8
        && bytes[position + 1] == Extensions.DATETIME) {
      LocalDate date = Extensions.decodeDate(bytes, position + 2);
      if (date != null) {
        position = endOf(position);
        return date;
      }
    }
    Object stored = read();
    return stored == null ? null : type.fromStored(stored);
  }

  /**
   * Returns where the field at {@code start} ends, having checked only its lengths. The position is
   * then undefined.
   */
  int endOf(int start) {
    int length = start < end ? FIXED_LENGTHS[bytes[start] & 0xff] : 0;
    // Most decimals, and most text that is not short, have a length of one byte.
    if (length == 0
        && start + 1 < end
        && (bytes[start] == MessagePack.Code.EXT8 || bytes[start] == MessagePack.Code.STR8)) {
      length = (bytes[start] == MessagePack.Code.EXT8 ? 3 : 2) + (bytes[start + 1] & 0xff);
    }
    if (length > 0 && length <= end - start) {
      return start + length;
    }
    position = start;
    for (long left = 1; left > 0; left--) {
      left += passHead();
    }
    return position;
  }

  /** Moves past a value, or past the header of an array or a map; returns how many are inside. */
  private long passHead() {
    byte marker = bytes[take(1)];
    MessageFormat format = MessageFormat.valueOf(marker);
    long count =
        switch (format) {
          case FIXARRAY, FIXMAP -> marker & 0x0f;
          case ARRAY16, MAP16, STR16, BIN16, EXT16 -> length(2);
          case ARRAY32, MAP32, STR32, BIN32, EXT32 -> length(4);
          case STR8, BIN8, EXT8 -> length(1);
          case NEVER_USED -> throw new IllegalArgumentException("it is not MessagePack");
          default -> FIXED_LENGTHS[marker & 0xff] - 1;
        };
    return switch (format) {
      case FIXARRAY, ARRAY16, ARRAY32 -> count;
      case FIXMAP, MAP16, MAP32 -> 2 * count;
      default -> {
        // An extension's length leaves out its type.
        position +=
            fitting(
                count
                    + (marker >= MessagePack.Code.EXT8 && marker <= MessagePack.Code.EXT32
                        ? 1
                        : 0));
        yield 0;
      }
    };
  }

  private static int fixedLengthOf(byte marker) {
    return switch (MessageFormat.valueOf(marker)) {
      case NIL, BOOLEAN, POSFIXINT, NEGFIXINT -> 1;
      case FIXSTR -> 1 + (marker & 0x1f);
      case UINT8, INT8 -> 2;
      case UINT16, INT16 -> 3;
      case UINT32, INT32, FLOAT32 -> 5;
      case UINT64, INT64, FLOAT64 -> 9;
      case FIXEXT1, FIXEXT2, FIXEXT4, FIXEXT8, FIXEXT16 ->
          2 + (1 << (marker - MessagePack.Code.FIXEXT1));
      default -> 0;
    };
  }

  /** Checks a field and returns it, but any array or map empty, so that no size needs memory. */
  @CanIgnoreReturnValue
  @Nullable Object skim() {
    return readValue(0, /* keep= */ false);
  }

  /** Reads a number inside an extension. */
  long readLong() {
    MessageFormat format =
        position < end ? MessageFormat.valueOf(bytes[position]) : MessageFormat.NEVER_USED;
    if (format != MessageFormat.NEVER_USED
        && format.getValueType().isIntegerType()
        && read() instanceof Long n) {
      return n;
    }
    throw new IllegalArgumentException("an extension lacks a number");
  }

  /** Returns whether the next field is an integer written with a signed marker. */
  boolean atSignedInteger() {
    return switch (MessageFormat.valueOf(bytes[position])) {
      case INT8, INT16, INT32, INT64, NEGFIXINT -> true;
      default -> false;
    };
  }

  private @Nullable Object readValue(int depth, boolean keep) {
    byte marker = bytes[take(1)];
    if (MessagePack.Code.isFixedRaw(marker)) {
      return readText(marker & 0x1f);
    } else if (MessagePack.Code.isFixInt(marker)) {
      return (long) marker;
    }
    return readOther(marker, depth, keep);
  }

  private @Nullable Object readOther(byte marker, int depth, boolean keep) {
    return switch (MessageFormat.valueOf(marker)) {
      case NIL -> null;
      case BOOLEAN -> marker == MessagePack.Code.TRUE;
      case UINT8, UINT16, UINT32 -> unsigned(1 << (marker - MessagePack.Code.UINT8));
      case UINT64 -> Values.narrow(UnsignedLong.fromLongBits(unsigned(8)).bigIntegerValue());
      case INT8 -> (long) (byte) unsigned(1);
      case INT16 -> (long) (short) unsigned(2);
      case INT32 -> (long) (int) unsigned(4);
      case INT64 -> unsigned(8);
      case FLOAT32 -> Float.intBitsToFloat((int) unsigned(4));
      case FLOAT64 -> Double.longBitsToDouble(unsigned(8));
      case STR8, STR16, STR32 -> readText(length(1 << (marker - MessagePack.Code.STR8)));
      case BIN8, BIN16, BIN32 ->
          Bytes.copyOf(readBytes(length(1 << (marker - MessagePack.Code.BIN8))));
      case FIXARRAY -> readArray(marker & 0x0f, depth, keep);
      case ARRAY16, ARRAY32 ->
          readArray(length(2 << (marker - MessagePack.Code.ARRAY16)), depth, keep);
      case FIXMAP -> readMap(marker & 0x0f, depth, keep);
      case MAP16, MAP32 -> readMap(length(2 << (marker - MessagePack.Code.MAP16)), depth, keep);
      case FIXEXT1, FIXEXT2, FIXEXT4, FIXEXT8, FIXEXT16 ->
          readExtension(1 << (marker - MessagePack.Code.FIXEXT1));
      case EXT8, EXT16, EXT32 -> readExtension(length(1 << (marker - MessagePack.Code.EXT8)));
      default -> throw new IllegalArgumentException("it is not MessagePack");
    };
  }

  private String readText(int length) {
    int start = take(length);
    String text = new String(bytes, start, length, UTF_8);
    // Decoding puts U+FFFD for what is malformed, so only text that has one needs a second look.
    checkArgument(
        text.indexOf('\uFFFD') < 0 || Utf8.isWellFormed(bytes, start, length),
        "a string in it is not UTF-8");
    return text;
  }

  private byte[] readBytes(int length) {
    int start = take(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  private Object readArray(int size, int depth, boolean keep) {
    int inside = Values.deeper(depth);
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Object element = readValue(inside, keep);
      if (keep) {
        elements.add(element);
      }
    }
    return Collections.unmodifiableList(elements);
  }

  private Object readMap(int size, int depth, boolean keep) {
    int inside = Values.deeper(depth);
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < size; i++) {
      Object key = readValue(inside, keep);
      Object value = readValue(inside, keep);
      if (keep) {
        entries.put(key, value);
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  private Object readExtension(int length) {
    byte type = bytes[take(1)];
    int start = take(length);
    try {
      if (type == Extensions.DECIMAL) {
        return Extensions.decodeDecimal(bytes, start, position);
      }
      byte[] payload = Arrays.copyOfRange(bytes, start, position);
      if (type == MessagePack.Code.EXT_TIMESTAMP) {
        Instant instant = Extensions.decodeTimestamp(payload);
        if (!DateTime.holds(instant)) {
          return instant;
        } else if (takesTimestamps) {
          sawTimestamp = true;
          return DateTime.of(instant);
        }
      }
      return Extensions.decode(type, payload);
    } catch (CutOffException | DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException("extension " + type + " is malformed", e);
    }
  }

  private long unsigned(int width) {
    long value = 0;
    for (int i = take(width); i < position; i++) {
      value = (value << 8) | (bytes[i] & 0xff);
    }
    return value;
  }

  private int length(int width) {
    return fitting(unsigned(width));
  }

  /** Moves past {@code count} bytes, and returns where they start. */
  private int take(int count) {
    position += fitting(count);
    return position - count;
  }

  /** Every byte, element and entry takes at least a byte. */
  private int fitting(long declared) {
    if (declared > end - position) {
      throw new CutOffException();
    }
    return (int) declared;
  }
}
