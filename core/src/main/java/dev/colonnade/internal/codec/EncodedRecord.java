package dev.colonnade.internal.codec;

import dev.colonnade.engine.Cell;
import java.util.Arrays;

/** A record that has been checked and encoded, but has no timestamp yet. */
public final class EncodedRecord {
  private final byte[] key;
  private final byte[] payload;
  private final int fieldsGiven;
  private final long origin;

  /** The first sixteen bytes of the key, which settle most comparisons without a visit to it. */
  private final long head;

  private final long neck;

  /** Shares the arrays. */
  public EncodedRecord(byte[] key, byte[] payload, int fieldsGiven, long origin) {
    this.fieldsGiven = fieldsGiven;
    this.key = key;
    this.payload = payload;
    this.origin = origin;
    this.head = longAt(key, 0);
    this.neck = longAt(key, Long.BYTES);
  }

  private static long longAt(byte[] key, int start) {
    long bits = 0;
    for (int i = start; i < start + Long.BYTES; i++) {
      bits = (bits << Byte.SIZE) | (i < key.length ? key[i] & 0xff : 0);
    }
    return bits;
  }

  /** Orders records by key, and those with one key by origin. */
  public static int compare(EncodedRecord a, EncodedRecord b) {
    if (a.head != b.head) {
      return Long.compareUnsigned(a.head, b.head);
    } else if (a.neck != b.neck) {
      return Long.compareUnsigned(a.neck, b.neck);
    }
    int byKey = Arrays.compareUnsigned(a.key, b.key);
    return byKey != 0 ? byKey : Long.compare(a.origin, b.origin);
  }

  /** Returns the caller's number for the record, such as its line. */
  public long origin() {
    return origin;
  }

  /** Returns the record, to read its fields. */
  public StoredRecord toRecord(Layout layout) {
    return new StoredRecord(layout, toCell(0, Cell.NEVER));
  }

  /** Returns roughly what this takes on the heap. */
  public int heapBytes() {
    return 88 + key.length + payload.length;
  }

  /**
   * Returns how many fields of the value the write gave, up to the last that it did not leave out.
   */
  public int fieldsGiven() {
    return fieldsGiven;
  }

  /** See {@link Cell#key}. */
  public byte[] key() {
    return key;
  }

  /** See {@link Cell#payload}. */
  public byte[] payload() {
    return payload;
  }

  /** Returns the cell that a write at this time stores. */
  public Cell toCell(long timestamp, long expiresAt) {
    return new Cell(key, timestamp, expiresAt, payload);
  }
}
