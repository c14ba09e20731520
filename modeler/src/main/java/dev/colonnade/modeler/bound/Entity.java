package dev.colonnade.modeler.bound;

import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

  /** Returns how the family of its name differs from it, if a schema has one that does. */
  public Optional<String> disagreementWith(Schema schema) {
    if (!(schema.find(name()).orElse(null) instanceof FamilySchema family)) {
      return Optional.empty();
    }
    return Streams.concat(
            shape.fields().stream()
                .filter(field -> !family.has(field.name()))
                .map(field -> "it lacks the field '" + field.name() + "'"),
            family.fields().stream()
                .filter(field -> !shape.has(field.name()))
                .map(field -> "the entity has no field '" + field.name() + "'"),
            shape.fields().stream()
                .filter(
                    field -> family.has(field.name()) && !family.field(field.name()).equals(field))
                .map(
                    field ->
                        "it has "
                            + Printer.printBriefly(family.field(field.name()))
                            + ", and the entity "
                            + Printer.printBriefly(field)),
            shape.keyNames().stream()
                .filter(field -> !family.identityNames().contains(field))
                .map(field -> "its key lacks '" + field + "'"),
            Stream.of("its ttl is " + family.ttl() + ", and the entity's " + shape.ttl())
                .filter(unused -> shape.ttl() > 0 && shape.ttl() != family.ttl()))
        .findFirst()
        .map(problem -> "the family '" + name().name() + "' disagrees with its entity: " + problem);
  }

  /** Returns the name. */
  public QualifiedName name() {
    return shape.name();
  }
}
