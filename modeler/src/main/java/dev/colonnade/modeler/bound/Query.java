package dev.colonnade.modeler.bound;

import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;

/**
 * A SELECT that the application needs.
 *
 * @param statement the CREATE QUERY, or a SELECT that stands by itself
 * @param select its FROM has a keyspace
 * @param selected the keyspace that is in use where it is written
 */
public record Query(
    Statement statement, Select select, QualifiedName from, boolean isOnEntity, Name selected) {
  /** Returns whether it was made by CREATE QUERY. */
  public boolean isNamed() {
    return statement instanceof SchemaStatement.CreateQuery;
  }

  /** Returns its name, or where it stands if it has none. */
  public String label() {
    return statement instanceof SchemaStatement.CreateQuery create
        ? create.name().name().toString()
        : "the SELECT on line " + statement.place().line();
  }
}
