package dev.colonnade.comparators;

import java.util.Arrays;

/** Collects the bytes of a key, one component after another. Not thread-safe. */
public final class KeyWriter {
  static final int TERMINATOR = 0;
  static final int ESCAPE = 1;

  private byte[] buffer = new byte[48];
  private int size;
  private int framing;

  /** Starts an empty key. */
  public KeyWriter() {}

  /** Writes the low eight bits of {@code value}. */
  public void writeByte(int value) {
    reserve(1);
    buffer[size++] = (byte) value;
  }

  /** Writes the low {@code width} bytes of {@code value}, most significant first. */
  public void writeUnsigned(long value, int width) {
    reserve(width);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      buffer[size++] = (byte) (value >>> shift);
    }
  }

  /** Writes a signed number that fits in {@code width} bytes, so that it sorts numerically. */
  public void writeSigned(long value, int width) {
    // Two's complement puts negatives last; flipping the sign bit moves them to the front.
    writeUnsigned(value ^ signBit(width), width);
  }

  /** Writes {@code bytes} as they are. The reader must be able to tell how many there are. */
  public void writeRaw(byte[] bytes) {
    reserve(bytes.length);
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
  }

  /** Writes any number of bytes, so that they sort as unsigned bytes with a prefix first. */
  public void writeTerminated(byte[] bytes) {
    // 00 ends the string and is less than anything in it: 00 and 01 inside become 01 01 and 01 02.
    reserve(2 * bytes.length + 1);
    int start = size;
    for (byte b : bytes) {
      if (b == TERMINATOR || b == ESCAPE) {
        buffer[size++] = ESCAPE;
        buffer[size++] = (byte) (b + 1);
      } else {
        buffer[size++] = b;
      }
    }
    buffer[size++] = TERMINATOR;
    framing += size - start - bytes.length;
  }

  /** Returns how many bytes have been written. */
  public int size() {
    return size;
  }

  /** Returns {@link #size} less the terminators and escapes: the size that limits speak of. */
  public int contentSize() {
    return size - framing;
  }

  /** Returns a copy of the bytes written. */
  public byte[] toByteArray() {
    return Arrays.copyOf(buffer, size);
  }

  /** Mirrors the order of all that was written from {@code start} on. */
  void invertFrom(int start) {
    for (int i = start; i < size; i++) {
      buffer[i] = (byte) ~buffer[i];
    }
  }

  static long signBit(int width) {
    return 1L << (8 * width - 1);
  }

  private void reserve(int more) {
    if (more > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, size + more));
    }
  }
}
