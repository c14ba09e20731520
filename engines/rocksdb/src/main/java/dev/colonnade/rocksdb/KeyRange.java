package dev.colonnade.rocksdb;

import java.util.Arrays;

/** The keys from a first to a last, both included. */
final class KeyRange {
  private final byte[] first;
  private final byte[] last;

  KeyRange(byte[] first, byte[] last) {
    this.first = first;
    this.last = last;
  }

  byte[] first() {
    return first;
  }

  byte[] last() {
    return last;
  }

  boolean contains(byte[] key) {
    return !isBefore(key, first) && !isBefore(last, key);
  }

  /** Returns whether this has any of the keys from {@code from} and below {@code to}. */
  boolean overlaps(byte[] from, byte[] to) {
    return isBefore(first, to) && !isBefore(last, from);
  }

  /** Returns the least range that has the keys of both. */
  KeyRange span(KeyRange other) {
    return new KeyRange(
        isBefore(first, other.first) ? first : other.first,
        isBefore(last, other.last) ? other.last : last);
  }

  private static boolean isBefore(byte[] left, byte[] right) {
    return Arrays.compareUnsigned(left, right) < 0;
  }
}
