package dev.colonnade.engine.embedded;

import com.google.common.collect.AbstractIterator;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Entries that were appended in the order of their keys, and are only iterated. They are packed
 * into one array, which costs the garbage collector nothing. Not thread-safe.
 */
final class PackedEntries extends AbstractMap<byte[], byte[]> {
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private byte @Nullable [] lastKey;
  private int count;

  /** Returns whether all of its keys come before this one. */
  boolean endsBefore(byte[] key) {
    return lastKey == null || Arrays.compareUnsigned(lastKey, key) < 0;
  }

  /** Takes an entry that it {@linkplain #endsBefore ends before}. */
  void append(byte[] key, byte[] value) {
    int size = 2 * Integer.BYTES + key.length + value.length;
    if (size > bytes.remaining()) {
      bytes = ByteBuffer.allocate(2 * bytes.position() + size).put(bytes.flip());
    }
    bytes.putInt(key.length).put(key).putInt(value.length).put(value);
    lastKey = key;
    count++;
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  public Set<Map.Entry<byte[], byte[]>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return count;
      }

      @Override
      public Iterator<Map.Entry<byte[], byte[]>> iterator() {
        ByteBuffer in = bytes.duplicate().flip();
        return new AbstractIterator<>() {
          @Override
          protected Map.@Nullable Entry<byte[], byte[]> computeNext() {
            return in.hasRemaining() ? Map.entry(read(in), read(in)) : endOfData();
          }
        };
      }
    };
  }

  private static byte[] read(ByteBuffer in) {
    byte[] part = new byte[in.getInt()];
    in.get(part);
    return part;
  }
}
