package dev.colonnade.internal.count;

import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.errors.DamagedDataException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;

/** Numbers with seven bits to a byte, the lowest first; and bytes after their length. */
final class Varints {
  private Varints() {}

  static void write(long number, KeyWriter out) {
    long rest = number;
    for (; (rest & ~0x7f) != 0; rest >>>= 7) {
      out.writeByte((int) (rest & 0x7f) | 0x80);
    }
    out.writeByte((int) rest);
  }

  static void writeBytes(byte[] bytes, KeyWriter out) {
    write(bytes.length, out);
    out.writeRaw(bytes);
  }

  static long read(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[(int) Objects.checkIndex(read(in), in.capacity())];
    in.get(bytes);
    return bytes;
  }

  /** Returns what {@code reader} makes of stored bytes. */
  static <T> T decoding(byte[] stored, Function<ByteBuffer, T> reader) {
    try {
      return reader.apply(ByteBuffer.wrap(stored));
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new DamagedDataException("the counts of a view are cut off", e);
    }
  }
}
