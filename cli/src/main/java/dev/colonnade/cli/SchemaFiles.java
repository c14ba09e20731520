package dev.colonnade.cli;

import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How every command that takes schema files reads them. */
final class SchemaFiles {
  @Option(
      names = "--from",
      paramLabel = "DIALECT",
      description = "ddl, cql, cli or xml, where a file's extension does not tell.")
  @Nullable Dialect from;

  /**
   * Reads files, or for {@code -} the standard input, and lists what they could not carry exactly.
   */
  Reading read(List<String> files, Console console) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (String file : files) {
      sources.add(Scripts.read(file, console));
    }
    return Reading.of(sources, from);
  }
}
