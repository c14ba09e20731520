package dev.colonnade.schema;

import java.util.List;

/**
 * A SELECT, INSERT, UPDATE or DELETE that is kept with the schema.
 *
 * @param from the family or view that it reads first, or writes to
 * @param text the statement in its printed form, which only the query module reads
 */
public record NamedQuery(QualifiedName name, QualifiedName from, String text)
    implements Definition {
  @Override
  public String noun() {
    return "query";
  }

  @Override
  public List<QualifiedName> sources() {
    return List.of(from);
  }
}
