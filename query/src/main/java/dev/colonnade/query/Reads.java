package dev.colonnade.query;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.Explanation;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.run.Program;
import dev.colonnade.schema.Schema;
import org.jspecify.annotations.Nullable;

/** A SELECT that has been planned. */
final class Reads implements Action {
  private final Program program;
  private final Schema schema;

  /** What is read in place of the store, for a SELECT of the catalog. */
  private final @Nullable RecordStore system;

  /**
   * Plans a SELECT.
   *
   * @throws ScriptException if it makes no sense, or nothing serves it
   */
  Reads(Select written, Catalog catalog, Scope names) {
    this.system =
        SystemCatalog.isNamedBy(written.from())
            ? Handles.records(SystemCatalog.of(catalog.schema()))
            : null;
    this.schema = (system == null ? catalog : system.catalog()).schema();
    Select select = system == null ? written : SystemCatalog.redirect(written);
    Scope scope = new Scope(schema, system == null ? names.selected() : Schema.MAIN);
    Plan plan = Planner.plan(select, scope);
    if (plan instanceof Plan.Unserved unserved) {
      throw select.from().place().error(unserved.reason(), unserved.advice(scope.keyspace()));
    }
    this.program = new Program((Plan.Read) plan, system == null ? catalog : system.catalog());
  }

  @Override
  public Rows run(RecordStore store, Literals arguments) {
    return new Rows(program.start(requireNonNullElse(system, store), arguments));
  }

  Result explain(RecordStore store, Literals arguments) {
    return new Result.Text(
        system != null
            ? "read the catalog, which is in memory\n"
            : Explanation.of(
                program.plan(), schema, arguments, store.context().engine().isShared()));
  }
}
