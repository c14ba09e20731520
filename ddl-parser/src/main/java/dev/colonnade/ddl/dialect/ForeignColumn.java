package dev.colonnade.ddl.dialect;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.LinkedHashMap;
import java.util.Map;

/** A column of a CQL table. Keys, views and indexes share it, so that all of them see an ALTER. */
final class ForeignColumn {
  /** An index, and where it was created. Without a class, it is of the old kind. */
  record Index(Place place, boolean namesClass) {}

  Identifier name;
  ForeignType type;
  boolean isStatic;
  boolean masked;

  final Map<Name, Index> indexes = new LinkedHashMap<>();

  ForeignColumn(Identifier name, ForeignType type) {
    this.name = name;
    this.type = type;
  }

  /** Returns its nearest type, and lists all that a field of that type does not say. */
  FieldType carry(boolean sorted, Approximations approximations) {
    if (isStatic) {
      approximations.add(
          name.place(),
          "'"
              + name
              + "' is static, carried as a field of every record: the row does not share it");
    }
    if (masked) {
      approximations.add(
          name.place(), "'" + name + "' is masked, carried as a plain field: every reader sees it");
    }
    for (Index index : indexes.values()) {
      approximations.add(
          index.place(),
          "the index on '" + name + "' is not carried: a view can serve its queries");
    }
    return (sorted ? type.sortable() : type).carry(name, approximations);
  }
}
