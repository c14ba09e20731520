package dev.colonnade.engine.embedded;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's changes to one map. Until a read could meet one, they are only listed, so a load
 * builds no tree. Not thread-safe.
 */
final class MapChanges {
  // One of the two is empty.
  private SortBuffer listed = new SortBuffer();
  private final NavigableMap<byte[], byte[]> indexed = new TreeMap<>(Arrays::compareUnsigned);

  private byte[] greatest = {};

  void put(byte[] key, byte[] value) {
    greatest = isBeyond(key) ? key : greatest;
    if (indexed.isEmpty()) {
      listed.add(key, value, 0, listed.size());
    } else {
      indexed.put(key, value);
    }
  }

  byte @Nullable [] get(byte[] key) {
    return isBeyond(key) ? null : index().get(key);
  }

  private boolean isBeyond(byte[] key) {
    return Arrays.compareUnsigned(greatest, key) < 0;
  }

  /** Returns them all, for a read that more changes may follow. */
  NavigableMap<byte[], byte[]> index() {
    if (listed.size() > 0) {
      indexed.putAll(inOrder());
      listed = new SortBuffer();
    }
    return indexed;
  }

  /** Returns them all, only to be iterated. */
  Map<byte[], byte[]> inOrder() {
    return listed.size() == 0 ? indexed : new Listed();
  }

  /** The last change of each key that is listed. There is one. */
  private final class Listed extends AbstractMap<byte[], byte[]> {
    @Override
    public boolean isEmpty() {
      return false;
    }

    @Override
    public Set<Map.Entry<byte[], byte[]>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public int size() {
          return Iterators.size(iterator());
        }

        @Override
        public Iterator<Map.Entry<byte[], byte[]>> iterator() {
          return lastOfEach(
              Iterators.peekingIterator(
                  listed.sorted((key, value, tag, origin) -> Map.entry(key, value))));
        }
      };
    }
  }

  private static Iterator<Map.Entry<byte[], byte[]>> lastOfEach(
      PeekingIterator<Map.Entry<byte[], byte[]>> sorted) {
    return new AbstractIterator<>() {
      @Override
      protected Map.@Nullable Entry<byte[], byte[]> computeNext() {
        while (sorted.hasNext()) {
          Map.Entry<byte[], byte[]> change = sorted.next();
          if (!sorted.hasNext() || !Arrays.equals(sorted.peek().getKey(), change.getKey())) {
            return change;
          }
        }
        return endOfData();
      }
    };
  }
}
