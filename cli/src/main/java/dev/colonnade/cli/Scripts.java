package dev.colonnade.cli;

import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Reads the scripts that a command line names. */
final class Scripts {
  /** What messages call the text of a {@code -e}, which is always in our own language. */
  static final String TEXT = "-e";

  private Scripts() {}

  /** Reads a file, or for {@code -} the standard input. */
  static Source read(String file, Console console) throws IOException {
    if (file.equals("-")) {
      return Source.read("stdin", console.in, Path.of(""));
    }
    return Source.read(pathOf(file));
  }

  static Path pathOf(String file) {
    try {
      return Path.of(file);
    } catch (InvalidPathException e) {
      throw new InvalidInputException(
          "cannot read " + Wording.excerpt(file) + ": " + e.getReason());
    }
  }

  /** Returns the statements to run, and says how many are passed over. */
  static List<Statement> runnable(Reading parsed, Console console) throws IOException {
    List<Statement> statements = parsed.runnable();
    int selects = parsed.statements().size() - statements.size();
    if (selects > 0) {
      console.status(
          "passed over "
              + Wording.count(selects, "SELECT")
              + " in CQL, which 'colonnade check' judges");
    }
    return statements;
  }
}
