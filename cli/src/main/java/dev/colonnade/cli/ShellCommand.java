package dev.colonnade.cli;

import dev.colonnade.cli.shell.LineEditor;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Type statements at a prompt, with history and completion.",
      "If the standard input is not a terminal, it is run as a script."
    },
    footer = {
      "",
      "Examples:",
      "  colonnade shell --db school.db",
      "  colonnade shell samples/school/schema.ddl samples/school/demo.ddl"
    })
final class ShellCommand extends ScriptCommand {
  @Parameters(paramLabel = "FILE", description = "A script to run before the first prompt.")
  List<String> files = List.of();

  @Override
  int run(Console console) throws IOException {
    try (LineEditor editor = console.in == System.in ? LineEditor.open() : null) {
      if (editor == null) {
        runPiped(console);
      } else {
        converse(editor, console);
      }
    }
    return 0;
  }

  private void runPiped(Console console) throws IOException {
    List<String> scripts = Stream.concat(files.stream(), Stream.of("-")).toList();
    runAll(schemaFiles.read(scripts, console), console);
  }

  private void converse(LineEditor editor, Console standard) throws IOException {
    Console console =
        standard.at(editor.typedLines(), new Screen(editor::outputColumns, editor::errorColumns));
    try (Runner runner = new Runner(location, console)) {
      String store = location == null ? "in memory, and is lost on leaving" : "at " + location;
      List<Statement> statements = Scripts.runnable(schemaFiles.read(files, console), console);
      try {
        console.progress.during(
            () -> {
              runner.runAll(statements, format);
              return 0;
            });
      } catch (NoSuchStoreException e) {
        if (!statements.isEmpty()) {
          throw e;
        }
        store += ", once a CREATE has made it";
      }
      console.status(Main.version() + ". The store is " + Wording.visible(store) + ".");
      console.status("End a statement with ';'. Type .help for more, and Ctrl-D to leave.");
      new Shell(runner, format, console, editor).converse();
    }
  }
}
