package dev.colonnade.cli;

import dev.colonnade.Store;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    description = "Purge what is deleted or expired, and give back its space.",
    footer = {"", "Example:", "  colonnade compact --db school.db"})
final class CompactCommand extends StoreCommand {
  @Override
  int run(Console console) throws IOException {
    try (Store store = open()) {
      store.compact();
    }
    console.status("compacted");
    return 0;
  }
}
