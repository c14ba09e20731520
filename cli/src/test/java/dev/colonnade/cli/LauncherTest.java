package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the scripts that a shell gets: the launcher, on a stand-in for Java, and the completion. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
  @TempDir Path directory;

  private String run(Map<String, String> variables, String... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().putAll(variables);
    Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, process.waitFor());
    return out;
  }

  @ParameterizedTest
  @CsvSource({"LANG, C.UTF-8", "LC_ALL, C", "LC_CTYPE, POSIX", "LC_TIME, xx_XX.UTF-8"})
  void javaStartsInASoundUtf8Locale(String variable, String value) throws Exception {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    Path java = Files.writeString(bin.resolve("java"), "#!/bin/sh\nlocale charmap 2>&1\n");
    assertTrue(java.toFile().setExecutable(true));
    Path launcher = Files.copy(Path.of("src/dist/colonnade"), bin.resolve("colonnade"));
    Map<String, String> variables =
        new HashMap<>(Map.of("JAVA_HOME", directory.toString(), "LANG", "C.UTF-8"));
    variables.put(variable, value);

    assertEquals("UTF-8\n", run(variables, "sh", launcher.toString()));
  }

  @Test
  void completionOffersTheValuesOfAnOptionAndLeavesFilesToTheShell() throws Exception {
    String script = Outcome.of("completion").succeeded();
    Files.writeString(directory.resolve("completion.sh"), script);
    String offer =
        "source completion.sh; COMP_LINE='colonnade convert --to '; COMP_WORDS=(colonnade convert"
            + " --to ''); COMP_CWORD=3; _complete_colonnade; echo ${COMPREPLY[*]}";

    assertEquals("ddl cql\n", run(Map.of(), "bash", "-c", offer));
    assertThat(script).contains("-o default colonnade").doesNotContain("+o default");
  }
}
