package dev.colonnade.engine.embedded;

import com.google.common.collect.AbstractIterator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Fewer than 2^24 entries, which are sorted in memory by key and then by origin. They are packed
 * into one array, which costs the garbage collector nothing. Not thread-safe.
 *
 * <p>What is sorted is a long for each entry: the first five bytes in which the keys differ, and
 * then its number. So most comparisons need no visit to a key.
 */
public final class SortBuffer {
  /** Makes the caller's object for an entry, and owns the arrays. */
  public interface Decoder<T> {
    T decode(byte[] key, byte[] payload, int tag, long origin);
  }

  private static final int PAYLOAD_LENGTH = 4;
  private static final int TAG = 8;
  private static final int ORIGIN = 12;
  private static final int KEY = 20;

  /** Keys that agree this far are compared in full. */
  private static final int LONGEST_PREFIX = 64;

  /** An offset, and two longs while it is sorted. */
  private static final int ENTRY_BYTES = Integer.BYTES + 2 * Long.BYTES;

  /**
   * Sorted entries lie far apart, so this many are visited at once, to overlap the waits for
   * memory.
   */
  private static final int FETCHED = 32;

  private static final int NUMBER_BITS = 24;
  private static final int PREFIX_BYTES = (Long.SIZE - NUMBER_BITS) / Byte.SIZE;

  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int[] offsets = {};
  private int count;

  /** Starts empty, and takes no room yet. */
  public SortBuffer() {}

  /** Copies an entry. The {@code tag} only travels with it. */
  public void add(byte[] key, byte[] payload, int tag, long origin) {
    int size = KEY + key.length + payload.length;
    if (size > bytes.remaining()) {
      bytes = ByteBuffer.allocate(bytes.position() + bytes.position() / 2 + size).put(bytes.flip());
    }
    if (count == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count + 2);
    }
    offsets[count++] = bytes.position();
    bytes
        .putInt(key.length)
        .putInt(payload.length)
        .putInt(tag)
        .putLong(origin)
        .put(key)
        .put(payload);
  }

  /** Returns how many entries it has. */
  public int size() {
    return count;
  }

  /** Returns roughly what the entries take on the heap. */
  public long heapBytes() {
    return bytes.position() + (long) ENTRY_BYTES * count;
  }

  /** Forgets the entries, and keeps the room. */
  public void clear() {
    bytes.clear();
    count = 0;
  }

  /** Returns the entries in order. None may be added meanwhile. */
  public <T> Iterator<T> sorted(Decoder<T> decoder) {
    if (!isSorted()) {
      sort();
    }
    return new AbstractIterator<>() {
      private final int[] keyEnds = new int[Math.min(count, FETCHED)];
      private int next;

      @Override
      protected @Nullable T computeNext() {
        if (next == count) {
          return endOfData();
        }
        for (int i = 0; next % FETCHED == 0 && i < Math.min(FETCHED, count - next); i++) {
          keyEnds[i] = endOfKey(offsets[next + i]);
        }
        return decode(offsets[next], keyEnds[next++ % FETCHED], decoder);
      }
    };
  }

  private boolean isSorted() {
    for (int i = 1; i < count; i++) {
      if (compareInFull(offsets[i - 1], offsets[i]) > 0) {
        return false;
      }
    }
    return true;
  }

  private void sort() {
    long[] entries = new long[count];
    int taken = 0;
    for (int position = 0; position < LONGEST_PREFIX && taken < PREFIX_BYTES; position++) {
      if (differAt(position)) {
        for (int i = 0; i < count; i++) {
          entries[i] = (entries[i] << Byte.SIZE) | keyByte(offsets[i], position);
        }
        taken++;
      }
    }
    Arrays.setAll(entries, i -> (entries[i] << NUMBER_BITS) | i);
    mergeSort(entries.clone(), entries, 0, count);
    int[] inOrder = new int[count];
    Arrays.setAll(inOrder, i -> offsetOf(entries[i]));
    offsets = inOrder;
  }

  private boolean differAt(int position) {
    int first = keyByte(offsets[0], position);
    for (int i = 1; i < count; i++) {
      if (keyByte(offsets[i], position) != first) {
        return true;
      }
    }
    return false;
  }

  /** Zeros after its end never put a key behind one that it comes before. */
  private int keyByte(int offset, int position) {
    return position < bytes.getInt(offset) ? bytes.get(offset + KEY + position) & 0xff : 0;
  }

  /** The JDK sorts longs only as numbers. Both arrays start with the same entries. */
  private void mergeSort(long[] spare, long[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(target, spare, from, middle);
    mergeSort(target, spare, middle, to);
    int left = from;
    int right = middle;
    for (int i = from; i < to; i++) {
      boolean takesRight = left == middle || (right < to && compare(spare[right], spare[left]) < 0);
      target[i] = spare[takesRight ? right++ : left++];
    }
  }

  private int compare(long a, long b) {
    return (a ^ b) >>> NUMBER_BITS != 0
        ? Long.compareUnsigned(a, b)
        : compareInFull(offsetOf(a), offsetOf(b));
  }

  private int compareInFull(int a, int b) {
    byte[] all = bytes.array();
    int byKey = Arrays.compareUnsigned(all, a + KEY, endOfKey(a), all, b + KEY, endOfKey(b));
    return byKey != 0 ? byKey : Long.compare(bytes.getLong(a + ORIGIN), bytes.getLong(b + ORIGIN));
  }

  private <T> T decode(int offset, int payload, Decoder<T> decoder) {
    return decoder.decode(
        Arrays.copyOfRange(bytes.array(), offset + KEY, payload),
        Arrays.copyOfRange(bytes.array(), payload, payload + bytes.getInt(offset + PAYLOAD_LENGTH)),
        bytes.getInt(offset + TAG),
        bytes.getLong(offset + ORIGIN));
  }

  private int endOfKey(int offset) {
    return offset + KEY + bytes.getInt(offset);
  }

  private int offsetOf(long entry) {
    return offsets[(int) entry & ((1 << NUMBER_BITS) - 1)];
  }
}
