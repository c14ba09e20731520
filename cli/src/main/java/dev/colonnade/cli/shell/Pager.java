package dev.colonnade.cli.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.CancellationException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.utils.NonBlockingReader;

/** Holds text back after each screenful, until a key asks for more. Not thread-safe. */
public final class Pager extends Writer {
  /** The reader wants no more. */
  public static final class Dismissed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final String PROMPT =
      "-- more: Space for a page, Enter for a line, a for all, q to stop --";
  private static final int POLL_MILLIS = 50;
  private static final int CTRL_C = 3;
  private static final int CTRL_D = 4;

  private final Terminal terminal;
  private final Writer out;
  private final Runnable checkNotCancelled;
  private long linesLeft;

  Pager(Terminal terminal, Writer out, Runnable checkNotCancelled) {
    this.checkNotCancelled = checkNotCancelled;
    this.terminal = terminal;
    this.out = out;
    this.linesLeft = page();
  }

  private int page() {
    return Math.max(1, terminal.getRows() - 1);
  }

  /**
   * {@inheritDoc}
   *
   * @throws Dismissed in place of writing
   */
  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      if (linesLeft <= 0 && text[i] != '\n') {
        out.flush();
        linesLeft = ask();
      }
      out.write(text[i]);
      linesLeft -= text[i] == '\n' ? 1 : 0;
    }
  }

  /**
   * Returns how many more lines to show. What was typed ahead, or pasted, is no answer. In raw mode
   * Ctrl-C is a key, which would clear the next line if it were left unread.
   */
  private long ask() throws IOException {
    Attributes usual = terminal.enterRawMode();
    String prompt = PROMPT.substring(0, Math.min(PROMPT.length(), terminal.getColumns() - 1));
    try {
      int ahead = terminal.reader().peek(1);
      if (ahead >= 0 && ahead != CTRL_C) {
        return Long.MAX_VALUE;
      }
      terminal.writer().append(prompt).flush();
      int key;
      do {
        checkNotCancelled.run();
        key = terminal.reader().read(POLL_MILLIS);
      } while (key == NonBlockingReader.READ_EXPIRED);
      return switch (key) {
        case CTRL_C -> throw new CancellationException();
        case 'q', 'Q', CTRL_D, NonBlockingReader.EOF -> throw new Dismissed();
        case '\r', '\n' -> 1;
        case 'a', 'A' -> Long.MAX_VALUE;
        default -> page();
      };
    } finally {
      terminal.writer().append("\r" + " ".repeat(prompt.length()) + "\r").flush();
      terminal.setAttributes(usual);
    }
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() {}
}
