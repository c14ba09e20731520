package dev.colonnade.testkit.internal;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;

/** Starts programs on this JVM's class path, for tests that need a process of their own. */
public final class ChildJvm {
  private ChildJvm() {}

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
