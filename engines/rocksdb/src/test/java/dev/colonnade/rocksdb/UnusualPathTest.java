package dev.colonnade.rocksdb;

import static dev.colonnade.rocksdb.Storages.all;
import static dev.colonnade.rocksdb.Storages.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The data are in the directory that was named, whatever JNI makes of its name. */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "sun.jnu.encoding", matches = "UTF-8")
class UnusualPathTest {
  private static final String NAME = "scores🎮.db";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {NAME, "🎮/scores", "é 100% 得点"})
  void theDataAreInTheDirectoryNamed(String name) throws IOException {
    Path place = directory.resolve(name);
    try (Storage storage = Storages.open(place);
        Storage.Write write = storage.write()) {
      write.stage(fill(Storage.META, 0, 10, 4));
      assertThat(all(write, Storage.META)).hasSize(10);
      write.commit(fill(Storage.META, 10, 20, 4));
    }
    assertThat(Disk.list(directory)).hasSize(1);
    try (Storage storage = Storages.open(Files.move(place, directory.resolve("plain")))) {
      assertThat(all(storage, Storage.META)).hasSize(20);
    }
  }

  @Test
  void soAreThoseOfAClone() throws IOException {
    try (Store store =
        Store.inMemory(Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int))"))) {
      store.family("t").row(1).put(Tuple.of(2));
      store.cloneTo(directory.resolve(NAME));
    }
    try (Store store = Store.open(Files.move(directory.resolve(NAME), directory.resolve("a")))) {
      assertThat(store.family("t").scan().count()).isOne();
    }
  }

  @Test
  void aFailureNamesTheRealFile() throws IOException {
    Path place = directory.resolve(NAME);
    try (Storage storage = Storages.open(place)) {
      Storages.commit(storage, fill(Storage.META, 0, 10, 4));
    }
    Path table = Storages.files(place, ".sst").get(0).toRealPath();
    Files.delete(table);
    assertThatThrownBy(() -> Storages.open(place)).hasMessageContaining(table.toString());
  }

  /** Leaves a store's marker at home, and its SSTable and commit log under the garbled name. */
  private Path strayStore() throws IOException {
    Path stray = Path.of(URI.create(directory.toUri() + "scores%ED%A0%BC%ED%BE%AE.db"));
    try (Storage storage = Storages.open(directory.resolve("live"))) {
      Storages.commitStaged(storage, fill(Storage.META, 0, 10, 4));
      Storages.commit(storage, fill(Storage.META, 10, 20, 4));
      Storages.crash(directory.resolve("live"), stray);
    }
    Path home = Files.createDirectory(directory.resolve(NAME));
    Files.move(stray.resolve("COLONNADE"), home.resolve("COLONNADE"));
    Files.move(stray.resolve("staging"), home.resolve("staging"));
    return stray;
  }

  private void assertOpensWhole(Path place) {
    try (Storage storage = Storages.open(place)) {
      assertThat(all(storage, Storage.META)).hasSize(20);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 100})
  void aStrayDatabaseIsBroughtHomeThoughAMoveWasInterrupted(int moved) throws IOException {
    Path stray = strayStore();
    Path home = directory.resolve(NAME);
    for (Path file :
        Disk.list(stray).stream().filter(file -> !file.endsWith("CURRENT")).limit(moved).toList()) {
      Files.move(file, home.resolve(file.getFileName()));
    }
    assertOpensWhole(home);
    assertThat(stray).doesNotExist();
    assertOpensWhole(Files.move(home, directory.resolve("plain")));
  }

  @Test
  void aStrayDatabaseIsBroughtToAnotherFileSystem() throws IOException, InterruptedException {
    Path stray = strayStore();
    byte[] marker = Files.readAllBytes(directory.resolve(NAME).resolve("COLONNADE"));
    try (Mount home = Mount.of("tmpfs", "size=8m", "none", directory.resolve(NAME))) {
      Files.write(home.path().resolve("COLONNADE"), marker);
      assertOpensWhole(home.path());
      assertThat(stray).doesNotExist();
    }
  }

  @Test
  void aStrayDatabaseThatCannotBeMovedIsReadInPlace() throws IOException, InterruptedException {
    strayStore();
    try (Mount mount = Mount.of("none", "bind,ro", directory, directory.resolve("mount"))) {
      assertOpensWhole(mount.path().resolve(NAME));
    }
  }

  @Test
  void aNewStoreDoesNotTakeTheDataOfOneThatWasDeleted() throws IOException {
    Path stray = strayStore();
    List<Path> files = Disk.list(stray);
    Disk.delete(directory.resolve(NAME));
    for (int opening = 0; opening < 2; opening++) {
      try (Storage storage = Storages.open(directory.resolve(NAME))) {
        assertThat(all(storage, Storage.META)).isEmpty();
      }
    }
    assertThat(Disk.list(stray)).hasSameElementsAs(files);
  }
}
