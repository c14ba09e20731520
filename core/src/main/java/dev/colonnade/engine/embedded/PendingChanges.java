package dev.colonnade.engine.embedded;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A transaction's changes, laid over the storage so that it reads its own. */
final class PendingChanges implements StorageReader {
  private static final byte[] REMOVED = {};

  /** Roughly what the heap spends on an entry besides its bytes. */
  static final int ENTRY_OVERHEAD = 80;

  /** A transaction that removes fewer keys is not slowed by them. */
  private static final int MANY_REMOVALS = 64;

  private final StorageReader below;
  private final Map<Integer, MapChanges> changes = new HashMap<>();

  /** For each map in which keys have been removed since there were many. */
  private final Map<Integer, Gaps> gaps = new HashMap<>(0);

  /** The maps whose changes have been handed over. */
  private final Set<Integer> drainedMaps = new HashSet<>(0);

  private long bytes;
  private long removals;

  PendingChanges(StorageReader below) {
    this.below = below;
  }

  void put(int map, byte[] key, byte[] value) {
    changes.computeIfAbsent(map, unused -> new MapChanges()).put(key, value);
    bytes += key.length + value.length + ENTRY_OVERHEAD;
    Gaps known = gaps.get(map);
    if (known != null && value.length > 0) {
      known.fill(key);
    }
  }

  void remove(int map, byte[] key) {
    put(map, key, REMOVED);
    if (++removals >= MANY_REMOVALS) {
      gaps.computeIfAbsent(map, unused -> new Gaps());
    }
  }

  boolean hasChanged(int map, byte[] key) {
    MapChanges changed = changes.get(map);
    return changed != null && changed.get(key) != null;
  }

  boolean hasEverChanged(int map) {
    return changes.containsKey(map) || drainedMaps.contains(map);
  }

  long heapBytes() {
    return bytes;
  }

  /** Hands over the changes, and forgets them. */
  Map<Integer, Map<byte[], byte[]>> drain() {
    Map<Integer, Map<byte[], byte[]>> drained = new HashMap<>();
    changes.forEach((map, changed) -> drained.put(map, changed.inOrder()));
    drainedMaps.addAll(changes.keySet());
    changes.clear();
    bytes = 0;
    return drained;
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    MapChanges changed = changes.get(map);
    byte[] value = changed == null ? null : changed.get(key);
    if (value == null) {
      return below.get(map, key);
    }
    return value.length == 0 ? null : value;
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    Gaps known = gaps.get(map);
    if (known == null) {
      scanAll(map, from, to, reversed, visitor);
    } else {
      known.scan(
          from,
          to,
          reversed,
          visitor,
          (start, end, each) -> scanAll(map, start, end, reversed, each));
    }
  }

  private void scanAll(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    MapChanges changed = changes.get(map);
    if (changed == null) {
      below.scan(map, from, to, reversed, visitor);
      return;
    }
    NavigableMap<byte[], byte[]> range = changed.index().subMap(from, true, to, false);
    Overlay.scan(
        (reversed ? range.descendingMap() : range).entrySet(),
        reversed,
        merged -> below.scan(map, from, to, reversed, merged),
        visitor);
  }
}
