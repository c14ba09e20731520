package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * The directory of a store, held by this process alone until it is closed.
 *
 * <p>Its file {@code COLONNADE} marks it as a store, carries the lock, and holds the number of the
 * last write that was acknowledged. RocksDB takes a commit log that was cut short for one that was
 * being written; that number tells the two apart.
 */
final class StoreDirectory implements AutoCloseable {
  private static final String MARKER = "COLONNADE";
  private static final String HEADING = "Colonnade store\nlast acknowledged write: ";
  private static final int DIGITS = 19;

  /** Closing any handle on a file ends the process's lock on it, so none may be opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path shown;
  private final Path path;

  /** Not a channel, which an interrupt would close. */
  private final RandomAccessFile marker;

  private StoreDirectory(Path shown, Path path, RandomAccessFile marker) {
    this.shown = shown;
    this.path = path;
    this.marker = marker;
  }

  /** Locks the store at {@code shown}. A directory that is not a store is left untouched. */
  static StoreDirectory claim(Path shown, boolean create) {
    try {
      if (!Files.isRegularFile(shown.resolve(MARKER))) {
        checkFree(shown, create);
        Files.createDirectories(shown);
      }
      Path path = shown.toRealPath();
      if (!HELD.add(path)) {
        throw new StoreUnavailableException(
            "the store " + shown + " is already open in this process",
            "share one Store between threads");
      }
      try {
        return lock(shown, path);
      } catch (IOException | RuntimeException e) {
        HELD.remove(path);
        throw e;
      }
    } catch (IOException e) {
      throw new StoreUnavailableException(
          "cannot open the store " + shown + ": " + Wording.reason(e), null, e);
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

  private static StoreDirectory lock(Path shown, Path path) throws IOException {
    RandomAccessFile marker = new RandomAccessFile(path.resolve(MARKER).toFile(), "rw");
    try {
      if (marker.getChannel().tryLock() == null) {
        throw new StoreUnavailableException(
            "the store " + shown + " is in use by another process",
            "wait for that process, or end it: one process at a time opens a store");
      }
      if (marker.length() == 0) {
        marker.write((HEADING + "0".repeat(DIGITS) + "\n").getBytes(UTF_8));
        marker.getFD().sync();
        sync(requireNonNullElse(path.getParent(), path));
      }
      return new StoreDirectory(shown, path, marker);
    } catch (IOException | RuntimeException e) {
      marker.close();
      throw e;
    }
  }

  /** Makes the entries of a directory durable. Windows neither allows nor needs that. */
  static void sync(Path directory) throws IOException {
    if (File.separatorChar == '/') {
      try (FileChannel channel = FileChannel.open(directory)) {
        channel.force(true);
      }
    }
  }

  Path path() {
    return path;
  }

  /** Returns whether a file with this ending has anything in it. */
  boolean hasData(String ending) {
    return !files(ending).isEmpty();
  }

  /** Returns RocksDB's files with this ending, which are numbered, that have anything in them. */
  List<Path> files(String ending) {
    File[] files =
        path.toFile()
            .listFiles(
                file ->
                    file.getName().matches("\\d{6,}" + Pattern.quote(ending)) && file.length() > 0);
    return Stream.ofNullable(files).flatMap(Stream::of).map(File::toPath).toList();
  }

  /** Returns the sequence number up to which the store must have every write. */
  long acknowledged() throws IOException {
    byte[] bytes = new byte[HEADING.length() + DIGITS];
    marker.seek(0);
    String text = new String(bytes, 0, Math.max(0, marker.read(bytes)), UTF_8);
    Long number =
        text.startsWith(HEADING) ? Longs.tryParse(text.substring(HEADING.length())) : null;
    if (number == null) {
      throw new DamagedDataException(
          "the file " + shown.resolve(MARKER) + " is damaged",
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

  /** Translates a failure of RocksDB or of the file system. */
  ColonnadeException failure(Exception e) {
    String cause =
        e instanceof IOException io ? Wording.reason(io) : String.valueOf(e.getMessage());
    Status status = e instanceof RocksDBException rocks ? rocks.getStatus() : null;
    if (Pattern.compile("(?i)no space left|quota exceeded|file too large").matcher(cause).find()) {
      return new StoreUnavailableException(
          "the disk of the store " + shown + " is full: " + cause,
          "make room; every write that was acknowledged is safe",
          e);
    } else if (status != null && status.getCode() == Status.Code.Corruption) {
      return new DamagedDataException("the store " + shown + " is damaged: " + cause, e);
    }
    return new StoreUnavailableException("the store " + shown + " failed: " + cause, null, e);
  }

  DamagedDataException damagedLog(String detail, @Nullable Throwable cause) {
    return new DamagedDataException(
        "the commit log of the store " + shown + " is damaged: " + detail,
        "restore the store from a clone; or copy it, and run 'colonnade verify --salvage' to keep"
            + " what was written before the damage",
        cause);
  }

  @Override
  public void close() {
    try {
      marker.close();
    } catch (IOException e) {
      throw failure(e);
    } finally {
      HELD.remove(path);
    }
  }
}
