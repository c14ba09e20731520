package dev.colonnade.cli;

import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print a family for each entity, and the fewest views that serve the queries in the files.",
    footer = {"", "Example:", "  colonnade design model.ddl > schema.ddl"})
final class DesignCommand extends Subcommand {
  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Entities or families, with queries and EXPECTs.")
  List<String> files = List.of();

  @Override
  int run(Console console) throws IOException {
    console.out.write(Designer.design(Model.of(schemaFiles.read(files, console))));
    return 0;
  }
}
