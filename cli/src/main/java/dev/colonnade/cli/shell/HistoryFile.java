package dev.colonnade.cli.shell;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The file of past inputs. They hold data, so only its owner may read it. */
final class HistoryFile {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  private HistoryFile() {}

  /** Makes the file ready. Returns null if there is to be none, or after a warning. */
  static @Nullable Path prepare(Consumer<String> warn) {
    String name =
        Source.expandHome(
            requireNonNullElse(System.getenv("COLONNADE_HISTORY"), "~/.colonnade_history"));
    Path file = Path.of(name);
    // A device, such as /dev/null, must keep its permissions.
    if (name.isEmpty() || (Files.exists(file) && !Files.isRegularFile(file))) {
      return null;
    }
    try {
      boolean posix = Files.getFileAttributeView(file, PosixFileAttributeView.class) != null;
      if (Files.exists(file)) {
        // JLine would end the shell on a file that does not decode.
        Files.readString(file);
        if (posix) {
          Files.setPosixFilePermissions(file, OWNER_ONLY);
        }
      } else if (posix) {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
      }
      return file;
    } catch (IOException e) {
      warn.accept("cannot keep the history in " + Wording.visible(name) + ": " + Wording.reason(e));
      return null;
    }
  }
}
