package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import org.jspecify.annotations.Nullable;

/** The name of a family, view or query as it was written, with or without its keyspace. */
public record Reference(@Nullable Name keyspace, Name name, Place place) {
  /** Returns a reference that names its keyspace. */
  public static Reference to(QualifiedName name, Place place) {
    return new Reference(name.keyspace(), name.name(), place);
  }

  /** Returns the same name, in the same place, with another keyspace or none. */
  public Reference in(@Nullable Name otherKeyspace) {
    return new Reference(otherKeyspace, name, place);
  }
}
