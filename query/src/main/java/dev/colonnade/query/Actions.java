package dev.colonnade.query;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.formats.Copier;
import dev.colonnade.formats.CopyStreams;
import dev.colonnade.formats.Exporter;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.NamedQuery;
import java.util.List;
import java.util.function.Function;

/** Binds and plans the statements that read or write records, for one catalog. */
record Actions(ProgramSchema catalog, Scope scope, FileAccess files) {
  /**
   * Returns what runs a statement.
   *
   * @throws ScriptException if it makes no sense, or nothing serves it
   */
  Action of(Statement statement) {
    if (statement instanceof Select select) {
      return reading(select);
    } else if (statement instanceof Statement.Execute execute) {
      return named(execute, this::of);
    } else if (statement instanceof Statement.Explain explain) {
      Function<Statement, Action> explaining =
          each -> reading(readOnly(each, explain.place()))::explain;
      return explain.query() instanceof Statement.Execute execute
          ? named(execute, explaining)
          : explaining.apply(explain.query());
    } else if (statement instanceof Statement.Insert insert) {
      return new Inserts(
          insert,
          writable(insert.family()),
          insert.select() == null ? null : reading(insert.select()));
    } else if (statement instanceof Statement.Write edit) {
      return new Edits(edit, writable(edit.family()));
    } else if (statement instanceof Statement.Export copy) {
      return export(copy);
    } else if (statement instanceof Statement.Copy copy) {
      CopyStreams streams = files.streamsFor(copy.file(), copy.place());
      Layout layout =
          copy.isImport()
              ? writable(copy.family())
              : catalog.layout(scope.schemaOf(copy.family()).name());
      return (store, arguments) -> {
        Copier.Report report = new Copier(store, copy, layout, arguments, streams).run();
        return new Result.Done(report.records(), report.message(), /* isNews= */ true);
      };
    }
    Reference name = ((Statement.Describe) statement).name();
    Reference.File file = name == null ? null : name.file();
    if (file != null) {
      files.check(file.path().place());
    }
    return (store, arguments) ->
        new Result.Text(
            file != null
                ? Descriptions.of(file, arguments, store.context()::scratchDirectory)
                : Descriptions.of(name, scope));
  }

  private Action export(Statement.Export copy) {
    CopyStreams streams = files.streamsFor(copy.file(), copy.place());
    SelectAction select = reading(copy.select());
    return (store, arguments) -> {
      Exporter exporter = Exporter.of(copy, arguments, store.context(), streams);
      try (Rows results = select.run(store, arguments)) {
        Copier.Report report = exporter.write(results.fields(), results);
        return new Result.Done(report.records(), report.message(), /* isNews= */ true);
      }
    };
  }

  private SelectAction reading(Select select) {
    if (!select.readsFiles()) {
      return new StoreReads(select, catalog, scope);
    }
    files.check(select.place());
    return new FileReads(select, catalog, scope);
  }

  private static Select readOnly(Statement statement, Place place) {
    if (statement instanceof Select select) {
      return select;
    }
    throw place.error(
        "EXPLAIN takes a read, and this query writes",
        "'colonnade check --costs' says what a write takes");
  }

  private Action named(Statement.Execute execute, Function<Statement, Action> use) {
    Place place = execute.query().place();
    if (!(scope.resolve(execute.query()) instanceof NamedQuery query)) {
      throw place.error("'" + execute.query().name() + "' is not a query", "read it with SELECT");
    }
    ParsedStatement named = ScriptParser.parseOne(ScriptParser.sourceOf(query));
    if (named.parameters() != execute.arguments().size()) {
      throw place.error(
          "'"
              + query.name().name()
              + "' takes "
              + Wording.count(named.parameters(), "value")
              + ", not "
              + execute.arguments().size(),
          "it is: " + query.text());
    }
    return new Named(use.apply(named.statement()), execute.arguments());
  }

  private record Named(Action action, List<Literal> arguments) implements Action {
    @Override
    public Result run(RecordStore store, Literals given) {
      return action.run(store, given.passedAs(arguments));
    }

    @Override
    public boolean givesRows() {
      return action.givesRows();
    }
  }

  private Layout writable(Reference name) {
    if (SystemCatalog.isNamedBy(name)) {
      throw name.place()
          .error(
              "the catalog is read-only",
              "it changes with CREATE, ALTER, DROP and 'colonnade apply'");
    }
    return name.place().check(() -> catalog.writable(scope.resolve(name).name()));
  }
}
