package dev.colonnade.schema;

import java.util.List;

/** Something that a keyspace holds. The three kinds share one space of names. */
public sealed interface Definition permits FamilySchema, ViewSchema, NamedQuery {
  /** Returns the name. */
  QualifiedName name();

  /** Returns "column family", "view" or "query". */
  String noun();

  /** Returns the families and views without which it cannot be. */
  default List<QualifiedName> sources() {
    return List.of();
  }
}
