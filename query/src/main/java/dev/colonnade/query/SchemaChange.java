package dev.colonnade.query;

import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.NamedQueries;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What some CREATE, DROP and USE statements did, and what names mean after them. */
record SchemaChange(List<Result.Done> results, Scope scope) {
  /** Makes the statements as one change. None may drop what another of them creates. */
  static SchemaChange make(List<SchemaStatement> statements, RecordStore store, Scope names) {
    Schema present = store.presentCatalog().schema();
    SchemaChange planned = plan(statements, names.withSchema(present));
    // A statement that changes nothing, such as USE, need not stop the other writers.
    if (planned.scope().schema().equals(present)) {
      return planned;
    }
    return store.exclusively(
        transaction -> {
          Schema locked = transaction.catalog().schema();
          SchemaChange change =
              locked.equals(present) ? planned : plan(statements, names.withSchema(locked));
          transaction.alter(change.scope().schema(), Set.of());
          return change;
        });
  }

  private static SchemaChange plan(List<SchemaStatement> statements, Scope first) {
    List<Result.Done> results = new ArrayList<>();
    Scope scope = first;
    for (SchemaStatement statement : statements) {
      Scope before = scope;
      if (statement instanceof SchemaStatement.CreateQuery create
          && !before.namesEntity(create.select().from())) {
        Planner.plan(create.select(), before);
      }
      scope = SchemaBinder.after(before, statement);
      results.add(resultOf(statement, before, scope));
    }
    return new SchemaChange(results, scope);
  }

  private static Result.Done resultOf(SchemaStatement statement, Scope before, Scope after) {
    Definition created =
        before
            .nameMadeBy(statement)
            .filter(name -> before.schema().find(name).isEmpty())
            .flatMap(after.schema()::find)
            .orElse(null);
    List<NamedQuery> affected =
        created instanceof NamedQuery query
            ? List.of(query)
            : statement instanceof SchemaStatement.Drop
                ? after.schema().all(NamedQuery.class)
                : List.of();
    List<String> warnings = NamedQueries.warnings(affected, after);
    List<String> steps =
        created != null
            ? List.of(Migration.stepThatCreates(created))
            : before.schema().equals(after.schema())
                ? List.of()
                : Migration.plan(before.schema(), after.schema(), Migration.Removal.DROP).steps();
    String message =
        !steps.isEmpty()
            ? "done: " + Wording.list(steps)
            : Objects.equals(after.selected(), before.selected())
                ? "nothing to do"
                : "using " + after.selected();
    return new Result.Done(
        0, warnings.isEmpty() ? message : String.join("\n", warnings), !warnings.isEmpty());
  }
}
