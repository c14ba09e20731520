package dev.colonnade.rocksdb;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Operations on files that {@link Files} lacks. */
final class Disk {
  private Disk() {}

  /** Makes the content of a file durable. */
  static void sync(Path file) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.getFD().sync();
    }
  }

  /** Makes the entries of a directory durable. Windows neither allows nor needs that. */
  static void syncDirectory(Path directory) throws IOException {
    if (File.separatorChar == '/') {
      // An interrupt would close a FileChannel, and so fail a commit half-way.
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory)) {
        channel.force(true);
      }
    }
  }

  static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  /** Deletes a file, or a directory with all that is in it, if it exists. */
  static void delete(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** As {@link #delete}, for what does no harm if it stays. */
  static void tryToDelete(Path path) {
    try {
      delete(path);
    } catch (IOException e) {
      // It only takes room.
    }
  }

  /** Fails unless {@code file} can be that large. Only writing it shows what a quota allows. */
  static void checkRoom(Path file, int mebibytes) throws IOException {
    // Random, since a file system may compress.
    byte[] block = new byte[1 << 20];
    new Random(0).nextBytes(block);
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      for (int i = 0; i < mebibytes; i++) {
        out.write(block);
      }
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
