package dev.colonnade.cli;

import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.plan.NamedQueries;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Make a store match schema files, keeping its data.",
      "If any change is refused, none is made."
    },
    footer = {"", "Example:", "  colonnade apply school.ddl --db school.db --dry-run"})
final class ApplyCommand extends StoreCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "The whole schema, in any dialects.")
  List<String> files = List.of();

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  boolean dryRun;

  @Option(names = "--allow-drop", description = "Drop what the files lack, with its data.")
  boolean allowDrop;

  @Option(
      names = "--offline",
      description = "On a cluster, rewrite families too. Their writers must be stopped.")
  boolean offline;

  @Mixin SchemaFiles schemaFiles = new SchemaFiles();

  @Override
  int run(Console console) throws IOException {
    List<Statement> statements = schemaFiles.read(files, console).statements();
    Schema wanted = Ddl.schemaOf(statements);
    List<String> warnings =
        NamedQueries.warnings(wanted.all(NamedQuery.class), new Scope(wanted, null));
    Migration.Removal removal = allowDrop ? Migration.Removal.DROP : Migration.Removal.REFUSE;
    Migration.Writers writers = offline ? Migration.Writers.STOPPED : Migration.Writers.RUNNING;
    Migration migration;
    try (Store store = openTarget(console)) {
      migration =
          dryRun
              ? store.plan(wanted, removal, writers)
              : Migrator.apply(Handles.database(store), wanted, removal, writers);
    }
    if (!migration.refusals().isEmpty()) {
      for (Migration.Refusal refusal : migration.refusals()) {
        console.status(
            "error: " + Wording.visible(refusal.reason()) + "\n  help: " + refusal.help());
      }
      console.status("nothing was changed");
      return Main.FAULT;
    }
    for (String line : Iterables.concat(migration.steps(), migration.notices())) {
      console.out.write(line + "\n");
    }
    long ignored = statements.stream().filter(each -> !(each instanceof SchemaStatement)).count();
    if (ignored > 0) {
      warnings.add(
          "passed over "
              + Wording.count(ignored, "statement")
              + " about data, which 'colonnade run' runs");
    }
    if (statements.stream().anyMatch(SchemaStatement.CreateEntity.class::isInstance)
        && wanted.definitions().isEmpty()) {
      warnings.add(
          "warning: entities are not stored; apply what 'colonnade design' prints for them");
    }
    warnings.add(
        migration.steps().isEmpty()
            ? "the store matches already"
            : (dryRun ? "dry run: would make " : "made ")
                + Wording.count(migration.steps().size(), "change"));
    console.status(String.join("\n", warnings));
    return 0;
  }

  /** A dry run makes no store, and plans against an empty one where there is none. */
  private Store openTarget(Console console) throws IOException {
    if (!dryRun) {
      return Store.open(location, Schema.empty(), StoreOptions.defaults());
    }
    try {
      return Stores.openToRead(location, console);
    } catch (NoSuchStoreException e) {
      return Store.inMemory(Schema.empty());
    }
  }
}
