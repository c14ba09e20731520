package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.pty4j.PtyProcess;
import com.pty4j.PtyProcessBuilder;
import com.pty4j.WinSize;
import dev.colonnade.testkit.internal.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command in a process of its own, at a terminal that a test types at and reads. */
final class PseudoTerminal implements AutoCloseable {
  static final String CTRL_C = "\003";
  static final String CTRL_D = "\004";
  static final String UP = "\033OA";

  /** What JLine sends once it is ready for keys. */
  private static final String EDITING = "\033[?2004h";

  private final PtyProcess process;
  private final Reader screen;

  PseudoTerminal(Path home, Map<String, String> variables, Object... arguments) throws IOException {
    Map<String, String> environment =
        new HashMap<>(Map.of("TERM", "xterm", "HOME", home.toString(), "LC_ALL", "C"));
    environment.putAll(variables);
    List<String> command =
        ChildJvm.command(List.of("--enable-native-access=ALL-UNNAMED"), Main.class, arguments);
    process =
        new PtyProcessBuilder(command.toArray(String[]::new))
            .setEnvironment(environment)
            .setDirectory(home.toString())
            .setInitialColumns(200)
            .setInitialRows(50)
            .start();
    screen = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
  }

  /** Types keys, and returns what is shown up to the next wait for a line. */
  @CanIgnoreReturnValue
  String enter(String keys) throws IOException {
    type(keys);
    return awaitPrompt();
  }

  void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  @CanIgnoreReturnValue
  String awaitPrompt() throws IOException {
    return await(EDITING);
  }

  /** Returns what is shown up to and with {@code text}. */
  @CanIgnoreReturnValue
  String await(String text) throws IOException {
    StringBuilder shown = new StringBuilder();
    while (shown.indexOf(text, shown.length() - text.length()) < 0) {
      int next = screen.read();
      assertTrue(next >= 0, () -> "the process ended after: " + shown);
      shown.append((char) next);
    }
    return shown.toString().replace("\r", "");
  }

  void resize(int columns) {
    process.setWinSize(new WinSize(columns, 50));
  }

  /** Presses Ctrl-D, and returns the exit status. */
  int leave() throws IOException, InterruptedException {
    type(CTRL_D);
    return process.waitFor();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
