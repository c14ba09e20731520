package dev.colonnade.cli;

import dev.colonnade.Store;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Copy a store to a new place: a backup, a restore, or a move to a cluster.",
    footer = {
      "",
      "Example:",
      "  colonnade clone school.db backups/school.db",
      "  colonnade clone school.db cassandra://127.0.0.1:9042"
    })
final class CloneCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SOURCE", description = "The store to copy.")
  String source = "";

  @Parameters(index = "1", paramLabel = "TARGET", description = "A place that holds no store yet.")
  String target = "";

  @Override
  int run(Console console) throws IOException {
    try (Store store = Stores.openToRead(source, console)) {
      console.status("cloned " + Wording.count(store.cloneTo(target), "record"));
    }
    return 0;
  }
}
