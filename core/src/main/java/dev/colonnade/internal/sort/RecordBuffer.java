package dev.colonnade.internal.sort;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records that are sorted in memory. They are packed into one array, which costs the garbage
 * collector nothing. Not thread-safe.
 *
 * <p>What is sorted is a long for each record: the first five bytes in which the keys differ, and
 * then its offset. So most comparisons need no visit to a key.
 */
final class RecordBuffer {
  private static final int PAYLOAD_LENGTH = 4;
  private static final int FIELDS_GIVEN = 8;
  private static final int ORIGIN = 12;
  private static final int KEY = 20;

  /** Keys that agree this far are compared in full. */
  private static final int LONGEST_PREFIX = 64;

  /** An entry takes as much again while it is sorted. */
  private static final int ENTRY_BYTES = 2 * Long.BYTES;

  private static final int OFFSET_BITS = 24;
  private static final int PREFIX_BYTES = (Long.SIZE - OFFSET_BITS) / Byte.SIZE;

  private final int capacity;
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private long[] entries = {};
  private int count;

  /** It is full at {@code capacity} bytes, or at 16 MiB. */
  RecordBuffer(long capacity) {
    this.capacity = (int) Math.min(capacity, 1 << OFFSET_BITS);
  }

  /** Takes a record. It must be empty, or not full. */
  void add(EncodedRecord record) {
    int size = KEY + record.key().length + record.payload().length;
    if (size > bytes.remaining()) {
      int room = size + Math.max(bytes.position(), Math.min(2 * bytes.capacity(), capacity));
      bytes = ByteBuffer.allocate(room).put(bytes.flip());
    }
    if (count == entries.length) {
      entries = Arrays.copyOf(entries, 2 * count + 2);
    }
    entries[count++] = bytes.position();
    bytes
        .putInt(record.key().length)
        .putInt(record.payload().length)
        .putInt(record.fieldsGiven())
        .putLong(record.origin());
    bytes.put(record.key()).put(record.payload());
  }

  boolean isFull() {
    return bytes.position() + ENTRY_BYTES * count >= capacity;
  }

  /** Forgets the records, and keeps the room. */
  void clear() {
    bytes.clear();
    count = 0;
  }

  /**
   * Returns the records in the order of {@link EncodedRecord#compare}. It is called once for each
   * filling.
   */
  Iterator<EncodedRecord> sorted() {
    int[] telling = tellingPositions();
    for (int i = 0; i < count; i++) {
      entries[i] |= prefixOf(offsetOf(entries[i]), telling) << OFFSET_BITS;
    }
    sort(Arrays.copyOf(entries, count), entries, 0, count);
    return new AbstractIterator<>() {
      private int next;

      @Override
      protected @Nullable EncodedRecord computeNext() {
        return next == count ? endOfData() : recordAt(offsetOf(entries[next++]));
      }
    };
  }

  /** Returns the first positions at which the keys do not all have the same byte. */
  private int[] tellingPositions() {
    return IntStream.range(0, count < 2 ? 0 : LONGEST_PREFIX)
        .filter(this::differAt)
        .limit(PREFIX_BYTES)
        .toArray();
  }

  private boolean differAt(int position) {
    int first = keyByte(0, position);
    for (int i = 1; i < count; i++) {
      if (keyByte(offsetOf(entries[i]), position) != first) {
        return true;
      }
    }
    return false;
  }

  private long prefixOf(int offset, int[] positions) {
    long prefix = 0;
    for (int position : positions) {
      prefix = (prefix << Byte.SIZE) | keyByte(offset, position);
    }
    return prefix;
  }

  /** Zeros after its end never put a key behind one that it comes before. */
  private int keyByte(int offset, int position) {
    return position < bytes.getInt(offset) ? bytes.get(offset + KEY + position) & 0xff : 0;
  }

  /**
   * A merge sort, because the JDK sorts longs only as numbers. Both arrays start with the same
   * entries.
   */
  private void sort(long[] spare, long[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(target, spare, from, middle);
    sort(target, spare, middle, to);
    int left = from;
    int right = middle;
    for (int i = from; i < to; i++) {
      boolean takesRight = left == middle || (right < to && compare(spare[right], spare[left]) < 0);
      target[i] = spare[takesRight ? right++ : left++];
    }
  }

  private int compare(long a, long b) {
    return (a ^ b) >>> OFFSET_BITS != 0
        ? Long.compareUnsigned(a, b)
        : compareInFull(offsetOf(a), offsetOf(b));
  }

  private int compareInFull(int a, int b) {
    byte[] all = bytes.array();
    int byKey = Arrays.compareUnsigned(all, a + KEY, endOfKey(a), all, b + KEY, endOfKey(b));
    return byKey != 0 ? byKey : Long.compare(bytes.getLong(a + ORIGIN), bytes.getLong(b + ORIGIN));
  }

  private EncodedRecord recordAt(int offset) {
    int payload = endOfKey(offset);
    return new EncodedRecord(
        Arrays.copyOfRange(bytes.array(), offset + KEY, payload),
        Arrays.copyOfRange(bytes.array(), payload, payload + bytes.getInt(offset + PAYLOAD_LENGTH)),
        bytes.getInt(offset + FIELDS_GIVEN),
        bytes.getLong(offset + ORIGIN));
  }

  private int endOfKey(int offset) {
    return offset + KEY + bytes.getInt(offset);
  }

  private static int offsetOf(long entry) {
    return (int) entry & ((1 << OFFSET_BITS) - 1);
  }
}
