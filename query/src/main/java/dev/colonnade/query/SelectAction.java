package dev.colonnade.query;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.run.Program;

/** What runs a SELECT. */
sealed interface SelectAction extends Action permits StoreReads, FileReads {
  /**
   * Plans a SELECT.
   *
   * @throws ScriptException if it makes no sense, or nothing serves it
   */
  static Program plan(Select select, ProgramSchema catalog, Scope scope) {
    Plan plan = Planner.plan(select, scope);
    if (plan instanceof Plan.Unserved unserved) {
      Place place =
          select
              .sources()
              .filter(
                  each ->
                      unserved.table() != null
                          && each.label().name().equals(unserved.table().name()))
              .findFirst()
              .map(each -> each.name().place())
              .orElse(select.place());
      throw place.error(unserved.reason(), unserved.advice(scope.keyspace()));
    }
    return new Program((Plan.Ready) plan, catalog);
  }

  @Override
  Rows run(RecordStore store, Literals arguments);

  Result explain(RecordStore store, Literals arguments);

  @Override
  default boolean givesRows() {
    return true;
  }
}
