package dev.colonnade.ddl.cql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.cql.CqlTable.Column;
import dev.colonnade.ddl.cql.Relation.Operator;
import dev.colonnade.ddl.grammar.CqlParser.AlterViewContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateTableContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateViewContext;
import dev.colonnade.ddl.grammar.CqlParser.ElementContext;
import dev.colonnade.ddl.grammar.CqlParser.OrderingContext;
import dev.colonnade.ddl.grammar.CqlParser.PrimaryKeyContext;
import dev.colonnade.ddl.grammar.CqlParser.PropertiesContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Creates and drops tables and materialized views. */
record TableStatements(CqlSchema schema, TermReader reader, Objections objections) {
  static final int LONGEST_NAME = 222;

  /** A PRIMARY KEY as it was written, which may be before its columns are. */
  private record Key(List<CqlName> partition, List<CqlName> clustering) {
    Iterable<CqlName> all() {
      return Iterables.concat(partition, clustering);
    }
  }

  Effect createTable(CreateTableContext context) {
    CqlSchema.Written written = reader.reference(context.reference());
    CqlKeyspace keyspace = schema.open(written, objections);
    CqlName name = written.name();
    Map<CqlName, Column> declared = new LinkedHashMap<>();
    List<Key> keys = new ArrayList<>();
    ColumnRules rules = new ColumnRules(keyspace, reader.in(keyspace), objections);
    for (ElementContext element : context.element()) {
      if (element.primaryKey() != null) {
        keys.add(keyOf(element.primaryKey()));
        continue;
      }
      Column column = rules.read(element.column());
      if (declared.put(column.name(), column) != null) {
        throw Refusal.invalid(
            column.name().place(),
            name.cited() + " has a column " + column.name().cited() + " already",
            "keep one");
      } else if (element.PRIMARY() != null) {
        keys.add(new Key(List.of(column.name()), List.of()));
      }
    }
    if (keys.size() != 1) {
      throw Refusal.invalid(
          name.place(),
          name.cited() + " has " + (keys.isEmpty() ? "no" : "more than one") + " PRIMARY KEY",
          "write one, as in PRIMARY KEY ((partition, key), clustering, columns)");
    }
    boolean isCompact =
        context.properties() != null
            && context.properties().property().stream().anyMatch(each -> each.COMPACT() != null);
    CqlTable unkeyed =
        new CqlTable(
            keyspace.name,
            name,
            declared,
            new Options(reader, objections).ofTable(context.properties()),
            List.of(),
            Map.of(),
            isCompact,
            null,
            reader.place(context));
    CqlTable table = keyed(unkeyed, keys.get(0), context.properties(), rules);
    rules.checkTogether(table, name.place());
    if (isCompact) {
      checkCompact(table);
    }
    return add(table, keyspace, context.ifNotExists() != null);
  }

  private Key keyOf(PrimaryKeyContext context) {
    return new Key(reader.names(context.partition), reader.names(context.clustering));
  }

  private CqlTable keyed(
      CqlTable table, Key key, @Nullable PropertiesContext properties, ColumnRules rules) {
    List<CqlName> clustering = key.clustering();
    Map<CqlName, Boolean> descending = descending(properties, clustering, table.view() != null);
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    for (CqlName name : key.all()) {
      Column column = table.column(name);
      rules.checkKey(column, name.place());
      // Where a view states no order, it has that of its table.
      Column keyed =
          clustering.contains(name)
              ? column.as(
                  CqlTable.Role.CLUSTERING, descending.getOrDefault(name, column.descends()))
              : column.as(CqlTable.Role.PARTITION, /* descending= */ false);
      if (columns.put(name, keyed) != null) {
        throw Refusal.invalid(
            name.place(), name.cited() + " is in the PRIMARY KEY twice", "keep one");
      }
    }
    table.columns().forEach(columns::putIfAbsent);
    return table.withColumns(columns.values());
  }

  private Map<CqlName, Boolean> descending(
      @Nullable PropertiesContext properties, List<CqlName> clustering, boolean needsAll) {
    List<OrderingContext> orderings =
        properties == null
            ? List.of()
            : properties.property().stream().flatMap(each -> each.ordering().stream()).toList();
    Map<CqlName, Boolean> descending = new HashMap<>();
    String help =
        "name the clustering columns in their order, each with ASC or DESC: ("
            + Wording.list(clustering)
            + ")";
    for (int i = 0; i < orderings.size(); i++) {
      OrderingContext ordering = orderings.get(i);
      CqlName name = reader.name(ordering.name());
      if (!clustering.contains(name)) {
        throw Refusal.invalid(
            name.place(),
            name.cited() + " is not a clustering column",
            "CLUSTERING ORDER takes the columns that follow the partition key in PRIMARY KEY");
      } else if (clustering.indexOf(name) != i
          || (needsAll && orderings.size() < clustering.size())) {
        objections.raise(name.place(), "CLUSTERING ORDER does not follow the primary key", help);
      } else if (ordering.ANN() != null || (ordering.ASC() == null && ordering.DESC() == null)) {
        objections.raise(name.place(), name.cited() + " has no direction", help);
      }
      descending.put(name, ordering.DESC() != null);
    }
    return descending;
  }

  private void checkCompact(CqlTable table) {
    List<Column> values =
        table.columns().values().stream().filter(column -> !column.isKey()).toList();
    if (values.stream()
            .anyMatch(
                column -> column.type().isMultiCell() || column.role() == CqlTable.Role.STATIC)
        || (table.clustering().isEmpty() ? values.isEmpty() : values.size() > 1)) {
      objections.raise(
          table.name().place(),
          "COMPACT STORAGE cannot hold these columns",
          "take it out: since Cassandra 3.0 it saves nothing");
    }
  }

  private Effect add(CqlTable table, CqlKeyspace keyspace, boolean ifNotExists) {
    CqlName name = table.name();
    KeyspaceStatements.checkName(name, LONGEST_NAME, objections);
    CqlTable existing = keyspace.tables.get(name);
    if (existing == null) {
      keyspace.put(table);
      return new Effect.Created(table, ifNotExists);
    }
    boolean differs =
        !existing.columns().equals(table.columns())
            || !existing.primaryKey().equals(table.primaryKey())
            || existing.ttl() != table.ttl();
    if (!ifNotExists && differs) {
      throw Refusal.invalid(
          name.place(),
          name.cited() + " is declared differently at " + existing.name().place(),
          "keep one of the two, or drop the first before the second");
    } else if (!ifNotExists) {
      objections.raise(
          name.place(),
          name.cited() + " exists already, from " + existing.name().place(),
          "keep one of the two, or write IF NOT EXISTS");
    }
    return new Effect.Repeated(existing, differs);
  }

  Effect createView(CreateViewContext context) {
    CqlSchema.Written written = reader.reference(context.view);
    CqlSchema.Written from = reader.reference(context.table);
    CqlTable base =
        schema.table(
            from.keyspace() != null
                ? from
                : new CqlSchema.Written(written.keyspace(), from.name()));
    CqlKeyspace keyspace = schema.peek(base.keyspace());
    if (base.view() != null
        || (written.keyspace() != null && !written.keyspace().equals(base.keyspace()))) {
      throw Refusal.invalid(
          from.name().place(),
          "a view must select from a table of its own keyspace",
          "name such a table");
    }
    Key key = keyOf(context.primaryKey());
    Collection<CqlName> selected =
        context.STAR() != null ? base.columns().keySet() : reader.names(context.name());
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    for (CqlName name : Iterables.concat(selected, key.all())) {
      Column column = base.column(name);
      if (column.role() == CqlTable.Role.STATIC) {
        objections.raise(
            written.name().place(),
            "a view cannot have the static column " + name.cited(),
            "select the other columns by name");
      } else if (!selected.contains(name)) {
        objections.raise(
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
            new Options(reader, objections).ofTable(context.properties()),
            List.of(),
            Map.of(),
            false,
            definition,
            reader.place(context));
    CqlTable view =
        keyed(unkeyed, key, context.properties(), new ColumnRules(keyspace, reader, objections));
    checkView(view, definition.where(), base, keyspace);
    return add(view, keyspace, context.ifNotExists() != null);
  }

  private void checkView(CqlTable view, List<Relation> where, CqlTable base, CqlKeyspace keyspace) {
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
      objections.raise(
          place,
          "the key of a view can have only one column from outside its table's primary key",
          "make it a table, and write to both");
    } else if (base.counts() || base.number("gc_grace_seconds").equals(OptionalInt.of(0))) {
      objections.raise(
          place,
          "a table with counters, or with gc_grace_seconds = 0, cannot have a view",
          "make it a table, and write to both");
    }
    checkViewOptions(view);
    for (Relation relation : where) {
      Restriction restriction = Restriction.of(relation, Typing.ofValues(keyspace, base));
      if (relation.isOnToken()
          || (relation.operator() != Operator.IS_NOT_NULL
              && !restriction.columns().get(0).isKey())) {
        objections.raise(
            relation.place(),
            "outside the primary key, a view can test only IS NOT NULL",
            "take out this test");
      }
    }
    List<CqlName> untested =
        key.stream()
            .filter(name -> where.stream().noneMatch(relation -> relation.columns().contains(name)))
            .toList();
    if (!untested.isEmpty()) {
      String tests = untested.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
      Refusal refusal =
          Refusal.invalid(
              place, "the WHERE of a view must test each column of its key", "add " + tests);
      objections.raise(
          where.isEmpty()
              ? refusal
              : refusal.with(
                  Correction.insertingAfter(Iterables.getLast(where).place(), " AND " + tests)));
    }
  }

  private void checkViewOptions(CqlTable view) {
    if (view.ttl() != 0) {
      objections.raise(
          view.name().place(),
          "the rows of a view expire with those of its table",
          "take out default_time_to_live");
    }
  }

  Effect alterView(AlterViewContext context) {
    CqlSchema.Written written = reader.reference(context.reference());
    if (context.ifExists() == null || schema.find(written).isPresent()) {
      CqlTable view =
          ofKind(schema.table(written), written.name().place(), /* isView= */ true)
              .withOptions(new Options(reader, objections).ofTable(context.properties()));
      checkViewOptions(view);
      schema.peek(view.keyspace()).put(view);
    }
    return new Effect.None();
  }

  static CqlTable ofKind(CqlTable table, Place place, boolean isView) {
    if (isView != (table.view() != null)) {
      throw Refusal.invalid(
          place,
          table.name().cited() + " is a " + (isView ? "table" : "materialized view"),
          "write " + (isView ? "TABLE" : "MATERIALIZED VIEW") + " before its name");
    }
    return table;
  }

  Effect drop(CqlSchema.Written written, boolean isView, boolean ifExists) {
    CqlName name = written.name();
    CqlTable table = schema.find(written).orElse(null);
    if (table == null || (isView && table.view() == null)) {
      if (ifExists) {
        return new Effect.NothingDropped(name);
      }
      throw Refusal.invalid(
              name.place(),
              "no " + (isView ? "view" : "table") + " is named " + name.cited(),
              "check its name, or write IF EXISTS")
          .with(new Effect.NothingDropped(name));
    }
    CqlKeyspace keyspace = schema.peek(ofKind(table, name.place(), isView).keyspace());
    checkNoViews(keyspace.viewsOf(table), name);
    schema.drop(table);
    return new Effect.Dropped(table);
  }

  static void checkNoViews(List<CqlTable> views, CqlName needed) {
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
