package dev.colonnade.records;

import dev.colonnade.engine.Cell;

/** A record that has been checked and encoded, but has no timestamp yet. */
public final class Draft {
  private final byte[] key;
  private final byte[] payload;
  private final long origin;

  Draft(byte[] key, byte[] payload, long origin) {
    this.key = key;
    this.payload = payload;
    this.origin = origin;
  }

  /** Returns the caller's number for the record, such as its line. */
  public long origin() {
    return origin;
  }

  /** Returns the record, to read its fields. */
  public StoredRecord toRecord(Layout layout) {
    return new StoredRecord(layout, toCell(0, Cell.NEVER));
  }

  byte[] key() {
    return key;
  }

  byte[] payload() {
    return payload;
  }

  Cell toCell(long timestamp, long expiresAt) {
    return new Cell(key, timestamp, expiresAt, payload);
  }
}
