package dev.colonnade.schema;

/** Something that a keyspace holds. The three kinds share one space of names. */
public sealed interface Definition permits FamilySchema, ViewSchema, NamedQuery {
  /** Returns the name. */
  QualifiedName name();

  /** Returns "column family", "view" or "query". */
  String noun();
}
