package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs other programs. */
final class Commands {
  private Commands() {}

  /** Returns what a command printed, and fails the test if it failed. */
  @CanIgnoreReturnValue
  static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, process.waitFor(), command.get(0) + ": " + said);
    return said;
  }

  static List<String> of(Object... words) {
    return Stream.of(words).map(Object::toString).toList();
  }

  /** Returns false if the program is missing or fails, as one that needs privileges may. */
  static boolean succeeds(List<String> command) throws InterruptedException {
    try {
      return new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
