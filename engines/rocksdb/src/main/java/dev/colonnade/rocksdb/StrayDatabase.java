package dev.colonnade.rocksdb;

import java.io.File;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Brings home a database that lies beside its store, under the name that JNI makes of the store's
 * (see {@link NativePath}), as earlier releases left it.
 *
 * <p>The root file moves last, so a move that is interrupted is found and finished the next time.
 */
final class StrayDatabase {
  /** The file from which RocksDB finds all others. */
  static final String ROOT_FILE = "CURRENT";

  private StrayDatabase() {}

  /** Returns the directory that has the database of the store at {@code home}. */
  static Path locate(Path home) {
    if (File.separatorChar != '/' || Files.exists(home.resolve(ROOT_FILE))) {
      return home;
    }
    Path stray = NativePath.asPassed(home);
    boolean isOurs =
        Files.exists(stray.resolve(ROOT_FILE))
            && !Files.exists(stray.resolve(StoreDirectory.MARKER));
    return isOurs ? stray : home;
  }

  /** Moves the database to {@code home}, unless it is there. */
  static void move(Path from, Path home) throws IOException {
    if (from.equals(home)) {
      return;
    }
    for (Path file : Disk.list(from)) {
      if (!file.endsWith(ROOT_FILE) && Files.isRegularFile(file)) {
        moveFile(file, home);
      }
    }
    Disk.syncDirectory(home);
    Disk.syncDirectory(from);
    moveFile(from.resolve(ROOT_FILE), home);
    Disk.syncDirectory(home);
    try {
      Files.delete(from);
    } catch (IOException e) {
      // It has someone's own files, or its parent cannot be written.
    }
  }

  private static void moveFile(Path file, Path home) throws IOException {
    Path target = home.resolve(file.getFileName());
    try {
      Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (AtomicMoveNotSupportedException e) {
      // The store is a mount point.
      Path partial = home.resolve("moving.tmp");
      Files.copy(file, partial, StandardCopyOption.REPLACE_EXISTING);
      Disk.sync(partial);
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      Disk.syncDirectory(home);
      Files.delete(file);
    }
  }
}
