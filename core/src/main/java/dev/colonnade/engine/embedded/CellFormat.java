package dev.colonnade.engine.embedded;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.DamagedDataException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** The stored form of a cell. docs/format.md describes it. */
final class CellFormat {
  /** The first byte of a key says what the entry is. */
  static final byte CELL = 1;

  static final byte TOMBSTONE = 2;
  static final byte NOTE = 3;

  private static final byte PERMANENT = 0;
  private static final byte EXPIRING = 1;

  private CellFormat() {}

  static byte[] keyOf(byte[] cellKey) {
    return tagged(CELL, cellKey);
  }

  /** Returns the least stored key that is not before {@code cut}. */
  static byte[] positionOf(Cut cut) {
    byte[] ceiling = cut.ceiling();
    return ceiling == null ? new byte[] {CELL + 1} : keyOf(ceiling);
  }

  static byte[] tagged(byte tag, byte[] bytes) {
    byte[] key = new byte[1 + bytes.length];
    key[0] = tag;
    System.arraycopy(bytes, 0, key, 1, bytes.length);
    return key;
  }

  static byte[] valueOf(Cell cell) {
    boolean expiring = cell.expiresAt() != Cell.NEVER;
    ByteBuffer value = ByteBuffer.allocate((expiring ? 17 : 9) + cell.payload().length);
    value.put(expiring ? EXPIRING : PERMANENT).putLong(cell.timestamp());
    if (expiring) {
      value.putLong(cell.expiresAt());
    }
    return value.put(cell.payload()).array();
  }

  /**
   * {@code key} is without its tag, and the value is the first {@code length} bytes of its array.
   */
  static Cell parse(byte[] key, byte[] value, int length) {
    int header = length > 0 && value[0] == EXPIRING ? 17 : 9;
    if (length <= header || (value[0] != PERMANENT && value[0] != EXPIRING)) {
      throw new DamagedDataException(
          "the cell with key " + HexFormat.of().formatHex(key) + " has no valid header", null);
    }
    ByteBuffer in = ByteBuffer.wrap(value);
    return new Cell(
        key,
        in.getLong(1),
        value[0] == EXPIRING ? in.getLong(9) : Cell.NEVER,
        Arrays.copyOfRange(value, header, length));
  }
}
