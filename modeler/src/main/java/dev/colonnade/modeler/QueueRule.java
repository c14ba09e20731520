package dev.colonnade.modeler;

import static java.util.stream.Collectors.joining;

import dev.colonnade.cql.CqlSelect;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.cql.Relation.Operator;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds a partition that is used as a queue, so that its reads pass over tombstones. */
record QueueRule(Workload workload) {
  Optional<Finding> check(CqlTable table) {
    if (table.clustering().isEmpty()
        || table.number("gc_grace_seconds").equals(OptionalInt.of(0))) {
      return Optional.empty();
    }
    Column position = table.clustering().get(0);
    boolean isSequence =
        CqlTables.isTime(position) || FieldNames.isSequence(CqlTables.nameOf(position.name()));
    Optional<CqlWrite> removal =
        workload.writesOf(table).stream()
            .filter(write -> write.verb() == CqlWrite.Verb.DELETE && write.changes().isEmpty())
            .filter(
                write ->
                    write.where().stream()
                        .anyMatch(
                            each ->
                                each.columns().contains(position.name())
                                    && !each.operator().isBound()))
            .findFirst();
    Optional<CqlSelect> poll =
        workload.readsOf(table).stream()
            .filter(select -> takesOldest(select, position))
            .findFirst();
    if (!isSequence || removal.isEmpty() || poll.isEmpty()) {
      return Optional.empty();
    }
    return workload.found(
        Finding.Code.QUEUE,
        table,
        poll.get().place(),
        "this SELECT takes the oldest rows of a partition, and the DELETE at "
            + removal.get().place()
            + " removes them one by one, so each read passes over all their tombstones; at 100,000"
            + " it fails",
        "-- Remember the last row that was taken, and start after it:\n"
            + "SELECT * FROM "
            + table.name()
            + " WHERE "
            + table.partitionKey().stream().map(column -> column + " = ? AND ").collect(joining())
            + position
            + " > ?"
            + (position.descends() ? " ORDER BY " + position + " ASC" : "")
            + " LIMIT "
            + poll.get().limit()
            + ";");
  }

  private static boolean takesOldest(CqlSelect select, Column position) {
    boolean ascends =
        select.orderBy().isEmpty() ? !position.descends() : !select.orderBy().get(0).descends();
    return ascends
        && select.limit() != null
        && !select.where().isEmpty()
        && select.where().stream()
            .noneMatch(
                each ->
                    each.columns().contains(position.name())
                        && each.operator() != Operator.LT
                        && each.operator() != Operator.LE);
  }
}
