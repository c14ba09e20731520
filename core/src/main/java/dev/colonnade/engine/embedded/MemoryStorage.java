package dev.colonnade.engine.embedded;

import dev.colonnade.engine.Engine;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Storage on the heap. Its trees are persistent, so a snapshot or a commit is one reference. */
public final class MemoryStorage implements Storage {
  private static final PSortedMap<byte[], byte[]> EMPTY = TreePMap.empty(Arrays::compareUnsigned);

  private volatile @Nullable State state = new State(HashTreePMap.singleton(META, EMPTY));

  /** Starts empty. */
  public MemoryStorage() {}

  private record State(PMap<Integer, PSortedMap<byte[], byte[]>> maps) implements Snapshot {
    PSortedMap<byte[], byte[]> map(int number) {
      PSortedMap<byte[], byte[]> map = maps.get(number);
      if (map == null) {
        throw Storage.dropped();
      }
      return map;
    }

    State with(Map<Integer, PSortedMap<byte[], byte[]>> replaced) {
      return replaced.isEmpty() ? this : new State(maps.plusAll(replaced));
    }

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
      return map(map).get(key);
    }

    @Override
    public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
      NavigableMap<byte[], byte[]> range = map(map).subMap(from, true, to, false);
      for (Map.Entry<byte[], byte[]> entry :
          (reversed ? range.descendingMap() : range).entrySet()) {
        if (!visitor.visit(entry)) {
          return;
        }
      }
    }

    @Override
    public long estimateKeys(int map) {
      return map(map).size();
    }

    @Override
    public void close() {}
  }

  private State current() {
    State current = state;
    if (current == null) {
      throw new IllegalStateException("the store is closed");
    }
    return current;
  }

  @Override
  public byte @Nullable [] get(int map, byte[] key) {
    return current().get(map, key);
  }

  @Override
  public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
    current().scan(map, from, to, reversed, visitor);
  }

  @Override
  public void setMaps(Set<Integer> maps) {
    State before = current();
    PMap<Integer, PSortedMap<byte[], byte[]>> kept = HashTreePMap.singleton(META, before.map(META));
    for (int map : maps) {
      kept = kept.plus(map, before.maps().getOrDefault(map, EMPTY));
    }
    state = new State(kept);
  }

  @Override
  public Snapshot snapshot() {
    return current();
  }

  @Override
  public Write write() {
    return new TreeWrite();
  }

  private final class TreeWrite implements Write {
    private final Map<Integer, PSortedMap<byte[], byte[]>> staged = new HashMap<>();

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
      return current().with(staged).get(map, key);
    }

    @Override
    public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
      current().with(staged).scan(map, from, to, reversed, visitor);
    }

    @Override
    public void stage(Map<Integer, ? extends Map<byte[], byte[]>> changes) {
      changes.forEach(
          (number, entries) -> {
            PSortedMap<byte[], byte[]> map = staged.computeIfAbsent(number, current()::map);
            for (Map.Entry<byte[], byte[]> change : entries.entrySet()) {
              byte[] value = change.getValue();
              map =
                  value.length == 0 ? map.minus(change.getKey()) : map.plus(change.getKey(), value);
            }
            staged.put(number, map);
          });
    }

    @Override
    public void commit(Map<Integer, ? extends Map<byte[], byte[]>> changes) {
      stage(changes);
      state = current().with(staged);
    }

    @Override
    public void close() {}
  }

  @Override
  public void sync() {}

  @Override
  public void compact(int map) {}

  @Override
  public void verifyChecksums() {}

  @Override
  public Engine.TableSize sizeOf(int map) {
    long bytes =
        current().map(map).entrySet().stream()
            .mapToLong(entry -> entry.getKey().length + entry.getValue().length)
            .sum();
    return new Engine.TableSize(bytes, 0, 0);
  }

  @Override
  public Optional<Path> directory() {
    return Optional.empty();
  }

  @Override
  public void close() {
    state = null;
  }
}
