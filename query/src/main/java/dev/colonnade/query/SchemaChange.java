package dev.colonnade.query;

import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.query.plan.NamedQueries;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a CREATE, DROP or USE did, and what names mean after it. */
record SchemaChange(Result.Done result, Scope scope) {

  static SchemaChange make(SchemaStatement statement, Database database, Scope names) {
    List<Scope> scopes = new ArrayList<>();
    database.alter(
        schema -> {
          Scope before = names.withSchema(schema);
          if (statement instanceof SchemaStatement.CreateQuery create
              && !before.namesEntity(create.select().from())) {
            Planner.plan(create.select(), before);
          }
          scopes.clear();
          scopes.addAll(List.of(before, before.after(statement)));
          return scopes.get(1).schema();
        });
    Scope before = scopes.get(0);
    Scope after = scopes.get(1);
    boolean mayUnserve = statement instanceof SchemaStatement.Drop;
    List<NamedQuery> affected =
        after.schema().all(NamedQuery.class).stream()
            .filter(query -> mayUnserve || before.schema().find(query.name()).isEmpty())
            .toList();
    List<String> warnings = NamedQueries.warnings(affected, after);
    List<String> steps =
        Migration.plan(before.schema(), after.schema(), Migration.Removal.DROP).steps();
    String message =
        !steps.isEmpty()
            ? "done: " + Wording.list(steps)
            : Objects.equals(after.selected(), before.selected())
                ? "nothing to do"
                : "using " + after.selected();
    return new SchemaChange(
        new Result.Done(
            0, warnings.isEmpty() ? message : String.join("\n", warnings), !warnings.isEmpty()),
        after);
  }
}
