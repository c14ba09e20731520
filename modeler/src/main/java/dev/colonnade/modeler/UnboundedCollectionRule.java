package dev.colonnade.modeler;

import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlType;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.cql.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a collection that grows for ever. */
record UnboundedCollectionRule(Workload workload) {
  Optional<Finding> check(CqlTable table, Column column) {
    CqlType type = column.type();
    if (!type.isCollection() || !type.isMultiCell() || table.ttl() != 0) {
      return Optional.empty();
    }
    Optional<CqlWrite> addition =
        workload.writesOf(table).stream()
            .filter(
                write ->
                    write.ttl() == null
                        && changesOf(write, column).anyMatch(UnboundedCollectionRule::adds))
            .findFirst();
    // An INSERT gives the collection its first value, and is no sign that anything trims it.
    boolean shrinks =
        workload.writesOf(table).stream()
            .anyMatch(
                write ->
                    write.verb() != CqlWrite.Verb.INSERT
                        && changesOf(write, column).anyMatch(change -> !adds(change)));
    Optional<CqlTable> referred = referredBy(table, column);
    boolean isEndless =
        type.kind() == CqlType.Kind.LIST
            || type.keys().is("timestamp", "timeuuid", "date")
            || referred.isPresent();
    String why;
    if (addition.isPresent() && !shrinks && isEndless) {
      why = "this adds to " + column.name().cited() + ", and nothing takes from it";
    } else if (referred.isPresent() && workload.writesOf(table).isEmpty()) {
      why = column.name().cited() + " grows with the rows of " + referred.get().name().cited();
    } else {
      return Optional.empty();
    }
    return workload.found(
        Finding.Code.UNBOUNDED_COLLECTION,
        table,
        addition.map(CqlWrite::place).orElse(column.name().place()),
        why + "; a collection is read whole, and cannot be paged",
        "-- Make each element a row.\n" + asRows(table, column));
  }

  private static Stream<CqlWrite.Change> changesOf(CqlWrite write, Column column) {
    return write.changes().stream().filter(change -> change.column().equals(column.name()));
  }

  private static boolean adds(CqlWrite.Change change) {
    return change.action() == CqlWrite.Action.ADD
        || change.action() == CqlWrite.Action.PREPEND
        || (change.action() == CqlWrite.Action.SET && change.target() instanceof Term.Element);
  }

  /** Returns the table whose keys a column such as {@code student_ids} collects. */
  private Optional<CqlTable> referredBy(CqlTable table, Column column) {
    return workload.tables.all().stream()
        .filter(
            other -> other.keyspace().equals(table.keyspace()) && other.primaryKey().size() == 1)
        .filter(
            other ->
                other.primaryKey().get(0).type().equals(column.type().keys())
                    && FieldNames.isIdsOf(
                        CqlTables.nameOf(column.name()), CqlTables.nameOf(other.name())))
        .findFirst();
  }

  private static String asRows(CqlTable table, Column collection) {
    CqlType type = collection.type();
    boolean isLog = type.kind() == CqlType.Kind.LIST && !collection.name().stored().endsWith("ids");
    List<Column> columns = new ArrayList<>();
    table
        .primaryKey()
        .forEach(
            column -> columns.add(column.as(CqlTable.Role.PARTITION, /* descending= */ false)));
    columns.add(
        CqlFixes.newColumn(
                table, isLog ? "added" : "element", isLog ? CqlType.of("timeuuid") : type.keys())
            .as(CqlTable.Role.CLUSTERING, /* descending= */ false));
    if (isLog || type.kind() == CqlType.Kind.MAP) {
      columns.add(CqlFixes.newColumn(table, "value", type.values()));
    }
    return CqlFixes.create(
        table,
        CqlName.of(
            (table.name().stored() + "_" + collection.name().stored()).replaceAll("\\W", "_"),
            table.place()),
        columns);
  }
}
