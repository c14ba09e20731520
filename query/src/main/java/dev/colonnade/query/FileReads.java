package dev.colonnade.query;

import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.physical.Explanation;
import dev.colonnade.query.physical.Site;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.run.Program;
import dev.colonnade.query.run.Run;

/**
 * A SELECT that names files. Their fields are known only once they are read, so each run plans it
 * anew.
 */
record FileReads(Select select, ProgramSchema catalog, Scope scope) implements SelectAction {
  @Override
  public Rows run(RecordStore store, Literals arguments) {
    FileTables files = tablesFor(store, arguments);
    try {
      Run run = plan(files).start(files.beside(store), store.context(), arguments);
      run.closeWith(files::close);
      return new Rows(run, files.notes());
    } catch (RuntimeException | Error e) {
      files.close();
      throw e;
    }
  }

  @Override
  public Result explain(RecordStore store, Literals arguments) {
    try (FileTables files = tablesFor(store, arguments)) {
      Plan.Ready plan = plan(files).plan();
      return new Result.Text(
          "read each file twice: for its types, and into a temporary table\n"
              + Explanation.of(
                  plan.root(), plan.query(), files.catalog().schema(), arguments, Site.EMBEDDED));
    }
  }

  private FileTables tablesFor(RecordStore store, Literals arguments) {
    return new FileTables(select, catalog, arguments, store.context()::scratchDirectory);
  }

  private Program plan(FileTables files) {
    Select loaded = files.load();
    return SelectAction.plan(loaded, files.catalog(), scope.over(files.catalog()));
  }
}
