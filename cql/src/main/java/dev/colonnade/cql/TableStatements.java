package dev.colonnade.cql;

import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.grammar.CqlParser.CreateTableContext;
import dev.colonnade.cql.grammar.CqlParser.ElementContext;
import dev.colonnade.ddl.source.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Creates tables, and drops tables and materialized views. */
record TableStatements(CqlSchema schema, TermReader reader, ErrorCollector errors) {
  static final int LONGEST_NAME = 222;

  Effect create(CreateTableContext context) {
    CqlReference written = reader.reference(context.reference());
    CqlKeyspace keyspace = schema.open(written, errors);
    CqlName name = written.name();
    Map<CqlName, Column> declared = new LinkedHashMap<>();
    Set<CqlName> reversed = new HashSet<>();
    List<PrimaryKey> keys = new ArrayList<>();
    ColumnRules rules = new ColumnRules(keyspace, reader.in(keyspace), errors);
    for (ElementContext element : context.element()) {
      if (element.primaryKey() != null) {
        keys.add(PrimaryKey.read(element.primaryKey(), reader));
        continue;
      }
      Column column = rules.read(element.column());
      if (TypeReader.descends(element.column().type())) {
        reversed.add(column.name());
      }
      if (declared.put(column.name(), column) != null) {
        throw Refusal.invalid(
            column.name().place(),
            name.cited() + " has a column " + column.name().cited() + " already",
            "keep one");
      } else if (element.PRIMARY() != null) {
        keys.add(new PrimaryKey(List.of(column.name()), List.of()));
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
            new OptionReader(reader, errors).ofTable(context.properties()),
            List.of(),
            Map.of(),
            isCompact,
            null,
            reader.place(context));
    CqlTable table = keys.get(0).applyTo(unkeyed, context.properties(), rules);
    for (Column column : table.clustering()) {
      if (reversed.contains(column.name())) {
        table = table.replacing(column.name(), column.as(column.role(), /* descending= */ true));
      }
    }
    rules.checkTogether(table, name.place());
    if (isCompact) {
      checkCompact(table);
    }
    return add(table, keyspace, context.ifNotExists() != null);
  }

  private void checkCompact(CqlTable table) {
    List<Column> values =
        table.columns().values().stream().filter(column -> !column.isKey()).toList();
    if (values.stream()
            .anyMatch(
                column -> column.type().isMultiCell() || column.role() == CqlTable.Role.STATIC)
        || (table.clustering().isEmpty() ? values.isEmpty() : values.size() > 1)) {
      errors.raise(
          table.name().place(),
          "COMPACT STORAGE cannot hold these columns",
          "take it out: since Cassandra 3.0 it saves nothing");
    }
  }

  /** Adds a table or a view, unless its name is taken. */
  Effect add(CqlTable table, CqlKeyspace keyspace, boolean ifNotExists) {
    CqlName name = table.name();
    KeyspaceStatements.checkName(name, LONGEST_NAME, errors);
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
      errors.raise(
          name.place(),
          name.cited() + " exists already, from " + existing.name().place(),
          "keep one of the two, or write IF NOT EXISTS");
    }
    return new Effect.Repeated(existing, differs);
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

  Effect drop(CqlReference written, boolean isView, boolean ifExists) {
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
    ViewStatements.checkNoneDependsOn(keyspace.viewsOf(table), name);
    schema.drop(table);
    return new Effect.Dropped(table);
  }
}
