package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that changes the schema, or which keyspace is selected. */
public sealed interface SchemaStatement extends Statement {
  /** CREATE KEYSPACE, which also selects it. */
  record CreateKeyspace(Identifier name, Place place) implements SchemaStatement {}

  /** USE. */
  record Use(Identifier keyspace, Place place) implements SchemaStatement {}

  /**
   * CREATE COLUMN FAMILY. The keyspace in {@code family} is provisional.
   *
   * @param was what WAS says of the family
   * @param were and of its fields
   */
  record CreateFamily(
      Reference name,
      boolean ifNotExists,
      FamilySchema family,
      List<Reference> was,
      Map<Name, List<Name>> were,
      Place place)
      implements SchemaStatement {
    /** With no WAS. */
    public CreateFamily(Reference name, boolean ifNotExists, FamilySchema family, Place place) {
      this(name, ifNotExists, family, List.of(), Map.of(), place);
    }
  }

  /** ALTER COLUMN FAMILY. */
  record AlterFamily(Reference name, Alteration change, Place place) implements SchemaStatement {}

  /**
   * CREATE VIEW … FROM. The keyspaces in {@code view} are provisional; {@code fields} are all it
   * names.
   */
  record CreateView(
      Reference name,
      boolean ifNotExists,
      Reference family,
      ViewSchema view,
      List<Identifier> fields,
      Place place)
      implements SchemaStatement {}

  /**
   * CREATE VIEW … AS SELECT.
   *
   * @param replaces whether it says OR REPLACE
   * @param shape its KEY and COLUMN, and whether it is unique; null if it has no clauses
   * @param fields all that those name
   */
  record CreateComputedView(
      Reference name,
      boolean ifNotExists,
      boolean replaces,
      @Nullable ViewSchema shape,
      List<Identifier> fields,
      Select select,
      Place place)
      implements SchemaStatement {}

  /** CREATE QUERY of a SELECT. */
  record CreateQuery(Reference name, boolean ifNotExists, Select select, Place place)
      implements SchemaStatement {}

  /** CREATE QUERY of an INSERT, an UPDATE or a DELETE. */
  record CreateWrite(Reference name, boolean ifNotExists, Statement.Write write, Place place)
      implements SchemaStatement {}

  /** CREATE ENTITY, which a store ignores. The keyspace in {@code shape} is provisional. */
  record CreateEntity(Reference name, FamilySchema shape, List<Link> links, Place place)
      implements SchemaStatement {}

  /** One REFERENCES. {@code fields} is empty if the key's fields have their own names. */
  record Link(Reference entity, @Nullable Identifier alias, List<Identifier> fields) {}

  /** EXPECT, which a store ignores. {@code horizon} follows FOR. */
  record Expect(
      Reference subject,
      @Nullable Amount records,
      @Nullable Amount calls,
      List<FieldFact> fields,
      List<List<Identifier>> unique,
      @Nullable Duration horizon,
      Place place)
      implements SchemaStatement {}

  /** What an EXPECT says of one field. */
  record FieldFact(
      Identifier field,
      @Nullable Amount distinct,
      @Nullable Amount largest,
      @Nullable Double bytes,
      @Nullable Double elements) {}

  /** DROP KEYSPACE. */
  record DropKeyspace(Identifier name, boolean ifExists, Place place) implements SchemaStatement {}

  /** DROP of a family, view or query, as {@code kind} says. */
  record Drop(Class<? extends Definition> kind, Reference name, boolean ifExists, Place place)
      implements SchemaStatement {}
}
