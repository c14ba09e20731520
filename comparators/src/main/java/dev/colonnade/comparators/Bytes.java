package dev.colonnade.comparators;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered as unsigned bytes with a prefix first. */
public final class Bytes implements Comparable<Bytes> {
  private final byte[] bytes;

  /** Takes ownership of {@code bytes}. */
  Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns a byte string that holds a copy of {@code bytes}. */
  public static Bytes copyOf(byte[] bytes) {
    return new Bytes(bytes.clone());
  }

  /**
   * Reads pairs of hexadecimal digits, in either case.
   *
   * @throws IllegalArgumentException if {@code digits} is anything else
   */
  public static Bytes fromHex(CharSequence digits) {
    return new Bytes(HexFormat.of().parseHex(digits));
  }

  /** Returns the number of bytes. */
  public int size() {
    return bytes.length;
  }

  /** Returns a copy of the bytes. */
  public byte[] toByteArray() {
    return bytes.clone();
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** Returns the bytes as the schema language writes them: {@code 0xcafe}. */
  @Override
  public String toString() {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
