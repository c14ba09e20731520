package dev.colonnade.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Engine;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.admin.MigrationPlanner.Mode;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.RefusedRecordsException;
import dev.colonnade.internal.transaction.Rewrite;
import dev.colonnade.internal.transaction.WriteTransaction;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Plans and makes a {@link Migration} on a store, whose records may have a say. */
public final class Migrator {
  private Migrator() {}

  /** Plans, reads the records that would be rewritten, and changes nothing. */
  public static Migration plan(
      Database database, Schema wanted, Migration.Removal removal, Migration.Writers writers) {
    Catalog catalog = database.presentCatalog();
    Engine engine = database.context().engine();
    Migration plan = new MigrationPlanner(database, catalog, removal, modeOf(writers)).plan(wanted);
    if (!plan.refusals().isEmpty()) {
      return plan;
    }
    Catalog next = catalog.next(plan.target(), plan.rewritten(), !engine.isShared());
    try (Engine.Snapshot cells = engine.snapshot()) {
      Rewrite.allFor(plan.target(), catalog, next)
          .forEach(each -> each.check(cells, database.context()));
    } catch (RefusedRecordsException e) {
      return refused(plan, e);
    }
    return told(
        plan,
        engine
            .plainTables()
            .map(tables -> new Notices(tables, catalog, plan).of(next, /* isMade= */ false)));
  }

  /**
   * Makes the migration unless it has refusals, and returns it. The program then has that schema.
   */
  public static Migration apply(
      Database database, Schema wanted, Migration.Removal removal, Migration.Writers writers) {
    return declaring(wanted, database, make(database, catalog -> wanted, removal, modeOf(writers)));
  }

  /** Applies what {@link Opening} takes of the schema with which a program opens the store. */
  public static Migration open(Database database, Schema declared) {
    Schema stored = database.presentCatalog().schema();
    // Most programs match, and start sooner for not planning.
    if (stored.keyspaces().containsAll(declared.keyspaces())
        && declared.definitions().stream().allMatch(stored::has)) {
      return declaring(
          declared, database, new Migration(stored, List.of(), Set.of(), List.of(), List.of()));
    }
    boolean isShared = database.context().engine().isShared();
    return declaring(
        declared,
        database,
        make(
            database,
            catalog -> Opening.toApply(declared, catalog, isShared),
            Migration.Removal.KEEP,
            Mode.OPENING));
  }

  /** Makes what a statement makes of the store's schema, and drops what that then lacks. */
  public static Migration alter(RecordStore store, UnaryOperator<Schema> statement) {
    return make(
        store, catalog -> statement.apply(catalog.schema()), Migration.Removal.DROP, Mode.ONLINE);
  }

  private static Mode modeOf(Migration.Writers writers) {
    return writers == Migration.Writers.STOPPED ? Mode.OFFLINE : Mode.ONLINE;
  }

  private static Migration declaring(Schema schema, Database database, Migration migration) {
    if (migration.refusals().isEmpty()) {
      database.context().catalogs().declare(schema);
    }
    return migration;
  }

  private static Migration make(
      RecordStore store, Function<Catalog, Schema> wanted, Migration.Removal removal, Mode mode) {
    Catalog present = store.presentCatalog();
    Migration first =
        new MigrationPlanner(store, present, removal, mode).plan(wanted.apply(present));
    // A program whose schema matches, as most do, need not stop the other writers.
    if (!first.refusals().isEmpty() || first.target().equals(present.schema())) {
      return first;
    }
    try {
      return store.exclusively(
          transaction -> {
            Catalog locked = transaction.catalog();
            return make(
                locked == present
                    ? first
                    : new MigrationPlanner(transaction, locked, removal, mode)
                        .plan(wanted.apply(locked)),
                transaction);
          });
    } catch (RefusedRecordsException e) {
      return refused(first, e);
    }
  }

  private static Migration make(Migration plan, WriteTransaction transaction) {
    Catalog before = transaction.catalog();
    if (!plan.refusals().isEmpty() || plan.target().equals(before.schema())) {
      return plan;
    }
    Optional<Notices> notices =
        transaction
            .context()
            .engine()
            .plainTables()
            .map(tables -> new Notices(tables, before, plan));
    transaction.alter(plan.target(), plan.rewritten());
    return told(plan, notices.map(each -> each.of(transaction.catalog(), /* isMade= */ true)));
  }

  private static Migration told(Migration plan, Optional<List<String>> notices) {
    return new Migration(
        plan.target(), plan.steps(), plan.rewritten(), notices.orElse(List.of()), List.of());
  }

  private static Migration refused(Migration plan, RefusedRecordsException why) {
    return new Migration(
        plan.target(),
        plan.steps(),
        plan.rewritten(),
        List.of(),
        List.of(new Migration.Refusal(why.problem(), requireNonNull(why.help()))));
  }
}
