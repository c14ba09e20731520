package dev.colonnade.rocksdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpeningTest {
  private static final Schema SCHEMA =
      Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int))");

  @TempDir Path directory;

  @Test
  void oneProcessCannotOpenAStoreTwiceUnderAnyName() {
    try (Store first = Store.open(directory.resolve("a"), SCHEMA)) {
      assertThatThrownBy(() -> Store.open(directory.resolve("./a")))
          .hasMessageContaining("already open");
      assertThatThrownBy(() -> first.cloneTo(directory.resolve("a")))
          .hasMessageContaining("already open");
      first.family("t").row(1).put(Tuple.of(2));
    }
  }

  @Test
  void aCloneOfAStoreInUseIsOneMomentAndNeverOverwrites()
      throws InterruptedException, ExecutionException {
    try (Store store =
        Store.open(
            directory.resolve("a").toString(),
            SCHEMA,
            StoreOptions.defaults().withRelaxedDurability())) {
      AtomicBoolean done = new AtomicBoolean();
      IntConsumer setAll =
          v ->
              Session.on(store)
                  .execute(
                      IntStream.range(0, 2000)
                          .mapToObj(k -> "(" + k + ", " + v + ")")
                          .collect(joining(",", "INSERT INTO t VALUES ", "")));
      setAll.accept(0);
      Future<?> writer =
          CompletableFuture.runAsync(
              () -> IntStream.iterate(1, v -> !done.get(), v -> v + 1).forEach(setAll));
      for (int i = 0; i < 5; i++) {
        assertEquals(2000, store.cloneTo(directory.resolve("clone" + i)));
        try (Store clone = Store.open(directory.resolve("clone" + i))) {
          assertThat(clone.family("t").scan().stream().map(Column::value).distinct()).hasSize(1);
        }
      }
      done.set(true);
      writer.get();
      assertThatThrownBy(() -> store.cloneTo(directory.resolve("clone0")))
          .hasMessageContaining("a store already");
    }
  }

  /** A plug-in whose version a test can change. */
  public static class Shifting implements ColumnComparator.Decodable<Long> {
    @Override
    public String name() {
      return "Shifting";
    }

    @Override
    public String version() {
      return System.getProperty("shifting.version", "1");
    }

    @Override
    public Class<Long> valueType() {
      return Long.class;
    }

    @Override
    public int compare(Long left, Long right) {
      return left.compareTo(right);
    }

    @Override
    public void encode(Long value, KeyWriter out) {
      out.writeSigned(value, Long.BYTES);
    }

    @Override
    public Long decode(KeyReader in) {
      return in.readSigned(Long.BYTES);
    }
  }

  /** A plug-in whose name a built-in type has too. */
  public static final class Inet extends Shifting {
    @Override
    public String name() {
      return "inet";
    }
  }

  private void withPlugIn(Class<?> plugIn, Runnable work) throws IOException {
    Path services = Files.createDirectories(directory.resolve("plug-in/META-INF/services"));
    Files.writeString(services.resolve(ColumnComparator.class.getName()), plugIn.getName());
    ClassLoader plain = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {directory.resolve("plug-in").toUri().toURL()}, plain)) {
      Thread.currentThread().setContextClassLoader(loader);
      work.run();
    } finally {
      Thread.currentThread().setContextClassLoader(plain);
    }
  }

  private static void createSortedBy(String type, Path place) {
    try (Store store =
        Store.open(place, Ddl.schema("CREATE COLUMN FAMILY t (COLUMN (n " + type + "))"))) {
      store.family("t").row().put(ColumnKey.of(1));
    }
  }

  private static void assertReads(Path place) {
    try (Store store = Store.open(place)) {
      assertThat(store.family("t").scan().stream().map(Column::name))
          .containsExactly(ColumnKey.of(1));
    }
  }

  @Test
  void aStoreRefusesToOpenWithoutItsComparatorAsItWas() throws IOException {
    Path place = directory.resolve("store");
    withPlugIn(
        Shifting.class,
        () -> {
          createSortedBy("shifting", place);
          System.setProperty("shifting.version", "2");
          assertThatThrownBy(() -> Store.open(place))
              .hasMessageContaining(
                  "sorted by version '1' of Shifting, and this program has version '2'");
          System.clearProperty("shifting.version");
          assertReads(place);
        });
    assertThatThrownBy(() -> Store.open(place))
        .hasMessageContainingAll("missing", "Shifting", "--classpath");
  }

  @Test
  void aBuiltInTypeNeverStandsInForAPlugInOfItsName() throws IOException {
    Path place = directory.resolve("store");
    withPlugIn(
        Inet.class,
        () -> {
          createSortedBy("inet", place);
          assertReads(place);
        });
    assertThatThrownBy(() -> Store.open(place)).hasMessageContaining("version '1' of inet");
  }
}
