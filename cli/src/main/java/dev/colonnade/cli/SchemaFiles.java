package dev.colonnade.cli;

import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.Wording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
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
    Reading reading = Reading.inDialects(sources, this::dialectOf);
    if (!reading.approximations().isEmpty()) {
      console.status(list(reading.approximations()));
    }
    return reading;
  }

  private Dialect dialectOf(Source source) {
    return from == null || source.name().equals(Scripts.TEXT)
        ? Dialect.ofFile(source.name())
        : from;
  }

  /** A place counts lines from the top of its file, which is too slow for thousands of them. */
  private static String list(List<Diagnostic> approximations) {
    Map<Source, int[]> lineEnds = new HashMap<>();
    StringJoiner lines = new StringJoiner("\n");
    for (Diagnostic each : approximations) {
      Source source = each.place().source();
      int found =
          Arrays.binarySearch(
              lineEnds.computeIfAbsent(source, SchemaFiles::lineEnds), each.place().start());
      int line = 1 + (found >= 0 ? found : -found - 1);
      lines.add(source.name() + ":" + line + ": note: " + Wording.visible(each.problem()));
    }
    return lines.toString();
  }

  private static int[] lineEnds(Source source) {
    int[] text = source.text().codePoints().toArray();
    return IntStream.range(0, text.length).filter(i -> text[i] == '\n').toArray();
  }
}
