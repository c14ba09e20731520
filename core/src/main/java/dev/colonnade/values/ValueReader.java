package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Bytes;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessageInsufficientBufferException;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageSizeException;
import org.msgpack.core.MessageUnpacker;

/**
 * Reads MessagePack that nobody vouches for. It allocates nothing for a length that the bytes do
 * not bear out, limits nesting, and refuses text that is not UTF-8. Every failure is an {@link
 * IllegalArgumentException}.
 */
final class ValueReader {
  /** The bytes end before the value does. */
  static final class CutOffException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    CutOffException() {
      super("it is cut off");
    }
  }

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final MessageUnpacker in;

  ValueReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.in = MessagePack.newDefaultUnpacker(bytes, start, end - start);
  }

  int position() {
    return start + (int) in.getTotalReadBytes();
  }

  /** Reads the header of a tuple, and returns the number of its fields. */
  int readSize() {
    try {
      checkArgument(in.getNextFormat().getValueType().isArrayType(), "it is not an array");
      return fitting(in.unpackArrayHeader());
    } catch (IOException | MessagePackException e) {
      throw malformed(e);
    }
  }

  /** Reads a field. */
  @Nullable Object read() {
    return readField(/* keep= */ true);
  }

  /** Checks a field and returns it, but any array or map empty, so that no size needs memory. */
  @CanIgnoreReturnValue
  @Nullable Object skim() {
    return readField(/* keep= */ false);
  }

  /** Returns whether the next field is an integer written with a signed marker. */
  boolean atSignedInteger() {
    MessageFormat format = MessageFormat.valueOf(bytes[position()]);
    return switch (format) {
      case INT8, INT16, INT32, INT64, NEGFIXINT -> true;
      default -> false;
    };
  }

  private @Nullable Object readField(boolean keep) {
    try {
      return readValue(0, keep);
    } catch (IOException | MessagePackException | DateTimeException e) {
      throw malformed(e);
    }
  }

  private @Nullable Object readValue(int depth, boolean keep) throws IOException {
    MessageFormat format = in.getNextFormat();
    return switch (format.getValueType()) {
      case NIL -> {
        in.unpackNil();
        yield null;
      }
      case BOOLEAN -> in.unpackBoolean();
      case INTEGER ->
          format == MessageFormat.UINT64 ? Values.narrow(in.unpackBigInteger()) : in.unpackLong();
      case FLOAT -> format == MessageFormat.FLOAT32 ? (Object) in.unpackFloat() : in.unpackDouble();
      case STRING -> {
        byte[] utf8 = in.readPayload(fitting(in.unpackRawStringHeader()));
        checkArgument(Utf8.isWellFormed(utf8), "a string in it is not UTF-8");
        yield new String(utf8, UTF_8);
      }
      case BINARY -> Bytes.copyOf(in.readPayload(fitting(in.unpackBinaryHeader())));
      case ARRAY -> readArray(Values.deeper(depth), keep);
      case MAP -> readMap(Values.deeper(depth), keep);
      case EXTENSION -> readExtension();
    };
  }

  private Object readArray(int depth, boolean keep) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int left = fitting(in.unpackArrayHeader()); left > 0; left--) {
      Object element = readValue(depth, keep);
      if (keep) {
        elements.add(element);
      }
    }
    return Collections.unmodifiableList(elements);
  }

  private Object readMap(int depth, boolean keep) throws IOException {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int left = fitting(in.unpackMapHeader()); left > 0; left--) {
      Object key = readValue(depth, keep);
      Object value = readValue(depth, keep);
      if (keep) {
        entries.put(key, value);
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  private Object readExtension() throws IOException {
    ExtensionTypeHeader header = in.unpackExtensionTypeHeader();
    byte[] payload = in.readPayload(fitting(header.getLength()));
    try {
      return Extensions.decode(header.getType(), payload);
    } catch (MessagePackException e) {
      throw new IllegalArgumentException("extension " + header.getType() + " is malformed", e);
    }
  }

  /** Every byte, element and entry takes at least a byte. */
  private int fitting(int declared) {
    if (declared > end - position()) {
      throw new CutOffException();
    }
    return declared;
  }

  private static IllegalArgumentException malformed(Exception e) {
    if (e instanceof MessageInsufficientBufferException || e instanceof MessageSizeException) {
      return new CutOffException();
    }
    return new IllegalArgumentException(
        e instanceof DateTimeException
            ? "a datetime in it is out of range"
            : "it is not MessagePack",
        e);
  }
}
