package dev.colonnade.rocksdb;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.rocksdb.WriteBatch;

/**
 * Writes a batch in the form that it has in RocksDB's log, which every version reads. It then takes
 * one native call, in place of one for each change.
 */
final class PackedBatch {
  private static final int DELETE = 4;
  private static final int PUT = 5;

  /** The count of the changes follows a sequence number, which RocksDB fills in. */
  private static final int COUNT = Long.BYTES;

  /** A tag and three varints. */
  private static final int MOST_FRAMING = 16;

  private ByteBuffer out = ByteBuffer.allocate(1024).position(COUNT + Integer.BYTES);
  private int count;

  /** Adds a change of the column family that has a number. An empty value removes the key. */
  void add(int family, byte[] key, byte[] value) {
    int most = MOST_FRAMING + key.length + value.length;
    if (most > out.remaining()) {
      out = ByteBuffer.allocate(2 * out.position() + most).put(out.flip());
    }
    out.put((byte) (value.length == 0 ? DELETE : PUT));
    putVarint(family);
    putVarint(key.length);
    out.put(key);
    if (value.length > 0) {
      putVarint(value.length);
      out.put(value);
    }
    count++;
  }

  private void putVarint(int number) {
    int rest = number;
    for (; rest > 0x7f; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  /** The caller closes it. */
  WriteBatch toBatch() {
    out.order(ByteOrder.LITTLE_ENDIAN).putInt(COUNT, count);
    return new WriteBatch(Arrays.copyOf(out.array(), out.position()));
  }
}
