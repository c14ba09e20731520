package dev.colonnade.engine;

import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.Optional;

/** The tables of an engine, as other clients of its servers read them. */
public interface PlainTables {
  /** Returns the name of a table, if it is there. */
  Optional<String> nameOf(Table table);

  /** Returns the name of the column that a field of a {@link Table} has. */
  String columnOf(Name field);

  /** Returns the type of the column that a new field of some type gets. */
  String columnTypeOf(FieldType type);
}
