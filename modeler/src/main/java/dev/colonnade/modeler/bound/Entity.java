package dev.colonnade.modeler.bound;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;

/**
 * A kind of thing that an application knows, apart from how it is stored.
 *
 * @param shape its key and value fields
 */
public record Entity(FamilySchema shape, List<Link> links) {
  /**
   * One REFERENCES.
   *
   * @param alias what queries call the other entity
   * @param fields those of this entity that hold the other's key
   */
  public record Link(QualifiedName target, Name alias, List<Name> fields, Place place) {}

  /** Returns the name. */
  public QualifiedName name() {
    return shape.name();
  }
}
