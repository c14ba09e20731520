package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system that is mounted until this is closed. */
record Mount(Path path) implements AutoCloseable {
  /** Mounts {@code source} at {@code path}, or skips the test where that is not allowed. */
  static Mount of(String type, String options, Object source, Path path)
      throws IOException, InterruptedException {
    Files.createDirectories(path);
    assumeTrue(
        Commands.succeeds(Commands.of("mount", "-t", type, "-o", options, source, path)),
        "this test must be able to mount");
    return new Mount(path);
  }

  /** This also frees a loop device. */
  @Override
  public void close() throws IOException {
    try {
      // Lazily, so that a test that failed with a file open leaves no mount either.
      Commands.run(Commands.of("umount", "--lazy", path));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
