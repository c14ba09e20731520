package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads what a {@link KeyWriter} wrote. Not thread-safe. Every method throws {@link
 * IllegalArgumentException} on bytes that no writer could have written.
 */
public final class KeyReader {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final byte[] bytes;
  private int position;
  private int mask;

  /** Reads {@code bytes}, which must not change meanwhile, from their start. */
  public KeyReader(byte[] bytes) {
    this(bytes, 0);
  }

  /** Reads {@code bytes}, which must not change meanwhile, from {@code position}. */
  public KeyReader(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** Reads one byte, from 0 to 255. */
  public int readByte() {
    require(1);
    return (bytes[position++] ^ mask) & 0xff;
  }

  /** The reverse of {@link KeyWriter#writeUnsigned}. */
  public long readUnsigned(int width) {
    require(width);
    if (width == Long.BYTES) {
      position += width;
      return (long) LONGS.get(bytes, position - width) ^ mask;
    }
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = (value << 8) | ((bytes[position++] ^ mask) & 0xff);
    }
    return value;
  }

  /** The reverse of {@link KeyWriter#writeSigned}. */
  public long readSigned(int width) {
    return readUnsigned(width) - KeyWriter.signBit(width);
  }

  /** The reverse of {@link KeyWriter#writeRaw}. */
  public byte[] readRaw(int length) {
    require(length);
    byte[] raw = new byte[length];
    for (int i = 0; i < length; i++) {
      raw[i] = (byte) (bytes[position++] ^ mask);
    }
    return raw;
  }

  /** The reverse of {@link KeyWriter#writeTerminated}. */
  public byte[] readTerminated() {
    int start = position;
    byte[] content = new byte[skipTerminated()];
    for (int from = start, to = 0; to < content.length; to++) {
      byte b = (byte) (bytes[from++] ^ mask);
      content[to] = b == KeyWriter.ESCAPE ? (byte) ((bytes[from++] ^ mask) - 1) : b;
    }
    return content;
  }

  /** Moves past what {@link KeyWriter#writeTerminated} wrote, and returns how long that was. */
  public int skipTerminated() {
    int length = 0;
    for (int b = readByte(); b != KeyWriter.TERMINATOR; b = readByte()) {
      if (b == KeyWriter.ESCAPE) {
        int escaped = readByte() - 1;
        checkArgument(
            escaped == KeyWriter.TERMINATOR || escaped == KeyWriter.ESCAPE,
            "a key has a bad escape");
      }
      length++;
    }
    return length;
  }

  /** Returns the offset of the next byte. */
  public int position() {
    return position;
  }

  /** Returns whether any byte is left. */
  public boolean hasRemaining() {
    return position < bytes.length;
  }

  /** Starts, or stops, undoing {@link KeyWriter#invertFrom}. */
  void toggleInversion() {
    mask = ~mask;
  }

  private void require(int length) {
    checkArgument(length >= 0 && length <= bytes.length - position, "a key is cut off");
  }
}
