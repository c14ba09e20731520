package dev.colonnade.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Print a script that makes bash or zsh complete commands and options.",
    footer = {"", "Example, for ~/.bashrc or ~/.zshrc:", "  source <(colonnade completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  int run(Console console) throws IOException {
    // picocli turns off the shell's own completion, which would leave a FILE or a STORE with none.
    console.out.write(
        AutoComplete.bash("colonnade", Main.parser())
            .replaceAll("(?m)^.*compopt \\+o default\n", ""));
    return 0;
  }
}
