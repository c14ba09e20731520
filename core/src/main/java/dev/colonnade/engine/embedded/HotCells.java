package dev.colonnade.engine.embedded;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.colonnade.engine.Table;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stored values that were used lately, of {@linkplain Table#hot hot} tables and of the cells
 * that short joins look up. Thread-safe.
 *
 * <p>A commit replaces the entries that it changes before it becomes visible. So an entry is right
 * for every reader that began after it was made, or after that commit.
 */
final class HotCells {
  private static final long BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final int ENTRY_OVERHEAD = 200;

  @SuppressWarnings("ArrayRecordComponent") // Compared by its contents.
  private record Key(int map, byte[] bytes) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && map == that.map && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
      int hash = map;
      for (byte b : bytes) {
        // Arrays.hashCode multiplies by 31, under which the bytes of neighbouring numbers collide.
        hash = 257 * hash + (b & 0xff);
      }
      return hash;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(byte[] value, long since) {}

  /** Made at the first use, which a store with no views never comes to. */
  private final Supplier<Cache<Key, Entry>> entries =
      Suppliers.memoize(
          () ->
              CacheBuilder.newBuilder()
                  .maximumWeight(BYTES)
                  .<Key, Entry>weigher(
                      (key, entry) -> ENTRY_OVERHEAD + key.bytes().length + entry.value().length)
                  .build());

  private final Set<Integer> maps = ConcurrentHashMap.newKeySet();

  /** Odd during a commit. */
  private volatile long version;

  /** Returns what a reader notes just before it begins. */
  long version() {
    return version;
  }

  /** Returns what {@code source}, which began at version {@code began}, has under a key. */
  byte @Nullable [] get(StorageReader source, long began, int map, byte[] key) {
    Key name = new Key(map, key);
    Entry entry = entries.get().getIfPresent(name);
    if (entry != null && entry.since() <= began) {
      return entry.value();
    }
    byte[] value = source.get(map, key);
    if (value != null) {
      keep(name, value, began);
    }
    return value;
  }

  private synchronized void keep(Key key, byte[] value, long readAt) {
    if (version == readAt && readAt % 2 == 0) {
      maps.add(key.map());
      entries.get().put(key, new Entry(value, readAt));
    }
  }

  /**
   * Runs a commit of {@code changes}, in which an empty value is a removal; and of any others, if
   * it was {@code staged}.
   */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Commits come one at a time.
  void around(
      Map<Integer, ? extends Map<byte[], byte[]>> changes, boolean staged, Runnable commit) {
    synchronized (this) {
      version++;
    }
    try {
      if (staged && !maps.isEmpty()) {
        entries.get().invalidateAll();
      }
      forEachHot(
          changes,
          (key, value) -> {
            if (value.length > 0) {
              entries.get().put(key, new Entry(value, version + 1));
            } else {
              entries.get().invalidate(key);
            }
          });
      commit.run();
    } catch (RuntimeException | Error e) {
      forEachHot(changes, (key, value) -> entries.get().invalidate(key));
      throw e;
    } finally {
      version++;
    }
  }

  private void forEachHot(
      Map<Integer, ? extends Map<byte[], byte[]>> changes, BiConsumer<Key, byte[]> action) {
    changes.forEach(
        (map, values) -> {
          if (maps.contains(map)) {
            values.forEach((key, value) -> action.accept(new Key(map, key), value));
          }
        });
  }
}
