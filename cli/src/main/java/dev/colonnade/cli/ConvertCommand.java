package dev.colonnade.cli;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Print the schema of some files in our language, or as CQL tables.",
      "What cannot be carried exactly is listed on the standard error."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade convert schema.cql migrations --to ddl",
      "  colonnade convert school.ddl --to cql"
    })
final class ConvertCommand extends Subcommand {
  enum Target {
    DDL,
    CQL;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  private static final Set<Class<?>> CONVERTED =
      Set.of(
          SchemaStatement.CreateKeyspace.class,
          SchemaStatement.Use.class,
          SchemaStatement.CreateFamily.class,
          SchemaStatement.AlterFamily.class,
          SchemaStatement.CreateView.class,
          SchemaStatement.CreateComputedView.class,
          SchemaStatement.CreateQuery.class,
          SchemaStatement.CreateWrite.class,
          SchemaStatement.DropKeyspace.class,
          SchemaStatement.Drop.class);

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A schema file in any dialect, or - for the standard input.")
  List<String> files = List.of();

  @Option(names = "--to", required = true, paramLabel = "LANGUAGE", description = "ddl or cql.")
  Target target = Target.DDL;

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Override
  int run(Console console) throws IOException {
    Reading parsed =
        target == Target.CQL
            ? schemaFiles.readForCql(files, console)
            : schemaFiles.read(files, console);
    List<Statement> statements = parsed.statements();
    long others = statements.stream().filter(each -> !CONVERTED.contains(each.getClass())).count();
    if (others > 0) {
      console.status(
          "passed over "
              + Wording.count(others, "statement")
              + ": only keyspaces, families, views and named queries are converted");
    }
    if (target == Target.DDL) {
      console.out.write(Ddl.print(Ddl.schemaOf(statements)));
    } else {
      CqlScript script = CqlScript.of(parsed);
      for (String note : script.notes()) {
        console.status("note: " + Wording.visible(note));
      }
      console.out.write(script.toString());
    }
    return 0;
  }
}
