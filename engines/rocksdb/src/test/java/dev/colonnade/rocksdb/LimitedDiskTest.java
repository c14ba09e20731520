package dev.colonnade.rocksdb;

import static dev.colonnade.engine.embedded.Storage.META;
import static dev.colonnade.rocksdb.Storages.all;
import static dev.colonnade.rocksdb.Storages.commit;
import static dev.colonnade.rocksdb.Storages.commitStaged;
import static dev.colonnade.rocksdb.Storages.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.testkit.internal.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Disks that fill up, have a quota, or have no hard links. */
@EnabledOnOs(OS.LINUX)
class LimitedDiskTest {
  @TempDir Path directory;

  private static void assertFull(ThrowingCallable write) {
    assertThatThrownBy(write)
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("is full", "make room");
  }

  @Test
  void aWriteWorksAsSoonAsALittleRoomIsMade() throws IOException, InterruptedException {
    try (Mount disk = Mount.of("tmpfs", "size=16m", "none", directory.resolve("disk"))) {
      Path place = disk.path().resolve("store");
      Path ballast = Files.write(disk.path().resolve("ballast"), new byte[4 << 20]);
      int[] written = {0};
      try (Storage storage = Storages.open(place)) {
        assertFull(
            () -> {
              for (; ; written[0]++) {
                commit(storage, fill(META, written[0], written[0] + 1, 300_000));
              }
            });
        assertThat(all(storage, META)).hasSize(written[0]);
        Files.delete(ballast);
        commit(storage, fill(META, 1000, 1001, 300_000));
        assertThat(all(storage, META)).hasSize(written[0] + 1);
      }
      // There is no room to write the log out, at this opening or the next.
      for (int opening = 1; opening <= 2; opening++) {
        try (Storage storage = Storages.open(place)) {
          assertThat(all(storage, META)).hasSize(written[0] + opening);
          commit(storage, fill(META, 1000 + opening, 1001 + opening, 4));
        }
      }
    }
  }

  @Test
  void aStoreWorksUnderAQuotaAndWithoutHardLinks() throws IOException, InterruptedException {
    Path source = directory.resolve("faults.c");
    Path library = directory.resolve("faults.so");
    Files.write(source, Resources.toByteArray(Resources.getResource(getClass(), "faults.c")));
    assumeTrue(Commands.succeeds(Commands.of("cc", "--version")), "this test needs a C compiler");
    Commands.run(Commands.of("cc", "-shared", "-fPIC", "-o", library, source));
    Path stores = Files.createDirectory(directory.resolve("stores")).toRealPath();
    Path full = directory.resolve("full");
    List<String> command =
        new ArrayList<>(
            Commands.of(
                "env", "LC_ALL=C", "LD_PRELOAD=" + library, "STORE=" + stores, "FULL=" + full));
    command.addAll(ChildJvm.command(List.of(), getClass(), stores, full));
    assertThat(Commands.run(command)).isEmpty();
  }

  /** Runs with faults.c. */
  public static void main(String[] args) throws IOException {
    Path stores = Path.of(args[0]);
    Path full = Path.of(args[1]);
    anUnfinishedWriteIsFinished(stores);
    eachKindOfWriteWorksAfterAQuota(stores.resolve("kinds"), full);
    onlyARecoveryEndsASnapshot(stores.resolve("snapshot"), full);
    aFullStoreClosesOpensAndIsRead(stores.resolve("full"), full);
  }

  private static void anUnfinishedWriteIsFinished(Path stores) throws IOException {
    Path stuck = stores.resolve("stuck");
    try (Storage storage = Storages.open(stores.resolve("live"));
        Storage.Write write = storage.write()) {
      Storages.stageNow(write, fill(META, 0, 10, 4));
      Storages.crash(stores.resolve("live"), stuck);
    }
    Path file = Storages.files(stuck.resolve("staging"), ".sst").get(0);
    assertThatThrownBy(() -> Files.createLink(stores.resolve("link"), file))
        .hasMessageContaining("not permitted");
    Files.writeString(stuck.resolve("staging/COMMIT"), file.getFileName().toString());
    try (Storage storage = Storages.open(stuck)) {
      commitStaged(storage, fill(META, 10, 20, 4));
      assertThat(all(storage, META)).hasSize(20);
      assertThat(stuck.resolve("staging")).isEmptyDirectory();
    }
  }

  private static void eachKindOfWriteWorksAfterAQuota(Path place, Path full) throws IOException {
    try (Storage storage = Storages.open(place)) {
      List<Runnable> writes =
          List.of(
              () -> storage.setMaps(Set.of(1, 2)),
              () -> commit(storage, fill(1, 0, 10, 1000)),
              () -> commitStaged(storage, fill(1, 10, 20, 1000)),
              () -> commit(storage, fill(1, 0, 5, 0)),
              () -> storage.compact(1),
              () -> storage.setMaps(Set.of(1, 3)));
      for (Runnable write : writes) {
        List<Map.Entry<Integer, Integer>> before = write == writes.get(0) ? null : all(storage, 1);
        Files.createFile(full);
        assertFull(write::run);
        assertFull(write::run);
        if (before != null) {
          assertThat(all(storage, 1)).isEqualTo(before);
        }
        Files.delete(full);
        write.run();
      }
      assertThatThrownBy(() -> all(storage, 2)).hasMessageContaining("dropped");
    }
    try (Storage storage = Storages.open(place)) {
      assertThat(all(storage, 1)).hasSize(15);
    }
  }

  private static void onlyARecoveryEndsASnapshot(Path place, Path full) throws IOException {
    try (Storage storage = Storages.open(place);
        Storage.Snapshot snapshot = storage.snapshot()) {
      Files.createFile(full);
      assertFull(() -> commit(storage, fill(META, 0, 10, 1000)));
      assertThat(all(snapshot, META)).isEmpty();
      Files.delete(full);
      commit(storage, fill(META, 10, 11, 4));
      assertThat(all(storage, META)).hasSize(1);
      assertThatThrownBy(() -> all(snapshot, META))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContaining("read again");
    }
  }

  private static void aFullStoreClosesOpensAndIsRead(Path place, Path full) throws IOException {
    try (Storage relaxed =
        RocksProvider.openStorage(place, new EngineProvider.Settings(true, false, false))) {
      commit(relaxed, fill(META, 0, 10, 1000));
      Files.createFile(full);
      assertFull(() -> commit(relaxed, fill(META, 10, 20, 1000)));
    }
    try (Storage storage = Storages.open(place)) {
      assertThat(all(storage, META)).hasSize(10);
      assertFull(() -> commit(storage, fill(META, 10, 20, 1000)));
      Files.delete(full);
      commit(storage, fill(META, 20, 21, 4));
      assertThat(all(storage, META)).hasSize(11);
    }
  }
}
