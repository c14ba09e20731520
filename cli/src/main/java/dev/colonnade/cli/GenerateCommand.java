package dev.colonnade.cli;

import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.generate.Generator;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Write Java: a typed method for each named query or write, and a record for its results.",
    footer = {
      "",
      "Examples:",
      "  colonnade generate shop.ddl --package com.example.shop -o src/main/java",
      "  colonnade generate migrations queries.cql --package com.example.shop -o generated"
    })
final class GenerateCommand extends Subcommand {
  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Schema files and statements. In CQL, '-- name: byUser' above one names it.")
  List<String> files = List.of();

  @Option(
      names = "--package",
      required = true,
      paramLabel = "NAME",
      description = "The package of the classes.")
  String packageName = "";

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The root of the sources.")
  Path output = Path.of("");

  @Override
  int run(Console console) throws IOException {
    console.status(
        "wrote "
            + Wording.list(
                Generator.write(
                    Model.of(schemaFiles.readForReview(files, console)), packageName, output)));
    return 0;
  }
}
