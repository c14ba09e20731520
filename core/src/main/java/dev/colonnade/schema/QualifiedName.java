package dev.colonnade.schema;

import dev.colonnade.values.Name;
import java.util.function.Predicate;

/** The name of a family, view or query, with its keyspace. */
public record QualifiedName(Name keyspace, Name name) {
  /** Returns {@code keyspace.name}. */
  public static QualifiedName of(String keyspace, String name) {
    return new QualifiedName(Name.of(keyspace), Name.of(name));
  }

  /** As {@link Name#firstFree}, in a keyspace. */
  public static QualifiedName firstFree(
      Name keyspace, String stem, Predicate<QualifiedName> isFree) {
    return new QualifiedName(
        keyspace, Name.firstFree(stem, name -> isFree.test(new QualifiedName(keyspace, name))));
  }

  @Override
  public String toString() {
    return keyspace + "." + name;
  }
}
