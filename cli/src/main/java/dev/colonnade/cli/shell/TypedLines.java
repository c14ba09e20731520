package dev.colonnade.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** COPY's STDIN at a terminal: the lines typed up to each Ctrl-D. Ctrl-C cancels the statement. */
final class TypedLines extends InputStream {
  private final Terminal terminal;
  private InputStream line = nullInputStream();
  private @Nullable LineReader reader;

  TypedLines(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public int read() throws IOException {
    return awaitLine() ? line.read() : -1;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return awaitLine() ? line.read(buffer, offset, length) : -1;
  }

  private boolean awaitLine() throws IOException {
    if (reader == null) {
      terminal.writer().println("Type or paste the lines, then press Ctrl-D.");
      reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new DefaultParser().escapeChars(new char[0]).quoteChars(new char[0]))
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .variable(LineReader.DISABLE_COMPLETION, true)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "")
              .build();
    }
    try {
      if (line.available() == 0) {
        line = new ByteArrayInputStream((reader.readLine(">> ") + "\n").getBytes(UTF_8));
      }
      return true;
    } catch (EndOfFileException e) {
      reader = null;
      return false;
    } catch (UserInterruptException e) {
      // JLine leaves the thread interrupted, which would fail the next write.
      Thread.interrupted();
      reader = null;
      throw new CancellationException();
    }
  }
}
