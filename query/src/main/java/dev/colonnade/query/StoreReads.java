package dev.colonnade.query;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.Explanation;
import dev.colonnade.query.run.Program;
import dev.colonnade.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT of the store, or of its catalog, that has been planned. */
final class StoreReads implements SelectAction {
  private final Program program;
  private final Schema schema;

  /** What is read in place of the store, for a SELECT of the catalog. */
  private final @Nullable RecordStore system;

  StoreReads(Select written, Catalog catalog, Scope names) {
    this.system =
        SystemCatalog.isNamedBy(written.from())
            ? Handles.records(SystemCatalog.of(catalog.schema()))
            : null;
    Catalog read = system == null ? catalog : system.catalog();
    this.schema = read.schema();
    this.program =
        SelectAction.plan(
            system == null ? written : SystemCatalog.redirect(written),
            read,
            new Scope(schema, system == null ? names.selected() : Schema.MAIN));
  }

  @Override
  public Rows run(RecordStore store, Literals arguments) {
    return new Rows(
        program.start(requireNonNullElse(system, store), store.context(), arguments), List.of());
  }

  @Override
  public Result explain(RecordStore store, Literals arguments) {
    return new Result.Text(
        system != null
            ? "read the catalog, which is in memory\n"
            : Explanation.of(
                program.plan(), schema, arguments, store.context().engine().isShared()));
  }
}
