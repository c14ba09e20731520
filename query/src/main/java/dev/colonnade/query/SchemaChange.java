package dev.colonnade.query;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.NamedQueries;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.WritePlan;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What some CREATE, ALTER, DROP and USE statements did, and what names mean after them. */
record SchemaChange(List<Result.Done> results, Scope scope) {
  /** Makes the statements as one change. If there are several, they only add to the schema. */
  static SchemaChange make(List<SchemaStatement> statements, RecordStore store, Scope names) {
    List<Scope> scopes = new ArrayList<>();
    Migration made =
        Migrator.alter(
                store,
                stored -> {
                  scopes.clear();
                  scopes.add(names.withSchema(stored));
                  statements.forEach(each -> scopes.add(after(Iterables.getLast(scopes), each)));
                  return Iterables.getLast(scopes).schema();
                })
            .orThrow();
    List<Result.Done> results = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Scope before = scopes.get(i);
      Scope after = scopes.get(i + 1);
      List<String> steps =
          statements.size() == 1 ? made.steps() : stepsOf(statements.get(i), before, after);
      List<String> news = new ArrayList<>(made.notices());
      news.addAll(
          NamedQueries.warnings(queriesAffectedBy(statements.get(i), before, after), after));
      String message =
          !steps.isEmpty()
              ? "done: " + Wording.list(steps)
              : Objects.equals(after.selected(), before.selected())
                  ? "nothing to do"
                  : "using " + after.selected();
      results.add(
          new Result.Done(0, news.isEmpty() ? message : String.join("\n", news), !news.isEmpty()));
    }
    return new SchemaChange(results, Iterables.getLast(scopes));
  }

  private static Scope after(Scope before, SchemaStatement statement) {
    if (statement instanceof SchemaStatement.CreateQuery create
        && !before.namesEntity(create.select().from())) {
      Planner.plan(create.select(), before);
    } else if (statement instanceof SchemaStatement.CreateWrite create
        && !before.namesEntity(create.write().family())) {
      WritePlan.check(create.write(), before.schemaOf(create.write().family()));
    }
    return SchemaBinder.after(before, statement);
  }

  private static Optional<Definition> createdBy(
      SchemaStatement statement, Scope before, Scope after) {
    return before
        .nameMadeBy(statement)
        .filter(name -> before.schema().find(name).isEmpty())
        .flatMap(after.schema()::find);
  }

  /** The steps of one of several statements. */
  private static List<String> stepsOf(SchemaStatement statement, Scope before, Scope after) {
    return statement instanceof SchemaStatement.CreateKeyspace create
            && !before.schema().equals(after.schema())
        ? List.of("create keyspace " + create.name())
        : createdBy(statement, before, after).map(Migration::stepThatCreates).stream().toList();
  }

  private static List<NamedQuery> queriesAffectedBy(
      SchemaStatement statement, Scope before, Scope after) {
    if (createdBy(statement, before, after).orElse(null) instanceof NamedQuery query) {
      return List.of(query);
    }
    return statement instanceof SchemaStatement.Drop
            || statement instanceof SchemaStatement.AlterFamily
        ? after.schema().all(NamedQuery.class)
        : List.of();
  }
}
