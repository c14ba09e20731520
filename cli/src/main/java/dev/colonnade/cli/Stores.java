package dev.colonnade.cli;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.errors.StoreInUseException;
import java.io.IOException;
import java.nio.file.Path;

/** Opens a store for a command that only reads it. */
final class Stores {
  private Stores() {}

  /** Opens the store itself or, if another process has it open, a snapshot of it. */
  static Store openToRead(String location, Console console) throws IOException {
    try {
      return Store.open(location, StoreOptions.defaults());
    } catch (StoreInUseException e) {
      console.status(noteOf(e));
      return Store.openSnapshot(Path.of(location));
    }
  }

  static String noteOf(StoreInUseException inUse) {
    return "note: " + inUse.problem() + ", so a snapshot of it is read";
  }
}
