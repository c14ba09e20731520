package dev.colonnade.rocksdb;

import static dev.colonnade.rocksdb.Storages.all;
import static dev.colonnade.rocksdb.Storages.commit;
import static dev.colonnade.rocksdb.Storages.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ContiguousSet;
import dev.colonnade.engine.embedded.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

class ManyMapsTest {
  @TempDir Path directory;

  @Test
  void smallWritesToManyMapsStayInMemory() throws IOException {
    try (Storage storage = Storages.open(directory)) {
      storage.setMaps(ContiguousSet.closed(1, 250));
      for (int round = 0; round < 2; round++) {
        for (int map = 1; map <= 250; map++) {
          try (Storage.Write write = storage.write()) {
            write.commit(fill(map, round * 8, round * 8 + 8, 1000));
          }
        }
      }
      assertThat(Storages.files(directory, ".sst")).isEmpty();
    }
    assertThat(Storages.files(directory, ".sst")).hasSize(250);
  }

  /** Each version of RocksDB's OPTIONS file has a new name, and costs as much as there are maps. */
  @Test
  void mapsThatComeAndGoOneByOneRewriteTheOptionsSeldom() throws IOException, RocksDBException {
    Set<Path> versions = new HashSet<>();
    try (Storage storage = Storages.open(directory)) {
      for (int step = 1; step < 400; step++) {
        int last = Math.min(step, 400 - step);
        storage.setMaps(ContiguousSet.closed(1, last));
        assertThat(all(storage, last)).isEmpty();
        assertThatThrownBy(() -> all(storage, last + 1)).hasMessageContaining("dropped");
        versions.addAll(Disk.list(directory));
      }
    }
    assertThat(versions)
        .filteredOn(file -> file.toString().contains("OPTIONS"))
        .hasSizeLessThan(60);
    assertThat(columnFamilies()).isEqualTo(2);
  }

  private int columnFamilies() throws RocksDBException {
    try (Options options = new Options()) {
      return RocksDB.listColumnFamilies(options, directory.toString()).size();
    }
  }

  @Test
  void aDroppedMapFreesItsFilesAtOnceAndComesBackEmpty() throws IOException {
    try (Storage storage = Storages.open(directory)) {
      storage.setMaps(ContiguousSet.closed(1, 20));
      Storages.commitStaged(storage, fill(20, 0, 5, 4));
      commit(storage, fill(19, 0, 5, 4));
      storage.setMaps(ContiguousSet.closed(1, 19));
      assertThat(Storages.files(directory, ".sst")).isEmpty();
      storage.setMaps(ContiguousSet.closed(1, 18));
      storage.setMaps(ContiguousSet.closed(1, 20));
      assertThat(all(storage, 19)).isEmpty();
      assertThat(all(storage, 20)).isEmpty();
    }
  }
}
