package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.Wording;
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

  Console(InputStream in, OutputStream out, OutputStream err) {
    this.in = in;
    this.outBytes = out;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), /* autoFlush= */ true);
  }

  /** Says something that is not a result, after the results so far. */
  void status(String message) throws IOException {
    out.flush();
    err.println(message);
  }

  /** Shows why something failed, without a stack trace unless COLONNADE_DEBUG is set. */
  void report(Throwable failure) {
    if (failure instanceof ScriptException) {
      err.println(failure.getMessage());
    } else if (failure instanceof ColonnadeException) {
      err.println("error: " + failure.getMessage());
    } else if (failure instanceof OutOfMemoryError) {
      err.println(
          "error: out of memory\n"
              + "  help: allow more, as in JAVA_OPTS=-Xmx4g; keep large data on disk with --db");
    } else if (ioFailureIn(failure) != null) {
      err.println(
          "error: cannot write the output: "
              + Wording.reason(requireNonNull(ioFailureIn(failure))));
    } else {
      err.println(
          "error: a fault in Colonnade or a plug-in: "
              + failure
              + "\n  help: set COLONNADE_DEBUG=1 to see where");
    }
    if (System.getenv("COLONNADE_DEBUG") != null) {
      failure.printStackTrace(err);
    }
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
