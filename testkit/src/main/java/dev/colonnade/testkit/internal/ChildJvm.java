package dev.colonnade.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts programs on this JVM's class path, for tests that need a process of their own. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Runs {@code main} to its end, passes on what it prints, and fails unless it succeeds. */
  public static void run(List<String> options, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(command(options, main, arguments)).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    System.out.print(output);
    assertEquals(0, child.waitFor(), output);
  }

  /** Returns the command that runs {@code main} with these JVM options and arguments. */
  public static List<String> command(List<String> options, Class<?> main, Object... arguments) {
    return ImmutableList.<String>builder()
        .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
        .add("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
        .addAll(options)
        .add("-cp", System.getProperty("java.class.path"), main.getName())
        .addAll(Lists.transform(List.of(arguments), Object::toString))
        .build();
  }
}
