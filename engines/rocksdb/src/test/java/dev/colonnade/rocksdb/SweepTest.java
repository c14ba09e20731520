package dev.colonnade.rocksdb;

import static dev.colonnade.engine.embedded.Storage.META;
import static dev.colonnade.rocksdb.Storages.fill;
import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.engine.embedded.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
  private static final int FILES = 5;
  private static final int KEYS_A_FILE = 3000;
  private static final int END = FILES * KEYS_A_FILE;
  private static final int DEAD = 2000;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(60)
  void deadKeysAtOneEndHaveOnlyThatEndRewritten(boolean reversed)
      throws IOException, InterruptedException {
    List<Path> tables = new ArrayList<>();
    try (Storage storage = Storages.open(directory)) {
      for (int from = 0; from < END; from += KEYS_A_FILE) {
        Storages.commitStaged(storage, fill(META, from, from + KEYS_A_FILE, 4));
      }
      Storages.files(directory, ".sst").stream().sorted().forEach(tables::add);
      Path littered = tables.remove(reversed ? FILES - 1 : 0);
      Storages.commit(storage, reversed ? fill(META, END - DEAD, END, 0) : fill(META, 0, DEAD, 0));

      assertThat(Storages.scan(storage, META, 0, END, reversed, 1))
          .map(Map.Entry::getKey)
          .containsExactly(reversed ? END - DEAD - 1 : DEAD);
      while (Files.exists(littered)) {
        Thread.sleep(10);
      }
    }
    assertThat(tables).hasSize(FILES - 1).allMatch(Files::exists);
  }

  /** A table must be some hundreds of megabytes to show this. */
  @Test
  @EnabledIfSystemProperty(named = "colonnade.slow", matches = "true")
  @Timeout(300)
  void aLongQueueIsNotRewrittenThoughBothItsEndsChange() throws IOException, InterruptedException {
    List<Path> tables = new ArrayList<>();
    try (Storage storage = Storages.open(directory)) {
      for (int from = 0; from < END; from += KEYS_A_FILE) {
        Storages.commitStaged(storage, fill(META, from, from + KEYS_A_FILE, 25_000));
      }
      Storages.files(directory, ".sst").stream().sorted().forEach(tables::add);
      Path littered = tables.remove(0);
      Storages.commit(storage, fill(META, 0, DEAD, 0));
      Storages.commit(storage, fill(META, END, END + 1, 4));

      assertThat(Storages.scan(storage, META, 0, END + 1, /* reversed= */ false, 1)).hasSize(1);
      while (Files.exists(littered)) {
        Thread.sleep(10);
      }
    }
    assertThat(tables).hasSize(FILES - 1).allMatch(Files::exists);
  }
}
