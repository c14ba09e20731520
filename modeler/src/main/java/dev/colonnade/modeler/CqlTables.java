package dev.colonnade.modeler;

import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Goes between the tables of CQL and the families that they are read as. */
final class CqlTables {
  private final Schema schema;
  private final Map<QualifiedName, CqlTable> tables;
  private final Map<String, QualifiedName> families = new HashMap<>();

  CqlTables(BoundModel model) {
    this.schema = model.schema();
    this.tables = model.parsed().cql().tables();
    tables.forEach((family, table) -> families.put(table.qualifiedName(), family));
  }

  Collection<CqlTable> all() {
    return tables.values();
  }

  @Nullable CqlTable tableOf(QualifiedName family) {
    return tables.get(family);
  }

  boolean has(CqlName keyspace, CqlName table) {
    return families.containsKey(keyspace + "." + table)
        || schema.find(nameOf(keyspace, table)).isPresent();
  }

  /** Returns null for no table, or one that is dropped later. */
  @Nullable QualifiedName familyOf(@Nullable CqlTable table) {
    if (table == null) {
      return null;
    }
    QualifiedName read = families.get(table.qualifiedName());
    // Otherwise it may be the table that a family of our own language is converted to.
    return read != null
        ? read
        : schema.find(nameOf(table.keyspace(), table.name())).map(Definition::name).orElse(null);
  }

  private static QualifiedName nameOf(CqlName keyspace, CqlName table) {
    return new QualifiedName(nameOf(keyspace), nameOf(table));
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

  /**
   * Returns whether a table is named like {@code users_by_email} for {@code users}, and has the key
   * of that. A source whose name extends the other one, as with _v2, has replaced it.
   */
  static boolean isCopyOf(CqlTable copy, CqlTable source) {
    Name name = nameOf(copy.name());
    return source.view() == null
        && !source.name().stored().startsWith(copy.name().stored())
        && source.keyspace().equals(copy.keyspace())
        && FieldNames.isLookupOf(name, nameOf(source.name()))
        && source.primaryKey().stream().allMatch(column -> hasColumnLike(copy, column));
  }

  static boolean hasColumnLike(CqlTable table, Column column) {
    Column twin = table.columns().get(column.name());
    return twin != null && twin.type().equals(column.type());
  }
}
