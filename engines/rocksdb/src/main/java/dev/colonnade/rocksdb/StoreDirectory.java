package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreInUseException;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The directory of a store, which no other process writes until it is closed.
 *
 * <p>Its file {@code COLONNADE} marks it as a store, carries the lock, and holds the number of the
 * last write that was acknowledged. RocksDB takes a commit log that was cut short for one that was
 * being written; that number tells the two apart.
 */
final class StoreDirectory implements AutoCloseable {
  static final String MARKER = "COLONNADE";
  private static final String HEADING = "Colonnade store\nlast acknowledged write: ";
  private static final int DIGITS = 19;

  /**
   * Closing any handle on a file ends the process's lock on it, so no marker may be opened twice,
   * even through another mount.
   */
  private static final Set<Object> HELD = ConcurrentHashMap.newKeySet();

  private final Object identity;
  private final boolean writable;
  private final boolean checkpoint;
  private final NativePath nativePath;
  private final Failures failures;

  /** Not a channel, which an interrupt would close. */
  private final RandomAccessFile marker;

  private StoreDirectory(Path shown, Path path, Object identity) throws IOException {
    this.identity = identity;
    this.checkpoint = false;
    this.writable = Files.isWritable(path) && Files.isWritable(path.resolve(MARKER));
    this.marker = new RandomAccessFile(path.resolve(MARKER).toFile(), writable ? "rw" : "r");
    try {
      lock(shown);
      // A new store has no claim to what one that was deleted left beside it.
      Path data = marker.length() == 0 ? path : StrayDatabase.locate(path);
      if (writable) {
        writeMarkerIfEmpty(path);
        StrayDatabase.move(data, path);
      }
      this.nativePath = NativePath.of(writable ? path : data);
    } catch (IOException | RuntimeException e) {
      marker.close();
      throw e;
    }
    this.failures = new Failures(shown, path, nativePath.path());
  }

  private StoreDirectory(Failures failures, NativePath copy) throws IOException {
    this.identity = copy;
    this.checkpoint = true;
    this.writable = false;
    this.marker = new RandomAccessFile(copy.path().resolve(MARKER).toFile(), "r");
    this.nativePath = copy;
    this.failures = failures;
  }

  /** Returns {@code copy}, a {@link Checkpoint} that stands for the store at {@code path}. */
  static StoreDirectory ofCheckpoint(Path shown, Path path, Path copy) throws IOException {
    NativePath nativePath = NativePath.of(copy);
    return new StoreDirectory(new Failures(shown, path, nativePath.path()), nativePath);
  }

  /** Throws unless there is a store at {@code shown}. */
  static void checkExists(Path shown) throws IOException {
    if (!Files.isRegularFile(shown.resolve(MARKER))) {
      checkFree(shown, /* create= */ false);
    }
  }

  /** Reads the marker of a store that may be open. It is empty if this process has checked it. */
  static synchronized byte[] markerOf(Path path) throws IOException {
    if (HELD.contains(identityOf(path))) {
      return new byte[0];
    }
    // The number is written over in place, so one read alone could mix two of them.
    byte[] last = new byte[0];
    while (true) {
      byte[] next = Files.readAllBytes(path.resolve(MARKER));
      if (Arrays.equals(last, next)) {
        return next;
      }
      last = next;
    }
  }

  private static Object identityOf(Path path) throws IOException {
    return requireNonNullElse(
        Files.readAttributes(path.resolve(MARKER), BasicFileAttributes.class).fileKey(), path);
  }

  /** Locks the store at {@code shown}. A directory that is not a store is left untouched. */
  static synchronized StoreDirectory claim(Path shown, boolean create) {
    try {
      if (!Files.isRegularFile(shown.resolve(MARKER))) {
        checkFree(shown, create);
        createMarker(shown);
      }
      Path path = shown.toRealPath();
      Object identity = identityOf(path);
      if (!HELD.add(identity)) {
        throw new StoreUnavailableException(
            "the store " + shown + " is already open in this process",
            "share one Store between threads");
      }
      try {
        return new StoreDirectory(shown, path, identity);
      } catch (IOException | RuntimeException e) {
        HELD.remove(identity);
        throw e;
      }
    } catch (IOException e) {
      throw Failures.notOpened(shown, e);
    }
  }

  private static void createMarker(Path directory) throws IOException {
    Files.createDirectories(directory);
    try {
      Files.createFile(directory.resolve(MARKER));
    } catch (FileAlreadyExistsException e) {
      // Another process was quicker. The lock decides.
    }
  }

  private static void checkFree(Path shown, boolean create) throws IOException {
    if (Files.isDirectory(shown)) {
      try (Stream<Path> entries = Files.list(shown)) {
        // The root of a fresh file system is as good as empty.
        if (entries.anyMatch(entry -> !entry.endsWith("lost+found"))) {
          throw new StoreUnavailableException(
              shown + " is not a Colonnade store: it holds other files",
              "name a store, or a directory that is empty or does not exist yet");
        }
      }
    } else if (Files.exists(shown)) {
      throw new StoreUnavailableException(
          shown + " is not a Colonnade store: it is a file", "a store is a directory");
    }
    if (!create) {
      throw new NoSuchStoreException(shown.toString());
    }
  }

  /** Those who can only read share the lock, and so keep out a writer on another mount. */
  private void lock(Path shown) throws IOException {
    if (marker.getChannel().tryLock(0, Long.MAX_VALUE, /* shared= */ !writable) == null) {
      throw new StoreInUseException(shown.toString());
    }
  }

  private void writeMarkerIfEmpty(Path path) throws IOException {
    if (marker.length() == 0) {
      marker.write((HEADING + "0".repeat(DIGITS) + "\n").getBytes(UTF_8));
      marker.getFD().sync();
      Disk.syncDirectory(requireNonNullElse(path.getParent(), path));
    }
  }

  Path path() {
    return failures.path();
  }

  /** Returns the path of the database's files, in a form that can be given to RocksDB. */
  Path nativePath() {
    return nativePath.path();
  }

  boolean isWritable() {
    return writable;
  }

  boolean isCheckpoint() {
    return checkpoint;
  }

  Failures failures() {
    return failures;
  }

  boolean hasDatabase() {
    return Files.exists(nativePath().resolve(StrayDatabase.ROOT_FILE));
  }

  /** Returns whether a file with this ending has anything in it. */
  boolean hasData(String ending) {
    return !files(ending).isEmpty();
  }

  List<Path> files(String ending) {
    return files(nativePath(), ending);
  }

  /** Returns RocksDB's files with this ending, which are numbered, that have anything in them. */
  static List<Path> files(Path directory, String ending) {
    File[] files =
        directory
            .toFile()
            .listFiles(
                file ->
                    file.getName().matches("\\d{6,}" + Pattern.quote(ending)) && file.length() > 0);
    return Stream.ofNullable(files).flatMap(Stream::of).map(File::toPath).toList();
  }

  /** Makes the commit log durable without RocksDB's help. */
  void syncLogs() throws IOException {
    for (Path log : files(".log")) {
      Disk.sync(log);
    }
    Disk.syncDirectory(path());
  }

  /** Returns the sequence number up to which the store must have every write. */
  long acknowledged() throws IOException {
    if (marker.length() == 0) {
      return 0;
    }
    byte[] bytes = new byte[HEADING.length() + DIGITS];
    marker.seek(0);
    String text = new String(bytes, 0, Math.max(0, marker.read(bytes)), UTF_8);
    Long number =
        text.startsWith(HEADING) ? Longs.tryParse(text.substring(HEADING.length())) : null;
    if (number == null) {
      throw new DamagedDataException(
          "the file " + failures.shown().resolve(MARKER) + " is damaged",
          "empty it, and it is written anew",
          null);
    }
    return number;
  }

  /** Notes that the writes up to {@code sequence} are on disk. The note itself may safely lag. */
  void acknowledge(long sequence) throws IOException {
    marker.seek(HEADING.length());
    marker.write(Strings.padStart(Long.toString(sequence), DIGITS, '0').getBytes(UTF_8));
  }

  @Override
  public void close() {
    try (nativePath) {
      marker.close();
    } catch (IOException e) {
      throw failures.of(e);
    } finally {
      HELD.remove(identity);
    }
  }
}
