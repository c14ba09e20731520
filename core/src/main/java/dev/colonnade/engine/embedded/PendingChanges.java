package dev.colonnade.engine.embedded;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A transaction's changes, laid over the storage so that it reads its own. */
final class PendingChanges implements StorageReader {
  private static final byte[] REMOVED = {};

  /** Roughly what the heap spends on an entry besides its bytes. */
  private static final int ENTRY_OVERHEAD = 80;

  private final StorageReader below;
  private Map<Integer, NavigableMap<byte[], byte[]>> changes = new HashMap<>();
  private long bytes;

  PendingChanges(StorageReader below) {
    this.below = below;
  }

  void put(int map, byte[] key, byte[] value) {
    changes.computeIfAbsent(map, unused -> new TreeMap<>(Arrays::compareUnsigned)).put(key, value);
    bytes += key.length + value.length + ENTRY_OVERHEAD;
  }

  void remove(int map, byte[] key) {
    put(map, key, REMOVED);
  }

  boolean hasChanged(int map, byte[] key) {
    NavigableMap<byte[], byte[]> changed = changes.get(map);
    return changed != null && changed.containsKey(key);
  }

  long heapBytes() {
    return bytes;
  }

  /** Hands over the changes, and forgets them. */
  Map<Integer, NavigableMap<byte[], byte[]>> drain() {
    Map<Integer, NavigableMap<byte[], byte[]>> drained = changes;
    changes = new HashMap<>();
    bytes = 0;
    return drained;
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    NavigableMap<byte[], byte[]> changed = changes.get(map);
    byte[] value = changed == null ? null : changed.get(key);
    if (value == null) {
      return below.get(map, key);
    }
    return value.length == 0 ? null : value;
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    NavigableMap<byte[], byte[]> changed = changes.get(map);
    if (changed == null) {
      below.scan(map, from, to, reversed, visitor);
      return;
    }
    NavigableMap<byte[], byte[]> range = changed.subMap(from, true, to, false);
    Overlay.scan(
        (reversed ? range.descendingMap() : range).entrySet(),
        reversed,
        merged -> below.scan(map, from, to, reversed, merged),
        visitor);
  }
}
