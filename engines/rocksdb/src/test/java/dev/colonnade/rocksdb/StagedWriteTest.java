package dev.colonnade.rocksdb;

import static dev.colonnade.rocksdb.Storages.REMOVED;
import static dev.colonnade.rocksdb.Storages.all;
import static dev.colonnade.rocksdb.Storages.bytes;
import static dev.colonnade.rocksdb.Storages.fill;
import static dev.colonnade.rocksdb.Storages.number;
import static dev.colonnade.rocksdb.Storages.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.engine.embedded.StorageReader;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A write reads what it has staged. */
class StagedWriteTest {
  private static final int KEYS = 300;

  @TempDir Path directory;

  /** What the maps should hold. */
  private record Model(Random random, NavigableMap<Integer, NavigableMap<Integer, Integer>> maps) {
    Model copy() {
      Model copy = new Model(random, new TreeMap<>());
      maps.forEach((map, entries) -> copy.maps.put(map, new TreeMap<>(entries)));
      return copy;
    }

    int anyMap() {
      return List.copyOf(maps.keySet()).get(random.nextInt(maps.size()));
    }

    /** Makes some changes, in ranges that sometimes overlap earlier ones, and returns them. */
    Map<Integer, NavigableMap<byte[], byte[]>> change() {
      Map<Integer, NavigableMap<byte[], byte[]>> changes = new HashMap<>();
      for (int range = random.nextInt(3); range > 0; range--) {
        int map = anyMap();
        NavigableMap<byte[], byte[]> changed =
            changes.computeIfAbsent(map, unused -> Storages.noChanges());
        int from = random.nextInt(KEYS);
        int width = 1 + random.nextInt(KEYS / 3);
        for (int count = random.nextInt(40); count > 0; count--) {
          int key = from + random.nextInt(width);
          if (random.nextInt(3) == 0) {
            maps.get(map).remove(key);
            changed.put(bytes(key), REMOVED);
          } else {
            maps.get(map).put(key, random.nextInt());
            changed.put(bytes(key), bytes(maps.get(map).get(key)));
          }
        }
      }
      return changes;
    }

    void checkSome(StorageReader reader) {
      int map = anyMap();
      int from = random.nextInt(KEYS);
      byte[] value = reader.get(map, bytes(from));
      assertEquals(maps.get(map).get(from), value == null ? null : number(value));

      int to = from + 1 + random.nextInt(KEYS / 3);
      boolean reversed = random.nextBoolean();
      int limit = 1 + random.nextInt(40);
      NavigableMap<Integer, Integer> range = maps.get(map).subMap(from, true, to, false);
      assertEquals(
          (reversed ? range.descendingMap() : range).entrySet().stream().limit(limit).toList(),
          scan(reader, map, from, to, reversed, limit));
    }

    void checkAll(StorageReader reader) {
      maps.forEach(
          (map, entries) -> assertEquals(List.copyOf(entries.entrySet()), all(reader, map)));
    }
  }

  private static Model newModel(int seed, Storage storage) {
    Model model = new Model(new Random(seed), new TreeMap<>());
    model.maps().put(Storage.META, new TreeMap<>());
    model.maps().put(1, new TreeMap<>());
    storage.setMaps(model.maps().keySet());
    return model;
  }

  static IntStream seeds() {
    return IntStream.range(0, Rounds.of(2, 200));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aWriteAgreesWithAModel(int seed) {
    Model committed;
    try (Storage storage = Storages.open(directory)) {
      committed = newModel(seed, storage);
      Random random = committed.random();
      int nextMap = 2;
      for (int round = 0; round < 5; round++) {
        Model staged = committed.copy();
        try (Storage.Write write = storage.write()) {
          for (int step = 0; step < 12; step++) {
            if (random.nextInt(12) == 0) {
              int dropped = staged.maps().size() > 2 ? staged.anyMap() : Storage.META;
              for (Model model : List.of(committed, staged)) {
                model.maps().keySet().removeIf(map -> map == dropped && map != Storage.META);
                model.maps().put(nextMap, new TreeMap<>());
              }
              nextMap++;
              storage.setMaps(staged.maps().keySet());
            }
            write.stage(staged.change());
            for (int reads = random.nextInt(4); reads > 0; reads--) {
              staged.checkSome(write);
              committed.checkSome(storage);
            }
          }
          staged.checkAll(write);
          if (random.nextInt(3) > 0) {
            write.commit(staged.change());
            committed = staged;
          }
        }
        committed.checkAll(storage);
        assertThat(directory.resolve("staging")).isEmptyDirectory();
      }
    }
    try (Storage storage = Storages.open(directory)) {
      committed.checkAll(storage);
    }
  }

  @Test
  void aCrashDiscardsAWriteBeforeItsIntentAndFinishesItAfter() throws IOException {
    Path live = directory.resolve("live");
    Model before;
    Model after;
    try (Storage storage = Storages.open(live);
        Storage.Write write = storage.write()) {
      before = newModel(0, storage);
      Storages.commit(storage, before.change());
      after = before.copy();
      IntStream.range(0, 30).forEach(unused -> Storages.stageNow(write, after.change()));
      Storages.crash(live, directory.resolve("early"));
      Storages.crash(live, directory.resolve("late"));
    }
    Files.createDirectories(directory.resolve("early/staging/index-9/part"));
    Files.write(
        directory.resolve("late/staging/COMMIT"),
        Storages.files(directory.resolve("late/staging"), ".sst").stream()
            .map(file -> file.getFileName().toString())
            .sorted(Comparator.comparing(name -> Integer.valueOf(name.replaceAll(".*-|\\..*", ""))))
            .toList());
    Map.of("early", before, "late", after)
        .forEach(
            (name, model) -> {
              try (Storage storage = Storages.open(directory.resolve(name))) {
                model.checkAll(storage);
                assertThat(directory.resolve(name).resolve("staging")).isEmptyDirectory();
              }
            });
  }

  @Test
  void aScanThatStartsAgainBehindDeadKeysMeetsEachChangeOnce() {
    try (Storage storage = Storages.open(directory);
        Storage.Write write = storage.write()) {
      Storages.commit(storage, fill(Storage.META, 0, 5000, 4));
      Storages.commit(storage, fill(Storage.META, 2, 4999, 0));
      write.stage(fill(Storage.META, 0, 1, 4));
      write.stage(fill(Storage.META, 3000, 3001, 4));
      assertThat(all(write, Storage.META)).map(Map.Entry::getKey).containsExactly(0, 1, 3000, 4999);
    }
  }

  @Test
  void aLoadThatReadsAheadOfWhatItStagedCopiesNothing() throws IOException {
    try (Storage storage = Storages.open(directory);
        Storage.Write write = storage.write()) {
      for (int from = 0; from < 50; from += 10) {
        assertNull(write.get(Storage.META, bytes(from)));
        assertThat(scan(write, Storage.META, from, 99, /* reversed= */ false, 1)).isEmpty();
        Storages.stageNow(write, fill(Storage.META, from, from + 10, 4));
      }
      assertThat(Disk.list(directory.resolve("staging"))).hasSize(5).allMatch(Files::isRegularFile);
    }
  }

  @Test
  void aWriteThatFailedToStageCanNeverBeCommitted() throws IOException {
    try (Storage storage = Storages.open(directory);
        Storage.Write write = storage.write()) {
      Files.delete(directory.resolve("staging"));
      write.stage(fill(Storage.META, 0, 5, 4));
      assertThatThrownBy(() -> all(write, Storage.META)).isInstanceOf(ColonnadeException.class);
      Files.createDirectory(directory.resolve("staging"));
      assertThatThrownBy(() -> write.commit(fill(Storage.META, 5, 6, 4)))
          .isInstanceOf(ColonnadeException.class);
      assertThat(all(storage, Storage.META)).isEmpty();
    }
  }

  @Test
  void aMapThatDoesNotExistTakesNoChanges() {
    try (Storage storage = Storages.open(directory);
        Storage.Write write = storage.write()) {
      assertThatThrownBy(() -> write.stage(fill(7, 0, 1, 4)))
          .isInstanceOf(StoreUnavailableException.class);
    }
  }

  @Test
  void aWriteThatOutlivesItsStorageTouchesNothingOfTheNext() {
    Storage.Write orphan;
    try (Storage storage = Storages.open(directory)) {
      orphan = storage.write();
      orphan.stage(fill(Storage.META, 0, 5, 4));
      assertThat(all(orphan, Storage.META)).hasSize(5);
    }
    assertThat(directory.resolve("staging")).isEmptyDirectory();
    assertThatThrownBy(() -> all(orphan, Storage.META)).hasMessage("the store is closed");
    try (Storage storage = Storages.open(directory);
        Storage.Write write = storage.write()) {
      write.stage(fill(Storage.META, 0, 3, 4));
      orphan.close();
      write.commit(Map.of());
      assertThat(all(storage, Storage.META)).hasSize(3);
    }
  }

  /** Stages files that all overlap, reads among them, and commits. */
  public static void main(String[] args) {
    int files = Integer.parseInt(args[1]);
    int perFile = 50_000;
    try (Storage storage = Storages.open(Path.of(args[0]));
        Storage.Write write = storage.write()) {
      Random random = new Random(0);
      for (int file = 0; file < files; file++) {
        NavigableMap<byte[], byte[]> changes = Storages.noChanges();
        for (int i = 0; i < perFile; i++) {
          changes.put(bytes(i * files + file), bytes(file));
        }
        write.stage(Map.of(Storage.META, changes));
        for (int read = 0; read < 200; read++) {
          int key = random.nextInt(perFile) * files + random.nextInt(file + 1);
          assertEquals(key % files, number(write.get(Storage.META, bytes(key))));
          assertEquals(
              List.of(Map.entry(key, key % files)),
              scan(write, Storage.META, 0, key + 1, /* reversed= */ true, 1));
        }
      }
      write.commit(Map.of());
      assertEquals(files - 1, number(storage.get(Storage.META, bytes(files * perFile - 1))));
    }
  }

  @Test
  void aWriteMayBeLargerThanTheHeap() throws IOException, InterruptedException {
    List<String> command = ChildJvm.command(List.of("-Xmx32m"), getClass(), directory, 20);
    assertThat(Commands.run(command)).isEmpty();
  }
}
