package dev.colonnade.rocksdb;

import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.engine.embedded.StorageReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lets tests treat a storage as maps of numbers, and look at its files. */
final class Storages {
  static final byte[] REMOVED = {};

  private Storages() {}

  static Storage open(Path place) {
    return RocksProvider.openStorage(place, new EngineProvider.Settings(true, true, false));
  }

  static byte[] bytes(int number) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
  }

  static int number(byte[] bytes) {
    return ByteBuffer.wrap(bytes).getInt();
  }

  static NavigableMap<byte[], byte[]> noChanges() {
    return new TreeMap<>(Arrays::compareUnsigned);
  }

  /** Returns changes that give each key of a range {@code size} random bytes, or remove it. */
  static Map<Integer, NavigableMap<byte[], byte[]>> fill(int map, int from, int to, int size) {
    NavigableMap<byte[], byte[]> changes = noChanges();
    Random random = new Random(from);
    for (int key = from; key < to; key++) {
      byte[] value = new byte[size];
      random.nextBytes(value);
      changes.put(bytes(key), value);
    }
    return Map.of(map, changes);
  }

  static void commit(Storage storage, Map<Integer, NavigableMap<byte[], byte[]>> changes) {
    try (Storage.Write write = storage.write()) {
      write.commit(changes);
    }
    storage.sync();
  }

  /** Stages changes, and waits until their files are written, as any read does. */
  static void stageNow(Storage.Write write, Map<Integer, NavigableMap<byte[], byte[]>> changes) {
    write.stage(changes);
    write.get(Storage.META, REMOVED);
  }

  static void commitStaged(Storage storage, Map<Integer, NavigableMap<byte[], byte[]>> changes) {
    try (Storage.Write write = storage.write()) {
      write.stage(changes);
      write.commit(Map.of());
    }
  }

  /** Returns the keys that a scan meets, each with the number that its value starts with. */
  static List<Map.Entry<Integer, Integer>> scan(
      StorageReader reader, int map, int from, int to, boolean reversed, int limit) {
    List<Map.Entry<Integer, Integer>> entries = new ArrayList<>();
    reader.scan(
        map,
        bytes(from),
        bytes(to),
        reversed,
        new StorageReader.Visitor() {
          @Override
          public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
            entries.add(Map.entry(number(key), number(value)));
            return entries.size() < limit;
          }

          @Override
          public void restart() {
            entries.clear();
          }
        });
    return entries;
  }

  static List<Map.Entry<Integer, Integer>> all(StorageReader reader, int map) {
    return scan(reader, map, 0, Integer.MAX_VALUE, /* reversed= */ false, Integer.MAX_VALUE);
  }

  static List<Path> files(Path directory, String ending) throws IOException {
    return Disk.list(directory).stream().filter(file -> file.toString().endsWith(ending)).toList();
  }

  /** Copies a store that is open and at rest, which gives what a crash would leave. */
  static Path crash(Path live, Path copy) throws IOException {
    try (Stream<Path> files = Files.walk(live)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(live.relativize(file)));
      }
    }
    return copy;
  }
}
