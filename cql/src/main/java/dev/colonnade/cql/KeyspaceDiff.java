package dev.colonnade.cql;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.internal.text.Wording;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds the steps and the obstacles of one keyspace to those of a {@link SchemaDiff}. */
record KeyspaceDiff(
    CqlKeyspace older,
    CqlKeyspace newer,
    CqlPrinter printer,
    List<SchemaDiff.Step> steps,
    List<SchemaDiff.Obstacle> obstacles) {
  /**
   * The tables in which migration tools list what they have run, each with a column that marks it.
   */
  private static final Map<String, String> HISTORIES =
      Map.of(
          "flyway_schema_history", "installed_rank",
          "schema_updates", "applied_on",
          "schema_migrations", "dirty",
          "applied_migrations", "authored_at");

  /** What depends on something is dropped before it, and created after it. */
  void plan() {
    alterKeyspace();
    select(older, table -> table.view() != null && !isKept(table))
        .forEach(view -> drop("MATERIALIZED VIEW " + nameOf(view.name())));
    select(older, this::isKept)
        .forEach(
            table -> lostIndexes(table).forEach(index -> drop("INDEX " + nameOf(index.name()))));
    select(older, table -> table.view() == null && !isKept(table) && !isHistory(table))
        .forEach(table -> drop("TABLE " + nameOf(table.name())));
    CqlPrinter.inDependencyOrder(newer).forEach(this::changeType);
    select(newer, table -> table.view() == null).forEach(this::changeTable);
    for (String type : Lists.reverse(CqlPrinter.inDependencyOrder(older))) {
      if (!newer.types.containsKey(type)) {
        drop("TYPE " + nameOf(CqlName.quote(type)));
      }
    }
    select(newer, table -> table.view() != null).forEach(this::changeTable);
    for (CqlTable table : newer.tables.values()) {
      newIndexes(table).forEach(index -> add(printer.index(table, index)));
    }
  }

  private static List<CqlTable> select(CqlKeyspace keyspace, Predicate<CqlTable> test) {
    return keyspace.tables.values().stream().filter(test).toList();
  }

  /** No migration makes such a table, and without it the tool would run them all again. */
  private static boolean isHistory(CqlTable table) {
    String mark = HISTORIES.get(table.name().stored());
    return table.columns().keySet().stream().anyMatch(column -> column.stored().equals(mark));
  }

  private void alterKeyspace() {
    Term before = older.options.get("replication");
    Term after = newer.options.get("replication");
    if (before == null || after == null) {
      return;
    }
    Map<String, Object> changes = new LinkedHashMap<>();
    if (!Options.replicateAlike(before, after)) {
      changes.put("replication", after);
    }
    if (Options.isDurable(older.options) != Options.isDurable(newer.options)) {
      changes.put("durable_writes", Options.isDurable(newer.options));
    }
    if (!changes.isEmpty()) {
      add("ALTER KEYSPACE " + newer.name + CqlPrinter.with(CqlPrinter.settings(changes)));
    }
  }

  /**
   * Returns whether an old table or view lives on. A view cannot be altered, but can be built
   * again.
   */
  private boolean isKept(CqlTable before) {
    CqlTable after = newer.tables.get(before.name());
    if (after == null || before.view() == null || after.view() == null) {
      return after != null && before.view() == null && after.view() == null;
    }
    CqlName base = before.view().base();
    return definitionOf(before).equals(definitionOf(after))
        && requireNonNull(newer.tables.get(base))
            .columns()
            .keySet()
            .containsAll(requireNonNull(older.tables.get(base)).columns().keySet());
  }

  private static List<Object> definitionOf(CqlTable table) {
    CqlTable.View view = requireNonNull(table.view());
    return List.of(
        view.base(),
        keyOf(table),
        view.selectsAll() ? "*" : table.columns().keySet(),
        view.where().stream().map(Relation::toString).collect(toImmutableSet()));
  }

  private static String keyOf(CqlTable table) {
    return "("
        + typed(table.partitionKey())
        + ")"
        + (table.clustering().isEmpty() ? "" : ", " + typed(table.clustering()));
  }

  private static String typed(List<Column> columns) {
    return Wording.list(
        Lists.transform(
            columns, column -> column + " " + column.type() + (column.descends() ? " DESC" : "")));
  }

  private static List<Index> indexesOf(CqlTable table, CqlKeyspace keyspace) {
    CqlTable twin = keyspace.tables.get(table.name());
    return twin == null ? List.of() : twin.indexes();
  }

  private List<Index> lostIndexes(CqlTable before) {
    return before.indexes().stream()
        .filter(old -> indexesOf(before, newer).stream().noneMatch(wanted -> isSame(old, wanted)))
        .toList();
  }

  private List<Index> newIndexes(CqlTable after) {
    return after.indexes().stream()
        .filter(wanted -> indexesOf(after, older).stream().noneMatch(old -> isSame(old, wanted)))
        .toList();
  }

  /** A name counts even if the server made it up, since DROP INDEX needs it. */
  private static boolean isSame(Index old, Index wanted) {
    return old.name().equals(wanted.name()) && old.hasSameDefinition(wanted);
  }

  private void changeType(String name) {
    Map<CqlName, CqlType> before = older.types.get(name);
    Map<CqlName, CqlType> after = requireNonNull(newer.types.get(name));
    String type = nameOf(CqlName.quote(name));
    String remedy =
        "-- Create a type of another name, add a column of it, and copy the values over.";
    if (before == null) {
      add(printer.type(newer, name));
      return;
    }
    MapDifference<CqlName, CqlType> fields = Maps.difference(before, after);
    for (CqlName lost :
        Sets.union(fields.entriesOnlyOnLeft().keySet(), fields.entriesDiffering().keySet())) {
      refuse(
          "the field "
              + lost.cited()
              + " of the type "
              + type
              + " cannot be dropped, or change its type",
          remedy);
    }
    fields
        .entriesOnlyOnRight()
        .forEach(
            (field, fieldType) ->
                TypeStatements.obstacleToField(name, older)
                    .ifPresentOrElse(
                        why -> refuse(type + ": " + why, remedy),
                        () -> add("ALTER TYPE " + type + " ADD " + field + " " + fieldType)));
  }

  private void changeTable(CqlTable after) {
    CqlTable before = older.tables.get(after.name());
    if (before == null || !isKept(before)) {
      add(printer.table(after));
      return;
    }
    String alter =
        "ALTER " + (after.view() == null ? "TABLE " : "MATERIALIZED VIEW ") + nameOf(after.name());
    if (after.view() == null) {
      Optional<String> obstacle = obstacleTo(before, after);
      if (obstacle.isPresent()) {
        refuse(
            nameOf(after.name()) + " needs a new table: " + obstacle.get(),
            stepsToMove(before, after));
        return;
      }
      changeColumns(before, after, alter);
    }
    Map<String, String> options = Options.changes(before.options(), after.options());
    if (!options.isEmpty()) {
      add(alter + CqlPrinter.with(CqlPrinter.settings(options)));
    }
  }

  private static Optional<String> obstacleTo(CqlTable before, CqlTable after) {
    if (!keyOf(before).equals(keyOf(after))) {
      return Optional.of(
          "its primary key changes from (" + keyOf(before) + ") to (" + keyOf(after) + ")");
    } else if (before.isCompact() != after.isCompact()
        || (before.isCompact() && !before.columns().keySet().equals(after.columns().keySet()))) {
      return Optional.of("COMPACT STORAGE, and the columns of such a table, cannot change");
    }
    for (Column column : after.columns().values()) {
      Column old = before.columns().get(column.name());
      if (old != null && (!old.type().equals(column.type()) || old.role() != column.role())) {
        return Optional.of(CqlPrinter.column(old) + " becomes " + CqlPrinter.column(column));
      } else if (old == null && column.type().is("counter") != before.hasCounters()) {
        return Optional.of("a table cannot begin or cease to hold counters");
      } else if (old == null && !AlterTable.canTakeName(column, before)) {
        return Optional.of("it once had another column named " + column.name().cited());
      }
    }
    return before.columns().values().stream()
        .filter(old -> !after.columns().containsKey(old.name()) && !AlterTable.canDrop(old))
        .findFirst()
        .map(
            old ->
                old.name().cited()
                    + " is of a user type that is not frozen, so it cannot be dropped");
  }

  private void changeColumns(CqlTable before, CqlTable after, String alter) {
    for (Column column : after.columns().values()) {
      Column old = before.columns().get(column.name());
      if (old == null) {
        add(alter + " ADD " + CqlPrinter.column(column));
      } else if (!maskOf(old).equals(maskOf(column))) {
        add(
            alter
                + " ALTER "
                + column
                + (column.mask() == null ? " DROP MASKED" : " MASKED WITH " + column.mask()));
      }
    }
    for (CqlName gone : Sets.difference(before.columns().keySet(), after.columns().keySet())) {
      steps.add(new SchemaDiff.Step(alter + " DROP " + gone, /* removes= */ true));
    }
  }

  /** Returns a mask in a canonical spelling. */
  private static String maskOf(Column column) {
    return Ascii.toLowerCase(Strings.nullToEmpty(column.mask()))
        .replaceFirst("^system\\.", "")
        .replaceFirst("^default$", "mask_default()");
  }

  private String stepsToMove(CqlTable before, CqlTable after) {
    CqlName moved =
        Stream.iterate(2, n -> n + 1)
            .map(n -> CqlName.of(after.name().stored() + "_v" + n, after.place()))
            .filter(name -> !older.tables.containsKey(name) && !newer.tables.containsKey(name))
            .findFirst()
            .orElseThrow();
    String shared =
        Wording.list(Sets.intersection(after.columns().keySet(), before.columns().keySet()));
    String file = Term.Constant.quote(after.name().stored() + ".csv");
    List<Column> unfilled =
        after.primaryKey().stream()
            .filter(column -> !before.columns().containsKey(column.name()))
            .toList();
    return printer.table(after.reshaped(moved, List.copyOf(after.columns().values())))
        + ";\n"
        + "-- Have the application write to both tables. Then copy the old rows, with cqlsh or a"
        + " bulk loader:\n"
        + "COPY "
        + nameOf(before.name())
        + " ("
        + shared
        + ") TO "
        + file
        + ";\n"
        + (unfilled.isEmpty()
            ? ""
            : "-- Add "
                + Restrictions.cite(unfilled)
                + " to the end of each line. If a key column has only a new name, ALTER TABLE …"
                + " RENAME is enough.\n")
        + "COPY "
        + nameOf(moved)
        + " ("
        + shared
        + unfilled.stream().map(column -> ", " + column).collect(joining())
        + ") FROM "
        + file
        + ";\n"
        + "-- Once nothing reads the old table:\n"
        + "DROP TABLE "
        + nameOf(before.name())
        + ";";
  }

  private String nameOf(Object name) {
    return printer.nameOf(newer.name, name);
  }

  private void add(String statement) {
    steps.add(new SchemaDiff.Step(statement, /* removes= */ false));
  }

  private void drop(String what) {
    steps.add(new SchemaDiff.Step("DROP " + what, /* removes= */ true));
  }

  private void refuse(String problem, String remedy) {
    obstacles.add(new SchemaDiff.Obstacle(problem, "move the data", remedy));
  }
}
