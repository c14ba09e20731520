package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import dev.colonnade.cql.Effect;
import dev.colonnade.cql.migration.MigrationFiles;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.model.ModelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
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
   * Reads files, folders of migrations, or for {@code -} the standard input; and lists what they
   * could not carry exactly.
   */
  Reading read(List<String> files, Console console) throws IOException {
    return parse(sourcesOf(files, console), console);
  }

  /** As {@link #read}, for scripts that are at hand. */
  Reading parse(List<Source> sources, Console console) throws IOException {
    Reading parsed = Reading.inDialects(sources, this::dialectOf);
    note(parsed.approximations(), console);
    return parsed;
  }

  /** As {@link #read}, with a verdict on every statement of CQL. */
  Reading readForReview(List<String> files, Console console) throws IOException {
    List<Source> sources =
        ModelFiles.read(
            files.stream().map(Scripts::pathOf).toList(),
            file -> {
              try {
                return Scripts.read(file.toString(), console);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    Reading parsed =
        Reading.forReview(
            sources, source -> ModelFiles.isJava(source.name()) ? Dialect.CQL : dialectOf(source));
    note(outsideCql(parsed), console);
    return parsed;
  }

  /** As {@link #read}, for a command that writes CQL, and so loses none of its tables. */
  Reading readForCql(List<String> files, Console console) throws IOException {
    Reading parsed = Reading.inDialects(sourcesOf(files, console), this::dialectOf);
    note(outsideCql(parsed), console);
    note(
        parsed.cql().verdicts().stream()
            .filter(
                verdict ->
                    verdict.reason() != null
                        && !(verdict.effect() instanceof Effect.Read)
                        && !(verdict.effect() instanceof Effect.Verbatim))
            .map(verdict -> new Diagnostic(verdict.place(), verdict.remark(), null))
            .toList(),
        console);
    return parsed;
  }

  private static List<Diagnostic> outsideCql(Reading parsed) {
    return parsed.approximations().stream()
        .filter(each -> parsed.dialects().get(each.place().source()) != Dialect.CQL)
        .toList();
  }

  /** Reads files and folders, with migrations in the order of their numbers. */
  static List<Source> sourcesOf(List<String> files, Console console) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (Path file : MigrationFiles.expand(files.stream().map(Scripts::pathOf).toList())) {
      sources.add(Scripts.read(file.toString(), console));
    }
    return sources;
  }

  private static void note(List<Diagnostic> notes, Console console) throws IOException {
    if (!notes.isEmpty()) {
      console.status(notes.stream().map(SchemaFiles::noteOf).collect(joining("\n")));
    }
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
