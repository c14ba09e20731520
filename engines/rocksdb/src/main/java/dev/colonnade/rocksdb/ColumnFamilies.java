package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.engine.embedded.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * The column family of each map. Thread-safe, but a map must not be in use when it is retired.
 *
 * <p>Each call that creates or drops column families makes RocksDB write and parse the options of
 * them all, so a series of such calls is quadratic. Hence they are created ahead, and dropped
 * behind, in batches that grow with their number. After a crash both kinds are maps again, which
 * the next {@link Storage#setMaps} drops.
 */
final class ColumnFamilies {
  private static final String PREFIX = "table-";

  /** There is at most one spare, and one retired, column family for this many that are in use. */
  private static final int SLACK = 4;

  private final RocksDB db;
  private final ColumnFamilyOptions options;
  private final Map<Integer, ColumnFamilyHandle> live = new ConcurrentHashMap<>();
  private final Map<Integer, ColumnFamilyHandle> spare = new HashMap<>();
  private final Map<Integer, ColumnFamilyHandle> retired = new HashMap<>();
  private int creations;

  ColumnFamilies(RocksDB db, ColumnFamilyOptions options, List<ColumnFamilyHandle> handles)
      throws RocksDBException {
    this.db = db;
    this.options = options;
    for (ColumnFamilyHandle handle : handles) {
      String name = new String(handle.getName(), UTF_8);
      live.put(
          name.startsWith(PREFIX)
              ? Integer.parseInt(name.substring(PREFIX.length()))
              : Storage.META,
          handle);
    }
  }

  ColumnFamilyHandle get(int map) {
    ColumnFamilyHandle handle = live.get(map);
    if (handle == null) {
      throw Storage.dropped();
    }
    return handle;
  }

  boolean has(int map) {
    return live.containsKey(map);
  }

  Set<Integer> numbers() {
    return ImmutableSet.copyOf(live.keySet());
  }

  List<ColumnFamilyHandle> handles() {
    return List.copyOf(live.values());
  }

  /** Makes those of these maps that are missing, empty. */
  synchronized void create(Set<Integer> maps) throws RocksDBException {
    Set<Integer> missing = Sets.difference(maps, live.keySet()).immutableCopy();
    if (!Collections.disjoint(retired.keySet(), missing)) {
      dropRetired();
    }
    List<Integer> batch = new ArrayList<>(Sets.difference(missing, spare.keySet()));
    if (!batch.isEmpty()) {
      batch.addAll(numbersAfter(Collections.max(batch)));
      List<ColumnFamilyHandle> handles =
          db.createColumnFamilies(
              options, Lists.transform(batch, map -> (PREFIX + map).getBytes(UTF_8)));
      for (int i = 0; i < batch.size(); i++) {
        spare.put(batch.get(i), handles.get(i));
      }
    }
    missing.forEach(map -> live.put(map, requireNonNull(spare.remove(map))));
    creations++;
  }

  /** Maps are numbered in order. A program that creates only a few pays for no spare ones. */
  private List<Integer> numbersAfter(int last) {
    List<Integer> numbers = new ArrayList<>();
    int wanted = Math.min(creations / 2, live.size() / SLACK) - spare.size();
    for (int map = last + 1; map > last && numbers.size() < wanted; map++) {
      if (!has(map) && !spare.containsKey(map) && !retired.containsKey(map)) {
        numbers.add(map);
      }
    }
    return numbers;
  }

  /** Makes these maps cease to exist, without touching the disk. */
  synchronized void retire(Set<Integer> maps) {
    maps.forEach(map -> retired.put(map, requireNonNull(live.remove(map))));
  }

  /** Drops the retired column families if they are many, or if that frees any file. */
  synchronized void dropRetiredIfWorthwhile() throws RocksDBException {
    boolean worthwhile = retired.size() > live.size() / SLACK;
    for (ColumnFamilyHandle handle : retired.values()) {
      worthwhile = worthwhile || db.getLongProperty(handle, "rocksdb.live-sst-files-size") > 0;
    }
    if (worthwhile) {
      dropRetired();
    }
  }

  /** Drops every column family that is no map. */
  synchronized void dropUnused() throws RocksDBException {
    retired.putAll(spare);
    spare.clear();
    dropRetired();
  }

  private void dropRetired() throws RocksDBException {
    if (!retired.isEmpty()) {
      db.dropColumnFamilies(List.copyOf(retired.values()));
      // Not destroyColumnFamilyHandle, which searches all the handles for each.
      retired.values().forEach(ColumnFamilyHandle::close);
      retired.clear();
    }
  }
}
