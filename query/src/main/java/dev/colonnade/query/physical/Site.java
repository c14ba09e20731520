package dev.colonnade.query.physical;

import dev.colonnade.engine.Engine;

/** Where the records are. */
public enum Site {
  EMBEDDED,
  CLUSTER,
  /** In tables of a cluster that Colonnade did not make, whose rows need not all be records. */
  FOREIGN_KEYSPACE;

  /** Returns that of an engine. */
  public static Site of(Engine engine) {
    return !engine.isShared() ? EMBEDDED : engine.isWritable() ? CLUSTER : FOREIGN_KEYSPACE;
  }
}
