package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.testkit.internal.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** What one run of the command did. */
record Outcome(int status, String out, String err) {
  /** Runs the command in this process. */
  static Outcome of(Object... arguments) {
    return withInput("", arguments);
  }

  static Outcome withInput(String in, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            Stream.of(arguments).map(Object::toString).toArray(String[]::new),
            new ByteArrayInputStream(in.getBytes(UTF_8)),
            out,
            err);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs the command in a JVM of its own. It must have little to say on its standard error. */
  static Outcome ofProcess(List<String> options, Object... arguments)
      throws IOException, InterruptedException {
    Process child = new ProcessBuilder(ChildJvm.command(options, Main.class, arguments)).start();
    String out = new String(child.getInputStream().readAllBytes(), UTF_8);
    String err = new String(child.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(child.waitFor(), out, err);
  }

  /** Checks that it succeeded, and returns its results. */
  @CanIgnoreReturnValue
  String succeeded() {
    assertEquals(0, status, err);
    return out;
  }

  /** Checks that it failed as it should on bad input, with a message that has these parts. */
  void failedWith(String... parts) {
    assertEquals(1, status, err);
    assertThat(err).contains(parts).doesNotContain("Exception", "\tat ");
  }
}
