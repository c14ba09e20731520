package dev.colonnade.cli;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print a family for each entity or data file, and the views that make the workload"
            + " cheapest.",
    footer = {
      "",
      "Examples:",
      "  colonnade design model.ddl > schema.ddl",
      "  colonnade design grades.csv pupils.xlsx questions.ddl > school.ddl"
    })
final class DesignCommand extends Subcommand {
  private static final Pattern DATA =
      Pattern.compile("(?is).*\\.(csv|tsv|xls[xm]?|ods|jsonl?|ndjson)(\\.gz)?");

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "Entities or families, with queries and EXPECTs; or data, as .csv, .tsv, .xlsx or"
              + " .jsonl.")
  List<String> files = List.of();

  @Override
  int run(Console console) throws IOException {
    List<String> scripts = new ArrayList<>();
    StringJoiner copies = new StringJoiner("\n");
    Set<Name> names = new HashSet<>();
    for (String file : files) {
      if (DATA.matcher(file).matches()) {
        Name name = Name.firstFree(Reference.File.stemOf(file).toString(), names::add);
        copies.add("COPY " + Printer.print(name) + " FROM " + Values.toLiteral(file) + ";\n");
      } else {
        scripts.add(file);
      }
    }
    List<Source> sources = new ArrayList<>(SchemaFiles.sourcesOf(scripts, console));
    if (!names.isEmpty()) {
      sources.add(0, Source.of(Scripts.TEXT, copies.toString()));
    }
    try {
      console.out.write(Designer.design(schemaFiles.parse(sources, console)));
      return 0;
    } catch (ScriptException e) {
      if (names.isEmpty() || !String.valueOf(e.help()).contains("WITH")) {
        throw e;
      }
      console.report(e);
      console.status(
          "to give a data file options, put such a COPY before the queries, and leave the file off"
              + " the command line");
      return 1;
    }
  }
}
