package dev.colonnade.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class ReadOnlyTest {
  @TempDir Path directory;

  /** A store with one record in an SSTable and one in its commit log. */
  private Path place;

  private Mount mount;

  @BeforeEach
  void makeStore() throws IOException {
    Path live = directory.resolve("live");
    try (Store store =
        Store.open(live, Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int))"))) {
      Session.on(store).execute("INSERT INTO t VALUES (1, 1)");
      store.compact();
      Session.on(store).execute("INSERT INTO t VALUES (2, 2)");
      place = Storages.crash(live, directory.resolve("store"));
    }
  }

  @AfterEach
  void restore() throws IOException {
    place.toFile().setWritable(true);
    if (mount != null) {
      mount.close();
    }
  }

  private Path mounted() throws IOException, InterruptedException {
    mount = Mount.of("none", "bind,ro", place, directory.resolve("mount"));
    return mount.path();
  }

  /** Permissions do not bind root, who can mount instead. */
  private Path readOnly() throws IOException, InterruptedException {
    place.toFile().setWritable(false);
    return Files.isWritable(place) ? mounted() : place;
  }

  @Test
  void itIsReadVerifiedAndClonedButNotWritten() throws IOException, InterruptedException {
    try (Store store = Store.open(readOnly())) {
      assertEquals(2, store.family("t").scan().count());
      assertEquals(List.of(), store.verify().problems());
      assertEquals(2, store.cloneTo(directory.resolve("clone")));
      for (String write :
          List.of(
              "INSERT INTO t VALUES (3, 3)",
              "CREATE COLUMN FAMILY u (KEY (k int))",
              "DROP COLUMN FAMILY t")) {
        assertThatThrownBy(() -> Session.on(store).execute(write))
            .isInstanceOf(StoreUnavailableException.class)
            .hasMessageContaining("is read-only");
      }
      assertEquals(2, store.family("t").scan().count());
    }
  }

  @Test
  void theStorageSaysSoAndRefusesEveryChange() throws IOException, InterruptedException {
    try (Storage storage = Storages.open(readOnly());
        Storage.Write write = storage.write()) {
      assertFalse(storage.isWritable());
      assertThat(Storages.all(write, 1)).hasSize(2);
      for (Runnable change :
          List.<Runnable>of(
              () -> write.stage(Storages.fill(1, 0, 1, 4)),
              () -> write.commit(Storages.fill(1, 0, 1, 4)),
              () -> storage.setMaps(Set.of(1, 2)),
              () -> storage.compact(1))) {
        assertThatThrownBy(change::run).hasMessageContaining("is read-only");
      }
    }
  }

  @Test
  void aLostLogIsStillNoticed() throws IOException, InterruptedException {
    for (Path log : Storages.files(place, ".log")) {
      Files.delete(log);
    }
    Path readOnly = readOnly();
    assertThatThrownBy(() -> Store.open(readOnly)).isInstanceOf(DamagedDataException.class);
  }

  @Test
  void halfOfALargeWriteIsNeverShown() throws IOException, InterruptedException {
    Files.writeString(place.resolve("staging/COMMIT"), "1-0.sst");
    Path readOnly = readOnly();
    assertThatThrownBy(() -> Store.open(readOnly)).hasMessageContainingAll("unfinished", "copy");
  }

  /** Prints whether each store opens. */
  public static void main(String[] places) {
    for (String place : places) {
      try (Store store = Store.open(Path.of(place))) {
        System.out.println(store.family("t").scan().count() + " records");
      } catch (StoreUnavailableException e) {
        System.out.println(e.problem().replace("the store " + place + " ", ""));
      }
    }
  }

  private List<String> openElsewhere(Object... places) throws IOException, InterruptedException {
    return Commands.run(ChildJvm.command(List.of(), getClass(), places)).lines().toList();
  }

  @Test
  void aReaderAndAWriterOnAnotherMountKeepEachOtherOut() throws IOException, InterruptedException {
    Path readOnly = mounted();
    try (Storage writer = Storages.open(place)) {
      assertThat(writer.isWritable()).isTrue();
      assertThatThrownBy(() -> Store.open(readOnly)).hasMessageContaining("already open");
      assertThat(openElsewhere(readOnly)).containsExactly("is in use by another process");
    }
    try (Storage reader = Storages.open(readOnly)) {
      assertThat(reader.isWritable()).isFalse();
      assertThat(openElsewhere(place, readOnly))
          .containsExactly("is in use by another process", "2 records");
    }
  }
}
