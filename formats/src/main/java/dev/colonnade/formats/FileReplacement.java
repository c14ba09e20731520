package dev.colonnade.formats;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes a file so that it is either whole or as it was before. */
public final class FileReplacement {
  /** Writes the content, and returns any count. */
  public interface Content {
    long writeTo(OutputStream out) throws IOException;
  }

  private FileReplacement() {}

  /** Writes {@code file}, which keeps its permissions. A device or a pipe is written as it is. */
  @CanIgnoreReturnValue
  public static long write(Path file, Content content) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      try (OutputStream out = Files.newOutputStream(file)) {
        return content.writeTo(out);
      }
    } else if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    Path target = exists ? file.toRealPath() : file;
    Path record =
        Files.createFile(target.resolveSibling(".colonnade-" + UUID.randomUUID() + ".tmp"));
    try {
      if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(record, Files.getPosixFilePermissions(target));
      }
      long count;
      try (FileOutputStream out = new FileOutputStream(record.toFile())) {
        count = content.writeTo(out);
        out.getFD().sync();
      }
      Files.move(record, target, StandardCopyOption.ATOMIC_MOVE);
      return count;
    } finally {
      Files.deleteIfExists(record);
    }
  }
}
