package dev.colonnade.modeler;

import dev.colonnade.comparators.Direction;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlPrinter;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlType;
import dev.colonnade.cql.mapping.CqlMapping;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the fixes for a table of CQL, in CQL. */
final class CqlFixes {
  private static final CqlPrinter PRINTER = CqlPrinter.ofAdvice();

  private CqlFixes() {}

  /**
   * Returns a table with the key and the columns of {@code wanted}, and with all else that it had.
   */
  static String reshaped(CqlTable table, FamilySchema before, FamilySchema wanted) {
    CqlMapping mapping = CqlMapping.of(wanted);
    List<Column> columns = new ArrayList<>();
    for (CqlMapping.Column each : mapping.columns()) {
      Name field = each.role() == CqlMapping.Role.FIELD ? each.field() : null;
      Column own = field == null ? null : CqlTables.columnOf(table, field).orElse(null);
      CqlTable.Role role =
          mapping.partition().contains(each)
              ? CqlTable.Role.PARTITION
              : mapping.clustering().contains(each)
                  ? CqlTable.Role.CLUSTERING
                  : own != null && own.role() == CqlTable.Role.STATIC
                      ? CqlTable.Role.STATIC
                      : CqlTable.Role.REGULAR;
      boolean keepsType =
          own != null
              && field != null
              && before.has(field)
              && before.field(field).type().equals(wanted.field(field).type());
      columns.add(
          new Column(
              own != null ? own.name() : CqlName.of(each.storedName(), table.place()),
              own != null && keepsType ? own.type() : CqlType.of(each.type()),
              role,
              each.direction() == Direction.DESC,
              own == null ? null : own.mask()));
    }
    return create(table, table.name(), columns);
  }

  /** Returns a table with another key, whose columns may be new. */
  static String rekeyed(
      CqlTable table, CqlName name, List<Column> partition, List<Column> clustering) {
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    partition.forEach(
        column ->
            columns.put(
                column.name(), column.as(CqlTable.Role.PARTITION, /* descending= */ false)));
    clustering.forEach(
        column ->
            columns.putIfAbsent(
                column.name(), column.as(CqlTable.Role.CLUSTERING, column.descends())));
    table
        .columns()
        .forEach(
            (each, column) ->
                columns.putIfAbsent(
                    each, column.as(CqlTable.Role.REGULAR, /* descending= */ false)));
    return create(table, name, List.copyOf(columns.values()));
  }

  static String create(CqlTable like, CqlName name, List<Column> columns) {
    return PRINTER.table(like.reshaped(name, columns)) + ";";
  }

  /** Returns a new column whose name no column of a table has. */
  static Column newColumn(CqlTable table, String stem, CqlType type) {
    Name name =
        Name.firstFree(Wording.visible(stem), each -> CqlTables.columnOf(table, each).isEmpty());
    return new Column(
        CqlName.of(name.toString(), table.place()), type, CqlTable.Role.REGULAR, false, null);
  }
}
