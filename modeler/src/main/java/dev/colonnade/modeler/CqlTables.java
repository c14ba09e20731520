package dev.colonnade.modeler;

import dev.colonnade.ddl.cql.CqlName;
import dev.colonnade.ddl.cql.CqlTable;
import dev.colonnade.ddl.cql.CqlTable.Column;
import dev.colonnade.errors.Wording;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Goes between the tables of CQL and the families that they are read as. */
final class CqlTables {
  private final Map<QualifiedName, CqlTable> tables;
  private final Map<String, QualifiedName> families = new HashMap<>();

  CqlTables(Model model) {
    this.tables = model.parsed().cql().tables();
    tables.forEach((family, table) -> families.put(table.qualifiedName(), family));
  }

  Collection<CqlTable> all() {
    return tables.values();
  }

  @Nullable CqlTable tableOf(QualifiedName family) {
    return tables.get(family);
  }

  /** Returns null for no table, or one that is dropped later. */
  @Nullable QualifiedName familyOf(@Nullable CqlTable table) {
    return table == null ? null : families.get(table.qualifiedName());
  }

  /** Returns the column that a field is. */
  static Optional<Column> columnOf(CqlTable table, Name field) {
    return table.columns().values().stream()
        .filter(column -> column.name().spelling().equalsIgnoreCase(field.toString()))
        .findFirst();
  }

  /** Returns the name of a column or a table as one of ours, by which to guess what it holds. */
  static Name nameOf(CqlName name) {
    return Name.abridged(Wording.visible(name.spelling()));
  }

  static boolean isTime(Column column) {
    return column.type().is("timestamp", "timeuuid", "date");
  }
}
