package dev.colonnade.ddl.dialect;

import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.schema.QualifiedName;

/** A table, view or column family of another dialect, which later statements may still change. */
sealed interface ForeignDefinition permits CqlDefinition, ThriftFamily {
  /** Returns the name, where it was declared. */
  Reference name();

  /**
   * Returns the statement that creates this as it is now, and lists what that loses.
   *
   * @param name its name, always with a keyspace
   */
  SchemaStatement create(QualifiedName name, Approximations approximations);
}
