package dev.colonnade.schema;

import dev.colonnade.values.Name;

/** The name of a family, view or query, with its keyspace. */
public record QualifiedName(Name keyspace, Name name) {
  /** Returns {@code keyspace.name}. */
  public static QualifiedName of(String keyspace, String name) {
    return new QualifiedName(Name.of(keyspace), Name.of(name));
  }

  @Override
  public String toString() {
    return keyspace + "." + name;
  }
}
