package dev.colonnade.cli;

import dev.colonnade.modeler.model.ModelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices when files are saved, and the schema files and Java sources in folders. Editors replace
 * files in many ways, and a look at their times sees them all.
 */
final class FileWatch {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private final List<Path> paths;
  private @Nullable Map<Path, FileTime> seen;

  FileWatch(List<Path> paths) {
    this.paths = paths;
  }

  /** Waits for a change since the last call, if there was one. Returns false if interrupted. */
  boolean awaitChange() {
    while (!Thread.currentThread().isInterrupted()) {
      Map<Path, FileTime> now = times();
      if (!now.equals(seen)) {
        seen = now;
        return true;
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
    return false;
  }

  private Map<Path, FileTime> times() {
    Map<Path, FileTime> times = new HashMap<>();
    for (Path path : paths) {
      try (Stream<Path> all =
          Files.isDirectory(path)
              ? Files.walk(path).filter(ModelFiles::isInput)
              : Stream.of(path)) {
        for (Path file : all.toList()) {
          times.put(file, Files.getLastModifiedTime(file));
        }
      } catch (IOException | UncheckedIOException e) {
        // It is being saved; or it is missing, which reading it will report.
      }
    }
    return times;
  }
}
