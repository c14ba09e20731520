package dev.colonnade.cli;

import dev.colonnade.cli.lsp.EditorServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description =
        "Serve an editor, by the Language Server Protocol on the standard input and output.",
    footer = {"", "Example, as the command in an editor's settings:", "  colonnade lsp"})
final class LspCommand extends Subcommand {
  @Option(names = "--stdio", hidden = true, description = "Editors add this.")
  boolean stdio;

  @Override
  int run(Console console) {
    return EditorServer.serve(console.in, console.outBytes);
  }
}
