package dev.colonnade.modeler;

import com.google.common.collect.ImmutableList;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlType;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Optional;

/** Finds a partition key that has only a few values. */
record FewPartitionsRule(Workload workload) {
  Optional<Finding> check(CqlTable table) {
    List<Column> key = table.partitionKey();
    boolean holdsMany =
        table.clustering().stream()
            .anyMatch(
                column ->
                    CqlTables.isTime(column)
                        || column.type().is("uuid")
                        || FieldNames.isId(CqlTables.nameOf(column.name())));
    boolean isBoolean = key.stream().allMatch(column -> column.type().is("boolean"));
    boolean isCategory =
        key.stream()
            .allMatch(
                column ->
                    column.type().is("boolean")
                        || FieldNames.isCategory(CqlTables.nameOf(column.name())));
    // A table of migrations stays small.
    boolean isSmall =
        table.clustering().stream().allMatch(column -> column.name().stored().equals("version"));
    if (isSmall || !(isBoolean || (isCategory && holdsMany))) {
      return Optional.empty();
    }
    Column shard = CqlFixes.newColumn(table, "shard", CqlType.of("int"));
    return workload.found(
        Finding.Code.FEW_PARTITIONS,
        table,
        null,
        "the partition key ("
            + Wording.visible(Wording.list(key))
            + ") has "
            + (isBoolean
                ? "only " + Wording.number(1L << Math.min(key.size(), 62))
                : "a handful of")
            + " values, so a few nodes hold the whole table",
        "-- Spread the rows over shards, by a hash of "
            + table.clustering().get(0).name().cited()
            + ", and read every shard.\n"
            + CqlFixes.rekeyed(table, table.name(), plus(key, shard), table.clustering()));
  }

  private static List<Column> plus(List<Column> columns, Column last) {
    return ImmutableList.<Column>builder().addAll(columns).add(last).build();
  }
}
