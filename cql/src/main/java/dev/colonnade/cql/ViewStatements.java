package dev.colonnade.cql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.cql.grammar.CqlParser.AlterViewContext;
import dev.colonnade.cql.grammar.CqlParser.CreateViewContext;
import dev.colonnade.ddl.source.Place;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Creates and alters materialized views. */
record ViewStatements(CqlSchema schema, TermReader reader, ErrorCollector errors) {
  Effect create(CreateViewContext context) {
    CqlReference written = reader.reference(context.view);
    CqlReference from = reader.reference(context.table);
    CqlTable base =
        schema.table(
            from.keyspace() != null ? from : new CqlReference(written.keyspace(), from.name()));
    CqlKeyspace keyspace = schema.peek(base.keyspace());
    if (base.view() != null
        || (written.keyspace() != null && !written.keyspace().equals(base.keyspace()))) {
      throw Refusal.invalid(
          from.name().place(),
          "a view must select from a table of its own keyspace",
          "name such a table");
    }
    PrimaryKey key = PrimaryKey.read(context.primaryKey(), reader);
    Collection<CqlName> selected =
        context.STAR() != null ? base.columns().keySet() : reader.names(context.name());
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    for (CqlName name : Iterables.concat(selected, key.all())) {
      Column column = base.column(name);
      if (column.role() == CqlTable.Role.STATIC) {
        errors.raise(
            written.name().place(),
            "a view cannot have the static column " + name.cited(),
            "select the other columns by name");
      } else if (!selected.contains(name)) {
        errors.raise(
            name.place(),
            name.cited() + " is in the view's key, but is not selected",
            "add it to the SELECT");
      }
      columns.put(name, column.as(CqlTable.Role.REGULAR, column.descends()));
    }
    CqlTable.View definition =
        new CqlTable.View(
            base.name(), context.STAR() != null, reader.in(keyspace).where(context.where()));
    CqlTable unkeyed =
        new CqlTable(
            base.keyspace(),
            written.name(),
            columns,
            new OptionReader(reader, errors).ofTable(context.properties()),
            List.of(),
            Map.of(),
            false,
            definition,
            reader.place(context));
    CqlTable view =
        key.applyTo(unkeyed, context.properties(), new ColumnRules(keyspace, reader, errors));
    checkKey(view, base);
    checkOptions(view);
    checkWhere(view, definition.where(), base, keyspace);
    return new TableStatements(schema, reader, errors)
        .add(view, keyspace, context.ifNotExists() != null);
  }

  private void checkKey(CqlTable view, CqlTable base) {
    Place place = view.name().place();
    List<CqlName> key = Lists.transform(view.primaryKey(), Column::name);
    List<Column> lacking =
        base.primaryKey().stream().filter(column -> !key.contains(column.name())).toList();
    if (!lacking.isEmpty()) {
      throw Refusal.invalid(
          place,
          "the key of a view needs all of its table's primary key",
          "add " + Restrictions.cite(lacking));
    } else if (key.size() > base.primaryKey().size() + 1) {
      errors.raise(
          place,
          "the key of a view can have only one column from outside its table's primary key",
          "make it a table, and write to both");
    } else if (base.hasCounters() || base.number("gc_grace_seconds").equals(OptionalInt.of(0))) {
      errors.raise(
          place,
          "a table with counters, or with gc_grace_seconds = 0, cannot have a view",
          "make it a table, and write to both");
    }
  }

  private void checkWhere(
      CqlTable view, List<Relation> where, CqlTable base, CqlKeyspace keyspace) {
    for (Relation relation : where) {
      Restriction restriction = Restriction.of(relation, TypeChecker.ofValues(keyspace, base));
      if (relation.isOnToken()
          || (relation.operator() != Operator.IS_NOT_NULL
              && !restriction.columns().get(0).isKey())) {
        errors.raise(
            relation.place(),
            "outside the primary key, a view can test only IS NOT NULL",
            "take out this test");
      }
    }
    List<CqlName> untested =
        view.primaryKey().stream()
            .map(Column::name)
            .filter(name -> where.stream().noneMatch(relation -> relation.columns().contains(name)))
            .toList();
    if (!untested.isEmpty()) {
      String tests = untested.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
      Refusal refusal =
          Refusal.invalid(
              view.name().place(),
              "the WHERE of a view must test each column of its key",
              "add " + tests);
      errors.raise(
          where.isEmpty()
              ? refusal
              : refusal.with(
                  Correction.insertingAfter(Iterables.getLast(where).place(), " AND " + tests)));
    }
  }

  private void checkOptions(CqlTable view) {
    if (view.ttl() != 0) {
      errors.raise(
          view.name().place(),
          "the rows of a view expire with those of its table",
          "take out default_time_to_live");
    }
  }

  Effect alter(AlterViewContext context) {
    CqlReference written = reader.reference(context.reference());
    if (context.ifExists() == null || schema.find(written).isPresent()) {
      CqlTable view =
          TableStatements.ofKind(schema.table(written), written.name().place(), /* isView= */ true)
              .withOptions(new OptionReader(reader, errors).ofTable(context.properties()));
      checkOptions(view);
      schema.peek(view.keyspace()).put(view);
    }
    return new Effect.None();
  }

  static void checkNoneDependsOn(List<CqlTable> views, CqlName needed) {
    if (!views.isEmpty()) {
      throw blockedBy(
          views.get(0),
          needed.place(),
          "the view " + views.get(0).name().cited() + " needs " + needed.cited());
    }
  }

  static Refusal blockedBy(CqlTable view, Place place, String problem) {
    return Refusal.invalid(place, problem, "first drop the view " + view.name().cited())
        .with(Correction.runningFirst("DROP MATERIALIZED VIEW " + view.name()));
  }
}
