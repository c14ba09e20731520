package dev.colonnade.cli;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import picocli.CommandLine.Option;

/** A command that needs a store. */
abstract class StoreCommand extends Subcommand {
  @Option(
      names = "--db",
      paramLabel = STORE,
      required = true,
      description = "The store's directory, or cassandra://host:port.")
  String location = "";

  final Store open() {
    return Store.open(location, StoreOptions.defaults());
  }
}
