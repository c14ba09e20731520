package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.errors.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records as MessagePack arrays that follow each other: the fields of the key, then those of the
 * value, whose bytes pass through unchanged. A reader holds one at a time, and is not thread-safe.
 */
public final class RecordStream {
  /** Generous for any key and name within their own limits. */
  private static final int MAX_KEY_BYTES = 256 << 10;

  private static final int MAX_BYTES = Tuple.MAX_BYTES + MAX_KEY_BYTES;

  /** The two parts of a record. The key has fewer fields than was asked for if the array has. */
  public record Parts(Tuple key, Tuple value) {}

  private final InputStream in;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;

  /** Reads from {@code in}, which the caller closes. */
  public RecordStream(InputStream in) {
    this.in = in;
  }

  /** Writes one record. */
  public static void write(Tuple key, Tuple value, OutputStream out) throws IOException {
    out.write(ValueWriter.toBytes(header -> header.packArrayHeader(key.size() + value.size())));
    for (byte[] part : List.of(key.toBytes(), value.toBytes())) {
      ValueReader fields = new ValueReader(part, 0, part.length);
      fields.readSize();
      out.write(part, fields.position(), part.length - fields.position());
    }
  }

  /**
   * Returns the next record, or null at the end.
   *
   * @throws InvalidInputException if it is malformed, cut off or too large
   */
  public @Nullable Parts next(int keyFields) throws IOException {
    if (start == end && !fill()) {
      return null;
    }
    while (true) {
      try {
        return take(keyFields);
      } catch (ValueReader.CutOffException e) {
        if (end - start >= MAX_BYTES) {
          throw new InvalidInputException("the tuple is larger than the limit of 8 MiB");
        } else if (!fill()) {
          throw Tuple.malformed(e);
        }
      } catch (IllegalArgumentException e) {
        throw Tuple.malformed(e);
      }
    }
  }

  private Parts take(int keyFields) {
    ValueReader fields = new ValueReader(buffer, start, end);
    fields.takeTimestamps();
    int size = fields.readSize();
    int keySize = Math.min(size, keyFields);
    Tuple key = take(fields, keySize);
    checkArgument(fields.position() - start <= MAX_KEY_BYTES, "its key is far too long");
    Tuple value = take(fields, size - keySize);
    start = fields.position();
    return new Parts(key, value);
  }

  private Tuple take(ValueReader fields, int count) {
    int from = fields.position();
    for (int i = 0; i < count; i++) {
      fields.skim();
    }
    int length = fields.position() - from;
    if (fields.sawTimestamp()) {
      ValueReader again = new ValueReader(buffer, from, from + length);
      again.takeTimestamps();
      return Tuple.fromBytes(
          Tuple.copyOf(IntStream.range(0, count).mapToObj(i -> again.read()).toList()).toBytes());
    }
    return Tuple.ofChecked(
        ValueWriter.toBytes(out -> out.packArrayHeader(count).addPayload(buffer, from, length)),
        TupleFormat.ANY);
  }

  private boolean fill() throws IOException {
    int held = end - start;
    int capacity = held == buffer.length ? Math.min(2 * held, MAX_BYTES) : buffer.length;
    buffer = Arrays.copyOfRange(buffer, start, start + capacity);
    int read = in.readNBytes(buffer, held, capacity - held);
    start = 0;
    end = held + read;
    return read > 0;
  }
}
