package dev.colonnade.query;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.physical.Explanation;
import dev.colonnade.query.physical.Site;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.run.Program;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A SELECT of the store, or of its catalog, that has been planned. */
final class StoreReads implements SelectAction {
  private final Program program;

  /** The same, for a store on a cluster. */
  private final Supplier<Program> onCluster;

  private final Schema schema;

  /** What is read in place of the store, for a SELECT of the catalog. */
  private final @Nullable RecordStore system;

  StoreReads(Select written, ProgramSchema catalog, Scope names) {
    this.system =
        written.sources().anyMatch(each -> SystemCatalog.isNamedBy(each.name()))
            ? Handles.records(SystemCatalog.of(catalog.schema()))
            : null;
    ProgramSchema read = system == null ? catalog : system.catalog().program();
    this.schema = read.schema();
    this.program =
        SelectAction.plan(
            system == null ? written : SystemCatalog.redirect(written),
            read,
            new Scope(schema, system == null ? names.selected() : Schema.MAIN).over(read));
    this.onCluster =
        Suppliers.memoize(
            () -> new Program(Planner.planFor(Site.CLUSTER, program.plan().query(), schema), read));
  }

  private Program programFor(RecordStore store) {
    return system == null && store.context().engine().isShared() ? onCluster.get() : program;
  }

  @Override
  public Rows run(RecordStore store, Literals arguments) {
    return new Rows(
        programFor(store).start(requireNonNullElse(system, store), store.context(), arguments),
        List.of());
  }

  @Override
  public Result explain(RecordStore store, Literals arguments) {
    return new Result.Text(
        system != null
            ? "read the catalog, which is in memory\n"
            : Explanation.of(
                programFor(store).plan().root(),
                program.plan().query(),
                schema,
                arguments,
                Site.of(store.context().engine())));
  }
}
