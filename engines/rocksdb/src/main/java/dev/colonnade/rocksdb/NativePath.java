package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.text.Wording;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A path by which RocksDB reaches a directory.
 *
 * <p>JNI hands it a path in modified UTF-8, which names another file if the path has a character
 * beyond U+FFFF, or if the file system's names are not in UTF-8. Such a directory is reached
 * through a symbolic link, in a temporary directory that lasts until this is closed.
 */
final class NativePath implements AutoCloseable {
  private final Path path;
  private final @Nullable Path temporary;

  private NativePath(Path path, @Nullable Path temporary) {
    this.path = path;
    this.temporary = temporary;
  }

  /** {@code directory} is absolute. */
  static NativePath of(Path directory) {
    if (isPassedIntact(directory)) {
      return new NativePath(directory, null);
    }
    Path temporary = null;
    try {
      temporary = Files.createTempDirectory("colonnade-link").toAbsolutePath();
      if (!isPassedIntact(temporary)) {
        throw new IOException("the temporary directory has such a name too");
      }
      Path link = Files.createSymbolicLink(temporary.resolve("store"), directory);
      return new NativePath(link, temporary);
    } catch (IOException e) {
      if (temporary != null) {
        Disk.tryToDelete(temporary);
      }
      throw new StoreUnavailableException(
          "RocksDB cannot spell the path "
              + directory
              + ", and no link to it can be made: "
              + Wording.reason(e),
          "use a path in ASCII, or set java.io.tmpdir to one at which links can be made",
          e);
    }
  }

  private static boolean isPassedIntact(Path path) {
    return File.separatorChar == '/'
        ? asPassed(path).equals(path)
        : path.toString().codePoints().allMatch(Character::isBmpCodePoint);
  }

  /** Returns the file that RocksDB opens on Unix when it is given the absolute {@code path}. */
  static Path asPassed(Path path) {
    // Only a URI can give a path bytes that are not text.
    StringBuilder uri = new StringBuilder("file://");
    HexFormat escapes = HexFormat.of().withPrefix("%");
    for (char unit : path.toString().toCharArray()) {
      uri.append(unit == '/' ? "/" : escapes.formatHex(modifiedUtf8(unit)));
    }
    return Path.of(URI.create(uri.toString()));
  }

  /** Each half of a surrogate pair is encoded as if it were a character. */
  private static byte[] modifiedUtf8(char unit) {
    return Character.isSurrogate(unit)
        ? new byte[] {
          (byte) 0xed, (byte) (0x80 | ((unit >> 6) & 0x3f)), (byte) (0x80 | (unit & 0x3f))
        }
        : String.valueOf(unit).getBytes(UTF_8);
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    if (temporary != null) {
      // Not recursively: what the link leads to is the store.
      path.toFile().delete();
      temporary.toFile().delete();
    }
  }
}
