package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;

import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.grammar.CqlParser.AddColumnsContext;
import dev.colonnade.cql.grammar.CqlParser.AlterColumnContext;
import dev.colonnade.cql.grammar.CqlParser.AlterTableContext;
import dev.colonnade.cql.grammar.CqlParser.AlterationContext;
import dev.colonnade.cql.grammar.CqlParser.DropColumnsContext;
import dev.colonnade.cql.grammar.CqlParser.PropertiesContext;
import dev.colonnade.cql.grammar.CqlParser.PropertyContext;
import dev.colonnade.cql.grammar.CqlParser.RenameColumnsContext;
import dev.colonnade.cql.grammar.CqlParser.SetOptionsContext;
import dev.colonnade.ddl.source.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Carries out one ALTER TABLE, on the table and its views; or none of it. */
final class AlterTable {
  private final CqlKeyspace keyspace;
  private final TermReader reader;
  private final ErrorCollector errors;
  private final ColumnRules rules;
  private final List<CqlTable> views;
  private CqlTable table;

  private AlterTable(
      CqlTable table, CqlKeyspace keyspace, TermReader reader, ErrorCollector errors) {
    this.table = table;
    this.keyspace = keyspace;
    this.reader = reader;
    this.errors = errors;
    this.rules = new ColumnRules(keyspace, reader, errors);
    this.views = new ArrayList<>(keyspace.viewsOf(table));
  }

  static Effect run(
      AlterTableContext context, CqlSchema schema, TermReader reader, ErrorCollector errors) {
    CqlReference written = reader.reference(context.reference());
    if (context.ifExists() != null && schema.find(written).isEmpty()) {
      return new Effect.None();
    }
    CqlTable table =
        TableStatements.ofKind(schema.table(written), written.name().place(), /* isView= */ false);
    CqlKeyspace keyspace = schema.peek(table.keyspace());
    return new AlterTable(table, keyspace, reader.in(keyspace), errors).run(context.alteration());
  }

  private Effect run(AlterationContext context) {
    Place place = reader.place(context);
    if (context instanceof AddColumnsContext add) {
      add.column().forEach(column -> add(rules.read(column), add.ifNotExists() != null));
    } else if (context instanceof DropColumnsContext drop) {
      for (CqlName name : reader.names(drop.name())) {
        if (drop.ifExists() == null || table.columns().containsKey(name)) {
          drop(name);
        }
      }
    } else if (context instanceof RenameColumnsContext rename) {
      rename
          .renaming()
          .forEach(
              each ->
                  rename(reader.name(each.from), reader.name(each.to), rename.ifExists() != null));
    } else if (context instanceof AlterColumnContext alter) {
      alter(alter);
    } else if (context instanceof SetOptionsContext options) {
      setOptions(options.properties());
    } else {
      errors.note(
          Refusal.notJudged(place, "a server drops COMPACT STORAGE only if it is set up to"));
      table = table.withoutCompactStorage();
    }
    rules.checkTogether(table, place);
    keyspace.put(table);
    views.forEach(keyspace::put);
    return new Effect.Altered(table);
  }

  private void add(Column column, boolean ifNotExists) {
    CqlName name = column.name();
    if (table.columns().containsKey(name)) {
      if (ifNotExists) {
        return;
      }
      throw taken(name);
    }
    if (table.isCompact()) {
      errors.raise(
          name.place(),
          "a table with COMPACT STORAGE cannot gain a column",
          "create a table without it");
    } else if (column.type().is("counter") && !table.hasCounters()) {
      errors.raise(
          name.place(),
          "a counter can only be added to a table of counters",
          "put it in a table of its own, with the same primary key");
    } else if (!canTakeName(column, table)) {
      errors.raise(
          name.place(),
          name.cited()
              + " was dropped, and old data files may still have it as "
              + requireNonNull(table.dropped().get(name)).type(),
          "give the new column another name");
    }
    table = table.plus(column);
    views.replaceAll(
        view ->
            column.role() == CqlTable.Role.REGULAR && requireNonNull(view.view()).selectsAll()
                ? view.plus(column)
                : view);
  }

  /** Returns whether no dropped column of the same name stands in the way of a new one. */
  static boolean canTakeName(Column column, CqlTable table) {
    Column former = table.dropped().get(column.name());
    return former == null
        || (!table.hasCounters()
            && former.role() == column.role()
            && column.type().canReplaceDropped(former.type()));
  }

  private Refusal taken(CqlName name) {
    return Refusal.invalid(
        name.place(),
        table.name().cited() + " has a column " + name.cited() + " already",
        "give it another name");
  }

  private void drop(CqlName name) {
    Column column = table.column(name);
    if (column.isKey()) {
      throw Refusal.invalid(
          name.place(),
          name.cited() + " is part of the primary key, and cannot be dropped",
          "create a new table without it");
    }
    ViewStatements.checkNoneDependsOn(
        views.stream().filter(view -> view.columns().containsKey(name)).toList(), name);
    if (!views.isEmpty()) {
      errors.raise(
          ViewStatements.blockedBy(
              views.get(0), name.place(), "a table that has a view cannot lose a column"));
    } else if (!canDrop(column) || table.isCompact()) {
      errors.raise(
          name.place(),
          "Cassandra cannot drop a column of a user type that is not frozen, or of a table with"
              + " COMPACT STORAGE",
          "stop using it, or create a new table");
    }
    dropIndexes(name);
    table = table.without(column);
  }

  static boolean canDrop(Column column) {
    return !(column.type().kind() == CqlType.Kind.USER && column.type().isMultiCell());
  }

  private void dropIndexes(CqlName column) {
    for (Index index : table.indexes()) {
      if (index.covers(column)) {
        errors.raise(
            Refusal.invalid(
                    column.place(),
                    "the index " + index.name().cited() + " needs " + column.cited(),
                    "drop the index first")
                .with(Correction.runningFirst("DROP INDEX " + index.name())));
      }
    }
    table =
        table.withIndexes(table.indexes().stream().filter(index -> !index.covers(column)).toList());
  }

  private void rename(CqlName from, CqlName to, boolean ifExists) {
    if (ifExists && !table.columns().containsKey(from)) {
      return;
    }
    Column column = table.column(from);
    if (table.columns().containsKey(to)) {
      throw taken(to);
    } else if (!column.isKey()) {
      errors.raise(
          from.place(),
          "only a column of the primary key can be renamed",
          "add a column, copy the values, and drop " + from.cited());
    }
    dropIndexes(from);
    table = table.replacing(from, column.named(to));
    views.replaceAll(view -> view.columns().containsKey(from) ? renamed(view, from, to) : view);
  }

  private static CqlTable renamed(CqlTable view, CqlName from, CqlName to) {
    CqlTable.View old = requireNonNull(view.view());
    List<Relation> where =
        old.where().stream()
            .map(
                each ->
                    each.subject().equals(new Term.ColumnName(from))
                        ? new Relation(
                            new Term.ColumnName(to), each.operator(), each.values(), each.place())
                        : each)
            .toList();
    return view.replacing(from, view.column(from).named(to))
        .withView(new CqlTable.View(old.base(), old.selectsAll(), where));
  }

  private void alter(AlterColumnContext context) {
    CqlName name = reader.name(context.name());
    if (context.ifExists() != null && !table.columns().containsKey(name)) {
      return;
    }
    Column column = table.column(name);
    if (context.type() != null) {
      errors.raise(
          name.place(),
          "the type of a column cannot change",
          "add a column of the new type, and copy the values");
    }
    CqlType type = context.type() == null ? column.type() : reader.type(context.type());
    String mask = context.type() == null ? rules.mask(context.mask()) : column.mask();
    table =
        table.replacing(
            name, new Column(column.name(), type, column.role(), column.descends(), mask));
  }

  private void setOptions(PropertiesContext context) {
    for (PropertyContext each : context.property()) {
      if (each.operand() == null) {
        throw Refusal.invalid(
            reader.place(each),
            "the order and the storage of a table cannot be altered",
            "give it in CREATE TABLE");
      }
    }
    table = table.withOptions(new OptionReader(reader, errors).ofTable(context));
    if (!views.isEmpty() && table.number("gc_grace_seconds").equals(OptionalInt.of(0))) {
      errors.raise(
          reader.place(context),
          "a table that has a view cannot have gc_grace_seconds = 0",
          "leave it long enough for a view to catch up");
    }
  }
}
