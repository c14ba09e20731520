package dev.colonnade.modeler.design;

import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of record that is to be read, and the queries that read it.
 *
 * @param schema for what is yet to be made, with no row key: an order is then over all its records
 * @param definition the SELECT that gives them, if they are computed
 */
record Records(
    Origin origin,
    FamilySchema schema,
    Facts facts,
    List<AccessPattern> patterns,
    @Nullable Select definition) {
  enum Origin {
    /** They have their family, or their view. */
    STORED,
    /** They need a family, under the entity's name. */
    ENTITY,
    /** They need a view with a SELECT. */
    COMPUTED
  }

  /** Returns the same fields with no row key. */
  static FamilySchema inOneRow(FamilySchema layout) {
    return new FamilySchema(
        layout.name(), List.of(), null, layout.identity(), 0, layout.format(), layout.ttl());
  }

  /** Returns the results of a view in one row, as if no field that identifies one could be null. */
  static FamilySchema withoutNullKeys(FamilySchema results) {
    List<KeyField> identity =
        results.identity().stream()
            .map(
                each -> {
                  Field original = results.field(FamilySchema.originalOf(each.name()));
                  return new KeyField(original.name(), original.type(), each.direction());
                })
            .toList();
    List<Field> values =
        results.format().fields().stream()
            .filter(field -> identity.stream().noneMatch(each -> each.name().equals(field.name())))
            .toList();
    return new FamilySchema(
        results.name(), List.of(), null, identity, 0, results.format().withFields(values), 0);
  }

  List<Name> identity() {
    return schema.identityNames();
  }

  /** Returns whether a view of this shape would lack records that some query wants. */
  boolean hasGapsIn(Shape shape) {
    return !patterns.stream()
        .allMatch(pattern -> shape.identity().stream().allMatch(pattern.where()::excludesNulls));
  }
}
