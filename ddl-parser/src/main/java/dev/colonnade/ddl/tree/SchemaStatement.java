package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.ViewSchema;
import java.util.List;

/** A statement that changes the schema, or which keyspace is selected. */
public sealed interface SchemaStatement extends Statement {
  /** CREATE KEYSPACE, which also selects it. */
  record CreateKeyspace(Identifier name, Place place) implements SchemaStatement {}

  /** USE. */
  record Use(Identifier keyspace, Place place) implements SchemaStatement {}

  /** CREATE COLUMN FAMILY. The keyspace in {@code family} is provisional. */
  record CreateFamily(Reference name, boolean ifNotExists, FamilySchema family, Place place)
      implements SchemaStatement {}

  /**
   * CREATE VIEW. The keyspaces in {@code view} are provisional; {@code fields} are all it names.
   */
  record CreateView(
      Reference name,
      boolean ifNotExists,
      Reference family,
      ViewSchema view,
      List<Identifier> fields,
      Place place)
      implements SchemaStatement {}

  /** CREATE QUERY. */
  record CreateQuery(Reference name, boolean ifNotExists, Select select, Place place)
      implements SchemaStatement {}

  /** DROP KEYSPACE. */
  record DropKeyspace(Identifier name, boolean ifExists, Place place) implements SchemaStatement {}

  /** DROP of a family, view or query, as {@code kind} says. */
  record Drop(Class<? extends Definition> kind, Reference name, boolean ifExists, Place place)
      implements SchemaStatement {}
}
