package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.health.Verification;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description =
        "Check the checksums, the tuples against the schema, and the views against their families.",
    footer = {"", "Example:", "  colonnade verify --db school.db --repair"})
final class VerifyCommand extends StoreCommand {
  @Option(names = "--repair", description = "Rebuild the views that differ from their families.")
  boolean repair;

  @Option(
      names = "--salvage",
      description =
          "Open a store whose commit log is damaged, and lose the writes from the damage on.")
  boolean salvage;

  @Override
  int run(Console console) throws IOException {
    try (Store store = openTarget(console)) {
      Verification found = store.verify();
      if (repair
          && (found.remedy() == Verification.Remedy.REPAIR || !found.brokenViews().isEmpty())) {
        store.repair(found);
        console.status(
            found.brokenViews().isEmpty()
                ? "freed the rows that were held up"
                : "rebuilt " + Wording.list(found.brokenViews()));
        found = store.verify();
      }
      if (found.isClean()) {
        console.out.write("ok: checked " + Wording.count(found.records(), "column") + "\n");
        return 0;
      }
      console.status(
          found.problems().stream().map(problem -> "error: " + problem + "\n").collect(joining())
              + "  help: "
              + switch (found.remedy()) {
                case CHECK_AGAIN ->
                    "others were writing, which makes a view differ for a moment; verify again when"
                        + " they have stopped";
                case REPAIR -> "--repair rebuilds views from their families";
                case CORRECT_RECORDS ->
                    "change or delete the records for which the view's SELECT fails";
                case RESTORE, NONE -> "restore the store from a clone";
              });
      return Main.FAULT;
    }
  }

  private Store openTarget(Console console) throws IOException {
    if (salvage) {
      return Store.open(location, StoreOptions.defaults().withSalvage());
    }
    return repair ? open() : Stores.openToRead(location, console);
  }
}
