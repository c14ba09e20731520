package dev.colonnade.cli;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.errors.Wording;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Copy a store to a new place: a backup, or a restore.",
    footer = {"", "Example:", "  colonnade clone school.db backups/school.db"})
final class CloneCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SOURCE", description = "The store to copy.")
  String source = "";

  @Parameters(index = "1", paramLabel = "TARGET", description = "A place that holds no store yet.")
  String target = "";

  @Override
  int run(Console console) throws IOException {
    try (Store store = Store.open(source, StoreOptions.defaults())) {
      console.status("cloned " + Wording.count(store.cloneTo(target), "record"));
    }
    return 0;
  }
}
