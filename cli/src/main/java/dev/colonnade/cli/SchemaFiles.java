package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.Wording;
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
    return parse(sources, console);
  }

  /** As {@link #read}, for scripts that are at hand. */
  Reading parse(List<Source> sources, Console console) throws IOException {
    Reading parsed = Reading.inDialects(sources, this::dialectOf);
    if (!parsed.approximations().isEmpty()) {
      console.status(
          parsed.approximations().stream().map(SchemaFiles::noteOf).collect(joining("\n")));
    }
    return parsed;
  }

  private Dialect dialectOf(Source source) {
    return from == null || source.name().equals(Scripts.TEXT)
        ? Dialect.ofFile(source.name())
        : from;
  }

  private static String noteOf(Diagnostic approximation) {
    Place place = approximation.place();
    return place.source()
        + ":"
        + place.line()
        + ": note: "
        + Wording.visible(approximation.problem());
  }
}
