package dev.colonnade.cli;

import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.tree.Statement;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs statements, on a store or in memory. */
abstract class ScriptCommand extends Subcommand {
  @Option(
      names = "--db",
      paramLabel = STORE,
      description = "A directory, or cassandra://host:port. Without it, the store is in memory.")
  @Nullable String location;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), map, csv or jsonl.")
  OutputFormat format = OutputFormat.TABLE;

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  /** Runs what was read up to its first error, and closes the store. */
  final void runAll(Reading parsed, Console console) throws IOException {
    List<Statement> statements = Scripts.runnable(parsed, console);
    try (Runner runner = new Runner(location, console)) {
      runner.runAll(statements, format);
    }
  }
}
