package dev.colonnade.modeler.bound;

import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.QualifiedName;

/**
 * A write that the application makes.
 *
 * @param write its tables have their keyspaces
 * @param target a family, or an entity that has none yet
 */
public record NamedWrite(
    SchemaStatement.CreateWrite statement, Statement.Write write, QualifiedName target) {
  /** Returns its name. */
  public String label() {
    return statement.name().name().toString();
  }

  /** Returns whether it only adds a record, whose key is new. */
  public boolean onlyAdds() {
    return write instanceof Statement.Insert insert && insert.onConflict() == null;
  }
}
