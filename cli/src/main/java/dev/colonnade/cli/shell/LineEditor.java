package dev.colonnade.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Buffer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.Widget;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** The process's terminal, at which statements are typed. Not thread-safe. */
public final class LineEditor implements Closeable {
  /** Among the arguments of a command, stands for any path. */
  public static final String FILE = "FILE";

  private static final int HISTORY_ENTRIES = 10_000;
  private static final int USUAL_COLUMNS = 80;

  private final Terminal terminal;
  private final TypedLines typedLines;
  private final boolean showsOutput;
  private final boolean showsErrors;

  private LineEditor(Terminal terminal, TerminalProvider provider) {
    this.terminal = terminal;
    this.typedLines = new TypedLines(terminal);
    this.showsOutput = provider.isSystemStream(SystemStream.Output);
    this.showsErrors = provider.isSystemStream(SystemStream.Error);
  }

  /** Returns the editor, or null if the standard input is not a terminal. */
  public static @Nullable LineEditor open() throws IOException {
    // Else a Ctrl-C in raw mode comes twice, as a signal and as a key, and may end two lines.
    System.setProperty("org.jline.terminal.softwareSignals", "false");
    TerminalBuilder builder =
        TerminalBuilder.builder()
            .system(true)
            .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
            .encoding(UTF_8)
            .stdinEncoding(UTF_8)
            .stdoutEncoding(UTF_8)
            .stderrEncoding(UTF_8)
            .ffm(false)
            .dumb(true)
            // Asking the terminal about this would swallow what has been typed ahead.
            .graphemeCluster(false);
    for (TerminalProvider provider : builder.getProviders(null, new IllegalStateException())) {
      if (provider.isSystemStream(SystemStream.Input)) {
        return new LineEditor(builder.build(), provider);
      }
    }
    return null;
  }

  /** Returns the present width of the standard output, or 0 if it is not a terminal. */
  public int outputColumns() {
    return showsOutput ? columns() : 0;
  }

  /** As {@link #outputColumns}, for the standard error. */
  public int errorColumns() {
    return showsErrors ? columns() : 0;
  }

  private int columns() {
    int known = terminal.getColumns();
    return known > 0 ? known : USUAL_COLUMNS;
  }

  /**
   * Returns what shows one result a screenful at a time; or {@code out}, if that goes to no screen.
   */
  public Writer paged(Writer out, Runnable checkNotCancelled) {
    boolean isScreen =
        showsOutput
            && terminal.getRows() > 1
            && terminal.getColumns() > 1
            && !terminal.getType().startsWith(Terminal.TYPE_DUMB);
    return isScreen ? new Pager(terminal, out, checkNotCancelled) : out;
  }

  /** Returns the stream from which a statement can read more lines. */
  public InputStream typedLines() {
    return typedLines;
  }

  /** Has Ctrl-C run {@code action}, on another thread, whenever no line is being edited. */
  public void onInterrupt(Runnable action) {
    terminal.handle(Terminal.Signal.INT, signal -> action.run());
    if (terminal.getType().startsWith(Terminal.TYPE_DUMB)) {
      // JLine leaves the signals of such a terminal to the JVM, which would exit.
      Signals.register("INT", () -> terminal.raise(Terminal.Signal.INT));
    }
  }

  /**
   * Returns the inputs as they are entered, up to Ctrl-D.
   *
   * @param scope gives the names to complete, and the keyspace for the prompt
   * @param commands the dot commands, each with the arguments that it takes
   * @param warn hears why the history cannot be kept
   */
  public Iterator<List<Entry>> inputs(
      Supplier<Scope> scope,
      Map<String, List<String>> commands,
      boolean coloured,
      Consumer<String> warn) {
    LineReader reader = newReader(new InputSyntax(scope, commands), coloured, warn);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable List<Entry> computeNext() {
        try {
          String input = reader.readLine(promptIn(scope.get()));
          // JLine turns Ctrl-C into an interrupt, which is left over if it came just after Enter.
          return Thread.interrupted() ? List.of() : Entry.allIn(input);
        } catch (UserInterruptException e) {
          Thread.interrupted();
          return List.of();
        } catch (EndOfFileException e) {
          return endOfData();
        }
      }
    };
  }

  private static String promptIn(Scope scope) {
    Name keyspace = scope.selected();
    return keyspace == null
        ? "colonnade> "
        : Wording.excerpt(keyspace.toString()).replace("%", "%%") + "> ";
  }

  private LineReader newReader(InputSyntax syntax, boolean coloured, Consumer<String> warn) {
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .appName("colonnade")
            .parser(syntax)
            .completer(syntax)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.CASE_INSENSITIVE_SEARCH, true)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_TIMESTAMPED, false)
            .option(LineReader.Option.INSERT_TAB, true)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P.> ")
            .variable(LineReader.HISTORY_SIZE, HISTORY_ENTRIES)
            .variable(LineReader.HISTORY_FILE_SIZE, HISTORY_ENTRIES);
    Path history = HistoryFile.prepare(warn);
    if (history != null) {
      builder.variable(LineReader.HISTORY_FILE, history);
    }
    if (coloured) {
      builder.highlighter(new Highlighting());
    } else {
      builder.variable(LineReader.COMPLETION_STYLE_STARTING, "bold");
    }
    LineReader reader = builder.build();
    Widget suspend = LineEditor::suspend;
    // A terminal that does not mark a paste sends its tabs as keys.
    Widget tab =
        () -> {
          Buffer input = reader.getBuffer();
          boolean inText = syntax.isInText(input.toString(), input.upToCursor().length());
          reader.callWidget(inText ? LineReader.SELF_INSERT : LineReader.EXPAND_OR_COMPLETE);
          return true;
        };
    KeyMap<Binding> keys = requireNonNull(reader.getKeyMaps().get(LineReader.MAIN));
    keys.bind(suspend, KeyMap.ctrl('Z'));
    keys.bind(tab, "\t");
    return reader;
  }

  /** While a line is edited Ctrl-Z is only a key, and Java has no other way to stop its own job. */
  private static boolean suspend() {
    try {
      new ProcessBuilder("sh", "-c", "kill -TSTP 0").start();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    terminal.close();
  }
}
