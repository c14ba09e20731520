package dev.colonnade.cli;

import dev.colonnade.cql.ClusterSchemas;
import dev.colonnade.cql.CqlSchema;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.SchemaDiff;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Print the statements that take one schema to another.",
      "A change that needs a new table is refused, with the steps that move the data."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade diff migrations schema.cql > migrations/042_next.cql",
      "  colonnade diff cassandra://db1/shop migrations --exit-code"
    })
final class DiffCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A schema file, a folder of migrations, or cassandra://host:port/keyspace.")
  String older = "";

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "The same, for the schema that is wanted.")
  String newer = "";

  @Option(
      names = "--to",
      paramLabel = "LANGUAGE",
      description = "cql, or ddl, which is the default if both sides are in our language.")
  ConvertCommand.@Nullable Target target;

  @Option(names = "--allow-drop", description = "Drop what NEW lacks, with its data.")
  boolean allowDrop;

  @Option(names = "--exit-code", description = "Exit with 1 if there is any difference.")
  boolean exitCode;

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  /** One of the two schemas. {@code keyspace} is that of a cluster. */
  private record Side(Reading files, @Nullable String keyspace) {
    boolean isOurs() {
      return files.dialects().values().stream().allMatch(Dialect.DDL::equals);
    }

    boolean hasUnparsedStatements() {
      return files.cql().verdicts().stream()
          .anyMatch(each -> each.effect() instanceof Effect.Verbatim);
    }

    /** A cluster's address names one keyspace, and only that is compared. */
    CqlSchema cql(@Nullable String only) {
      CqlSchema all = CqlScript.schemaOf(files);
      return only == null ? all : all.within(keyspace != null ? keyspace : only, only);
    }
  }

  @Override
  int run(Console console) throws IOException {
    Side before = read(older, console);
    Side after = read(newer, console);
    String keyspace = before.keyspace() != null ? before.keyspace() : after.keyspace();
    boolean isOurs =
        target == null ? before.isOurs() && after.isOurs() : target == ConvertCommand.Target.DDL;
    SchemaDiff diff =
        isOurs
            ? DdlDiff.between(
                Ddl.schemaOf(before.files().statements()), Ddl.schemaOf(after.files().statements()))
            : SchemaDiff.between(before.cql(keyspace), after.cql(keyspace));
    if (before.hasUnparsedStatements() || after.hasUnparsedStatements()) {
      console.status("note: functions, aggregates, triggers, roles and grants are not compared");
    }
    List<String> errors = new ArrayList<>();
    diff.obstacles().forEach(each -> errors.add(each.describe()));
    diff.steps().stream()
        .filter(step -> step.removes() && !allowDrop)
        .forEach(
            step ->
                errors.add("error: this needs --allow-drop: " + Wording.visible(step.statement())));
    if (!errors.isEmpty()) {
      console.status(String.join("\n", errors));
      return Main.FAULT;
    }
    for (SchemaDiff.Step step : diff.steps()) {
      console.out.write(step.statement() + ";\n");
    }
    if (diff.steps().isEmpty()) {
      console.status("the schemas are the same");
    }
    return exitCode && !diff.steps().isEmpty() ? Main.FAULT : 0;
  }

  private Side read(String location, Console console) throws IOException {
    Optional<ClusterSchemas> cluster = ClusterSchemas.of(location);
    if (cluster.isEmpty()) {
      return new Side(schemaFiles.readForCql(List.of(location), console), null);
    }
    ClusterSchemas.Description found = cluster.get().describe(location);
    return new Side(Reading.of(List.of(found.statements()), Dialect.CQL), found.keyspace());
  }
}
