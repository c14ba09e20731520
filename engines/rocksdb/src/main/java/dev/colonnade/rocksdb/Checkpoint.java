package dev.colonnade.rocksdb;

import com.google.common.collect.Maps;
import com.google.common.io.ByteStreams;
import dev.colonnade.engine.Engine;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.OperationInterruptedException;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Opens the files of a store as they were at one moment, with no help from the process that writes
 * it, and no effect on it.
 *
 * <p>RocksDB only appends to its manifest and its commit logs, and never changes an SSTable. So a
 * moment is the length of each of the former, if the manifest stood still while they were taken.
 * Those bytes are copied to a directory of our own, and the SSTables are linked there. Once RocksDB
 * has opened them all, the writer may delete them.
 *
 * <p>RocksDB's own secondary instances will not do. They pass over a log that is deleted while they
 * read, and know nothing of a {@link Staging staged} write that some maps have and others not yet.
 */
final class Checkpoint {
  private static final Duration PAUSE = Duration.ofMillis(20);

  /** What changes before any file is deleted or ingested, and at no ordinary commit. */
  private record Version(Path manifest, long length, Set<Path> logs) {}

  private final Path shown;
  private final Path home;
  private final Path data;

  /** {@code shown} is a store's directory, as the user named it. */
  Checkpoint(Path shown) throws IOException {
    this.shown = shown;
    this.home = shown.toRealPath();
    this.data = StrayDatabase.locate(home);
  }

  /**
   * Returns what {@code opener} makes of a checkpoint, whose files are gone once it returns. If the
   * writer comes between, this starts again.
   */
  <T> T open(Function<StoreDirectory, T> opener, Duration patience) throws IOException {
    long start = System.nanoTime();
    Version first = version();
    do {
      Optional<T> opened = tryToOpen(opener);
      if (opened.isPresent()) {
        return opened.get();
      }
      pause();
    } while (System.nanoTime() - start < patience.toNanos());
    throw isHalfWritten() && first.equals(version())
        ? new StoreUnavailableException(
            "a large write to the store " + shown + " is unfinished",
            "wait for the process that makes it; if that has died, open the store for writing once")
        : new StoreUnavailableException(
            "the files of the store " + shown + " change faster than they can be opened",
            "try again, with java.io.tmpdir on the store's file system");
  }

  private <T> Optional<T> tryToOpen(Function<StoreDirectory, T> opener) throws IOException {
    byte[] marker = StoreDirectory.markerOf(home);
    Version version = version();
    Map<Path, Long> logs = Maps.toMap(version.logs(), log -> log.toFile().length());
    if (isHalfWritten() || !version.equals(version())) {
      return Optional.empty();
    }
    Path copy = Files.createTempDirectory("colonnade-snapshot").toAbsolutePath();
    try {
      for (Path table : files(".sst")) {
        link(table, copy.resolve(table.getFileName()));
      }
      for (Map.Entry<Path, Long> log : logs.entrySet()) {
        copyStart(log.getKey(), log.getValue(), copy);
      }
      copyStart(version.manifest(), version.length(), copy);
      Files.writeString(
          copy.resolve(StrayDatabase.ROOT_FILE), version.manifest().getFileName() + "\n");
      Files.write(copy.resolve(StoreDirectory.MARKER), marker);
      return Optional.of(opener.apply(StoreDirectory.ofCheckpoint(shown, home, copy)));
    } catch (IOException | ColonnadeException e) {
      if (version.equals(version())) {
        throw e;
      }
      return Optional.empty();
    } finally {
      Disk.tryToDelete(copy);
    }
  }

  private Version version() throws IOException {
    Path manifest = data.resolve(Files.readString(data.resolve(StrayDatabase.ROOT_FILE)).strip());
    return new Version(manifest, manifest.toFile().length(), Set.copyOf(files(".log")));
  }

  private boolean isHalfWritten() {
    return Files.exists(data.resolve(Engine.SCRATCH).resolve(Staging.INTENT));
  }

  private List<Path> files(String ending) {
    return StoreDirectory.files(data, ending);
  }

  /**
   * A hard link keeps the file from being deleted before it is opened, but cannot cross file
   * systems, or be made to another user's file.
   */
  private static void link(Path file, Path link) throws IOException {
    try {
      Files.createLink(link, file);
    } catch (IOException e) {
      Files.createSymbolicLink(link, file);
    }
  }

  private static void copyStart(Path file, long length, Path directory) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile());
        OutputStream out = new FileOutputStream(directory.resolve(file.getFileName()).toFile())) {
      ByteStreams.limit(in, length).transferTo(out);
    }
  }

  private static void pause() {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      throw new OperationInterruptedException();
    }
  }
}
