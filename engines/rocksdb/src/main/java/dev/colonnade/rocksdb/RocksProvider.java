package dev.colonnade.rocksdb;

import com.google.common.base.Throwables;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/** Opens the store in a directory. */
public final class RocksProvider implements EngineProvider {
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** For {@link ServiceLoader}. */
  public RocksProvider() {}

  @Override
  public boolean accepts(String location) {
    return !URL.matcher(location).lookingAt();
  }

  @Override
  public Engine open(String location, Settings settings) {
    return engineOn(openStorage(Path.of(location), settings));
  }

  @Override
  public Engine openSnapshot(String location) {
    return engineOn(openSnapshot(Path.of(location), PATIENCE));
  }

  private static Engine engineOn(Storage storage) {
    try {
      return new EmbeddedEngine(storage);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  static Storage openStorage(Path path, Settings settings) {
    loadLibrary();
    return storageIn(
        StoreDirectory.claim(path, settings.create()), settings.salvage(), settings.durable());
  }

  static Storage openSnapshot(Path path, Duration patience) {
    loadLibrary();
    try {
      StoreDirectory.checkExists(path);
      return new Checkpoint(path)
          .open(copy -> storageIn(copy, /* salvage= */ false, /* durable= */ false), patience);
    } catch (IOException e) {
      throw Failures.notOpened(path, e);
    }
  }

  private static Storage storageIn(StoreDirectory directory, boolean salvage, boolean durable) {
    try {
      return new RocksStorage(Rocks.open(directory, salvage), directory, durable);
    } catch (RuntimeException e) {
      directory.close();
      throw e;
    }
  }

  /**
   * RocksDB unpacks its library on every start, unless it finds it on {@code java.library.path}.
   */
  private static void keepLibrary(Path directory) throws IOException {
    String name = Environment.getJniLibraryFileName("rocksdb");
    try (InputStream library = RocksDB.class.getResourceAsStream("/" + name)) {
      if (library != null) {
        Path partial = directory.resolve(name + ".tmp");
        Files.copy(library, partial, StandardCopyOption.REPLACE_EXISTING);
        Files.move(partial, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private static void loadLibrary() {
    try {
      String cache = System.getProperty("colonnade.cache");
      if (cache != null) {
        keepLibrary(Path.of(cache));
      }
      RocksDB.loadLibrary();
    } catch (UnsatisfiedLinkError | IOException | RuntimeException e) {
      throw new StoreUnavailableException(
          "RocksDB's native library cannot be loaded: " + Throwables.getRootCause(e).getMessage(),
          "set ROCKSDB_SHAREDLIB_DIR to a directory that can be written and allows programs to run",
          e);
    }
  }
}
