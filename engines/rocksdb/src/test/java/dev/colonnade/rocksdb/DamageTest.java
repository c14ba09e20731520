package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ColumnKey;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is wrong with the disk gives an error that names the cause, never fewer records. */
class DamageTest {
  private static final Schema SCHEMA =
      Ddl.schema("CREATE COLUMN FAMILY t (COLUMN (n int), VALUE (v blob))");
  private static final int RECORDS = 400;

  @TempDir Path directory;

  private static void write(Store store, int n, int size) {
    byte[] value = new byte[size];
    new Random(n).nextBytes(value);
    store.family("t").row().put(ColumnKey.of(n), Tuple.of(value));
  }

  /** Returns a store whose writes are all in its commit log, as after a crash. */
  private Path crashedStore() throws IOException {
    Path live = directory.resolve("live");
    try (Store store = Store.open(live, SCHEMA)) {
      IntStream.range(0, RECORDS).forEach(n -> write(store, n, 100));
      return copyOf(live);
    }
  }

  private Path copyOf(Path live) throws IOException {
    Path crashed = Files.createDirectory(directory.resolve("crashed"));
    try (Stream<Path> files = Files.list(live)) {
      for (Path file : files.toList()) {
        Files.copy(file, crashed.resolve(file.getFileName()));
      }
    }
    return crashed;
  }

  private static Path largest(Path store, String ending) throws IOException {
    try (Stream<Path> files = Files.list(store)) {
      return files
          .filter(file -> file.toString().endsWith(ending))
          .max(Comparator.comparingLong(file -> file.toFile().length()))
          .orElseThrow();
    }
  }

  private static long count(Path place, StoreOptions options) {
    try (Store store = Store.open(place.toString(), options)) {
      return store.family("t").scan().count();
    }
  }

  @Test
  void aLogThatEndsInAnUnacknowledgedWriteOpensWhole() throws IOException {
    Path store = crashedStore();
    Files.write(
        largest(store, ".log"), new byte[] {1, 2, 3, 4, 100, 0, 1, 9}, StandardOpenOption.APPEND);
    assertEquals(RECORDS, count(store, StoreOptions.defaults()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a flipped bit", "a cut tail", "zeros"})
  void aDamagedLogIsRefusedUntouchedUntilItIsSalvaged(String damage) throws IOException {
    Path store = crashedStore();
    Path log = largest(store, ".log");
    byte[] bytes = Files.readAllBytes(log);
    switch (damage) {
      case "a flipped bit" -> bytes[bytes.length / 2] ^= 1;
      case "zeros" -> Arrays.fill(bytes, bytes.length - 4096, bytes.length, (byte) 0);
      default -> bytes = Arrays.copyOf(bytes, bytes.length - 10);
    }
    Files.write(log, bytes);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> Store.open(store))
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContaining("commit log");
    }
    assertThat(log).hasBinaryContent(bytes);
    long salvaged = count(store, StoreOptions.defaults().withSalvage());
    assertThat(salvaged)
        .isBetween(RECORDS / 3L, RECORDS - 1L)
        .isEqualTo(count(store, StoreOptions.defaults()));
  }

  /** Each record of this log fills a block, so no record spans the hole for RocksDB to miss. */
  @Test
  void aHoleOfWholeRecordsIsRefusedAndASalvageStopsAtIt() throws IOException {
    int block = 32 << 10;
    Path live = directory.resolve("live");
    Path crashed;
    try (Store store = Store.open(live, SCHEMA)) {
      Path log = largest(live, ".log");
      write(store, 0, 1000);
      long before = Files.size(log);
      write(store, 1, 1000);
      int overhead = (int) (Files.size(log) - before) - 1000;
      // Beyond 16 KiB, the length of a value takes one more byte.
      write(store, 2, block - (int) Files.size(log) - overhead - 1);
      write(store, 3, block - overhead - 1);
      assertEquals(2 * block, Files.size(log));
      write(store, 4, 1000);
      crashed = copyOf(live);
    }
    Path log = largest(crashed, ".log");
    byte[] bytes = Files.readAllBytes(log);
    Arrays.fill(bytes, block, block + 512, (byte) 0);
    Files.write(log, bytes);

    assertThatThrownBy(() -> Store.open(crashed))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("zeros at byte " + block);
    assertEquals(3, count(crashed, StoreOptions.defaults().withSalvage()));
  }

  @Test
  void aUsersOwnLogInTheStoreIsLeftAlone() throws IOException {
    Path store = crashedStore();
    byte[] notes = "imported".repeat(9000).getBytes(StandardCharsets.UTF_16);
    Path own = Files.write(store.resolve("import.log"), notes);
    assertEquals(RECORDS, count(store, StoreOptions.defaults()));
    assertEquals(RECORDS, count(store, StoreOptions.defaults().withSalvage()));
    assertThat(own).hasBinaryContent(notes);
  }

  @Test
  void aMissingLogIsRefused() throws IOException {
    Path store = crashedStore();
    Files.delete(largest(store, ".log"));
    assertThatThrownBy(() -> Store.open(store))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("commit log");
  }

  @Test
  void aFlippedBitInAnSstableFailsTheReadAndTheCheck() throws IOException {
    Path place = crashedStore().resolveSibling("live");
    Path table = largest(place, ".sst");
    byte[] bytes = Files.readAllBytes(table);
    bytes[bytes.length / 2] ^= 1;
    Files.write(table, bytes);
    try (Store store = Store.open(place)) {
      assertThatThrownBy(() -> store.family("t").scan().count())
          .isInstanceOf(DamagedDataException.class)
          .hasMessageContainingAll("checksum", table.getFileName().toString());
      assertThat(store.verify().problems())
          .isNotEmpty()
          .allMatch(problem -> problem.contains("checksum"));
      assertThatThrownBy(() -> store.cloneTo(directory.resolve("clone")))
          .isInstanceOf(DamagedDataException.class);
    }
    assertThatThrownBy(() -> Store.open(directory.resolve("clone"), SCHEMA))
        .hasMessageContaining("clone that was not completed");
  }

  @Test
  void aStoreThatLostItsRootFileIsNotStartedAfresh() throws IOException {
    Path place = crashedStore().resolveSibling("live");
    Files.delete(place.resolve("CURRENT"));
    assertThatThrownBy(() -> Store.open(place, SCHEMA))
        .isInstanceOf(ColonnadeException.class)
        .hasMessageContaining("CURRENT");
    assertThat(largest(place, ".sst")).isNotEmptyFile();
  }

  /** Writes until it cannot, and prints how many writes were acknowledged and why it stopped. */
  public static void main(String[] args) {
    Store store = Store.open(Path.of(args[0]), SCHEMA);
    for (int n = 0; ; n++) {
      try {
        write(store, n, 1 << 20);
      } catch (StoreUnavailableException e) {
        System.out.println(n + " " + e.problem());
        return;
      }
    }
  }

  /** A limit on the size of files fails a write as a full disk does, and needs no privileges. */
  @Test
  void aFullDiskRefusesTheWriteAndLosesNothing() throws IOException, InterruptedException {
    Path place = directory.resolve("store");
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f 61440 && exec \"$@\"", "sh"));
    command.addAll(ChildJvm.command(List.of(), DamageTest.class, place));
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String said = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, child.waitFor());
    assertThat(said).contains("is full");
    assertThat(count(place, StoreOptions.defaults()))
        .isPositive()
        .isEqualTo(Long.parseLong(said.substring(0, said.indexOf(' '))));
  }
}
