package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.internal.text.Wording;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** The standard streams. Results go to one and everything else to the other, both in UTF-8. */
final class Console {
  final InputStream in;
  final OutputStream outBytes;
  final Writer out;
  final PrintWriter err;
  final Screen screen;
  final ProgressLine progress;

  private final OutputStream rawOut;
  private final OutputStream rawErr;

  Console(InputStream in, OutputStream out, OutputStream err, Screen screen) {
    this.in = in;
    this.rawOut = out;
    this.rawErr = err;
    this.screen = screen;
    this.progress = new ProgressLine(err, screen);
    this.outBytes =
        progress.yieldingTo(screen.outColumns().getAsInt() > 0 ? new InertOutput(out) : out);
    this.out = new BufferedWriter(new OutputStreamWriter(outBytes, UTF_8), 1 << 16);
    this.err =
        new PrintWriter(
            new OutputStreamWriter(progress.yieldingTo(err), UTF_8), /* autoFlush= */ true);
  }

  /** Returns the console that takes over from this one, with another input and screen. */
  Console at(InputStream typed, Screen terminal) {
    progress.stop();
    return new Console(typed, rawOut, rawErr, terminal);
  }

  /** Returns the standard output for text of our own, whose escapes a terminal is to obey. */
  Writer styledOut() {
    return new OutputStreamWriter(rawOut, UTF_8);
  }

  /** Says something that is not a result, after the results so far. */
  void status(String message) throws IOException {
    out.flush();
    err.println(message);
  }

  /** Shows why something failed, without a stack trace unless COLONNADE_DEBUG is set. */
  void report(Throwable failure) {
    String message = describe(failure);
    err.println(
        screen.isColoured() ? message.replaceFirst("error:", "\033[1;31m$0\033[m") : message);
    if (System.getenv("COLONNADE_DEBUG") != null) {
      failure.printStackTrace(err);
    }
  }

  private static String describe(Throwable failure) {
    IOException io = ioFailureIn(failure);
    if (failure instanceof ScriptException script) {
      return script.getMessage();
    } else if (failure instanceof ColonnadeException) {
      return "error: " + failure.getMessage();
    } else if (failure instanceof OutOfMemoryError) {
      return "error: out of memory\n"
          + "  help: allow more, as in JAVA_OPTS=-Xmx4g; keep large data on disk with --db";
    } else if (io != null) {
      return "error: cannot write the output: " + Wording.reason(io);
    }
    return "error: a fault in Colonnade or a plug-in: "
        + failure
        + "\n  help: set COLONNADE_DEBUG=1 to see where";
  }

  /** Returns whether the failure is only that whoever read the output, such as head, has gone. */
  static boolean isClosedPipe(Throwable failure) {
    IOException cause = ioFailureIn(failure);
    return cause != null && Wording.reason(cause).contains("pipe");
  }

  private static @Nullable IOException ioFailureIn(Throwable failure) {
    return failure instanceof UncheckedIOException unchecked
        ? unchecked.getCause()
        : failure instanceof IOException io ? io : null;
  }
}
