package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Writes the statements that create keyspaces, types, tables and indexes, without semicolons. */
public final class CqlPrinter {
  /** Three replicas in each datacenter, so that a quorum outlives the loss of a node. */
  public static final String SAFE_REPLICATION =
      "{'class': 'NetworkTopologyStrategy', 'replication_factor': 3}";

  private static final String GUARD = "IF NOT EXISTS ";

  private final String guard;
  private final boolean qualifies;

  private CqlPrinter(String guard, boolean qualifies) {
    this.guard = guard;
    this.qualifies = qualifies;
  }

  /** Returns a printer for a script that may be run twice. */
  public static CqlPrinter ofSchema() {
    return new CqlPrinter(GUARD, /* qualifies= */ true);
  }

  /** Returns a printer for statements that must fail if they are not needed. */
  static CqlPrinter ofMigration(boolean qualifies) {
    return new CqlPrinter("", qualifies);
  }

  /** Returns a printer for statements that go into the user's own file. */
  public static CqlPrinter ofAdvice() {
    return new CqlPrinter("", /* qualifies= */ false);
  }

  /** Returns all that creates a schema, in an order that a server takes. */
  public List<String> schema(CqlSchema schema) {
    List<String> statements = new ArrayList<>();
    for (CqlKeyspace keyspace : schema.keyspaces.values()) {
      if (keyspace.isDeclared || !keyspace.isEmpty()) {
        statements.add(keyspace(keyspace));
      }
      inDependencyOrder(keyspace).forEach(name -> statements.add(type(keyspace, name)));
      // A function may take a user type, and the mask of a column may call a function.
      statements.addAll(
          verbatim(schema, each -> each.isRoutine() && keyspace.name.equals(each.keyspace())));
      for (CqlTable table : keyspace.tables.values()) {
        statements.add(table(table));
        table.indexes().forEach(index -> statements.add(index(table, index)));
      }
    }
    statements.addAll(
        verbatim(
            schema, each -> !each.isRoutine() || !schema.keyspaces.containsKey(each.keyspace())));
    return statements;
  }

  /** Returns some of the statements that are kept as text, with the USEs that their names need. */
  private static List<String> verbatim(
      CqlSchema schema, Predicate<UnparsedStatements.Verbatim> isWanted) {
    List<String> statements = new ArrayList<>();
    CqlName inUse = null;
    for (UnparsedStatements.Verbatim each : schema.verbatim.stream().filter(isWanted).toList()) {
      if (each.keyspace() != null
          && !each.keyspace().equals(inUse)
          && !schema.peek(each.keyspace()).isEmpty()) {
        inUse = each.keyspace();
        statements.add("USE " + inUse);
      }
      statements.add(each.text());
    }
    return statements;
  }

  /** Returns the user types, each after those that it holds. An ALTER may have upset that order. */
  static List<String> inDependencyOrder(CqlKeyspace keyspace) {
    Set<String> names = keyspace.types.keySet();
    Map<String, Long> needs =
        Maps.toMap(
            names,
            name ->
                names.stream()
                    .filter(
                        other ->
                            keyspace.holdsUserType(
                                new CqlType(CqlType.Kind.USER, name, List.of(), 0, true), other))
                    .count());
    return names.stream()
        .sorted(Comparator.comparing(name -> requireNonNull(needs.get(name))))
        .toList();
  }

  String keyspace(CqlKeyspace keyspace) {
    Map<String, Object> options = new LinkedHashMap<>(Map.of("replication", SAFE_REPLICATION));
    options.putAll(keyspace.options);
    return "CREATE KEYSPACE " + guard + keyspace.name + "\n " + with(settings(options));
  }

  String type(CqlKeyspace keyspace, String name) {
    return "CREATE TYPE "
        + guard
        + nameOf(keyspace.name, CqlName.quote(name))
        + requireNonNull(keyspace.types.get(name)).entrySet().stream()
            .map(field -> field.getKey() + " " + field.getValue())
            .collect(joining(",\n  ", " (\n  ", "\n)"));
  }

  /** Returns a CREATE TABLE or a CREATE MATERIALIZED VIEW. */
  public String table(CqlTable table) {
    List<String> options = new ArrayList<>();
    if (table.isCompact()) {
      options.add("COMPACT STORAGE");
    }
    if (table.clustering().stream().anyMatch(column -> column.descends() || table.view() != null)) {
      options.add("CLUSTERING ORDER BY (" + order(table.clustering()) + ")");
    }
    // A second table with the same id would share the first one's data.
    options.addAll(settings(Maps.filterKeys(table.options(), name -> !name.equals("id"))));
    CqlTable.View view = table.view();
    if (view == null) {
      return "CREATE TABLE "
          + guard
          + nameOf(table.keyspace(), table.name())
          + " (\n  "
          + table.columns().values().stream()
              .map(column -> column(column) + ",\n  ")
              .collect(joining())
          + "PRIMARY KEY "
          + key(table)
          + "\n)"
          + with(options);
    }
    return "CREATE MATERIALIZED VIEW "
        + guard
        + nameOf(table.keyspace(), table.name())
        + " AS\n  SELECT "
        + (view.selectsAll() ? "*" : Wording.list(table.columns().keySet()))
        + " FROM "
        + nameOf(table.keyspace(), view.base())
        + (view.where().isEmpty() ? "" : "\n  WHERE " + Joiner.on(" AND ").join(view.where()))
        + "\n  PRIMARY KEY "
        + key(table)
        + with(options);
  }

  /** Returns a CREATE INDEX. */
  public String index(CqlTable table, Index index) {
    String using = index.using();
    return "CREATE "
        + (using == null || using.equals("sai") ? "" : "CUSTOM ")
        + "INDEX "
        + guard
        + (index.isNamed() ? index.name() + " " : "")
        + "ON "
        + nameOf(table.keyspace(), table.name())
        + " ("
        + Wording.list(index.targets())
        + ")"
        + (using == null ? "" : " USING " + Term.Constant.quote(using))
        + (index.options().isEmpty() ? "" : " WITH OPTIONS = " + map(index.options()));
  }

  String nameOf(CqlName keyspace, Object name) {
    return (qualifies ? keyspace + "." : "") + name;
  }

  static String column(Column column) {
    return column
        + " "
        + column.type()
        + (column.role() == CqlTable.Role.STATIC ? " STATIC" : "")
        + (column.mask() == null ? "" : " MASKED WITH " + column.mask());
  }

  static String key(CqlTable table) {
    return "(("
        + Wording.list(table.partitionKey())
        + ")"
        + table.clustering().stream().map(column -> ", " + column).collect(joining())
        + ")";
  }

  static String order(List<Column> clustering) {
    return Wording.list(
        Lists.transform(clustering, column -> column + (column.descends() ? " DESC" : " ASC")));
  }

  static List<String> settings(Map<String, ?> options) {
    return options.entrySet().stream()
        .map(option -> CqlName.quote(option.getKey()) + " = " + option.getValue())
        .toList();
  }

  static String with(List<String> options) {
    return options.isEmpty() ? "" : " WITH " + String.join("\n  AND ", options);
  }

  static String map(Map<String, String> entries) {
    return entries.entrySet().stream()
        .map(
            each ->
                Term.Constant.quote(each.getKey()) + ": " + Term.Constant.quote(each.getValue()))
        .collect(joining(", ", "{", "}"));
  }
}
