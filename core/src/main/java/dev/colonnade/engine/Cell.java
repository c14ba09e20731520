package dev.colonnade.engine;

import java.util.Arrays;

/** One stored column. */
public final class Cell {
  /** The expiry of a cell that has none. */
  public static final long NEVER = 0;

  private final byte[] key;
  private final long timestamp;
  private final long expiresAt;
  private final byte[] payload;

  /** {@code timestamp} is in microseconds, and {@code expiresAt} in seconds, since 1970. */
  public Cell(byte[] key, long timestamp, long expiresAt, byte[] payload) {
    this.key = key;
    this.timestamp = timestamp;
    this.expiresAt = expiresAt;
    this.payload = payload;
  }

  /** Returns the order bytes of the row key and the column name. */
  public byte[] key() {
    return key;
  }

  /** Returns the time of the write, in microseconds. */
  public long timestamp() {
    return timestamp;
  }

  /** Returns the first second at which the cell is gone, or {@link #NEVER}. */
  public long expiresAt() {
    return expiresAt;
  }

  /** Returns the tuple, and any spelling after it. */
  public byte[] payload() {
    return payload;
  }

  /** Returns whether the cell has not expired by {@code second}. */
  public boolean isLiveAt(long second) {
    return expiresAt == NEVER || second < expiresAt;
  }

  /**
   * Returns whether this cell wins over another with its key. As in Cassandra, the timestamp
   * decides; then the expiry, since a cell that expires will be a delete; then the payload.
   */
  public boolean supersedes(Cell other) {
    if (timestamp != other.timestamp) {
      return timestamp > other.timestamp;
    }
    return expiresAt != other.expiresAt
        ? expiresAt > other.expiresAt
        : Arrays.compareUnsigned(payload, other.payload) > 0;
  }
}
