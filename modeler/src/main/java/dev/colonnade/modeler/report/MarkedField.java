package dev.colonnade.modeler.report;

import dev.colonnade.comparators.Direction;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A field with its part in the key, in Chebotko's notation.
 *
 * @param mark K in the row key, C↑ or C↓ in the column name, SC↑ or SC↓ in a supercolumn's name, S
 *     if it is static, or else empty
 */
record MarkedField(String name, String type, String mark) {
  /** Returns the fields of the row key, and last its bucket. */
  static List<MarkedField> ofKey(FamilySchema layout) {
    List<MarkedField> fields = new ArrayList<>();
    layout.key().forEach(field -> fields.add(of(field.toField(), "K")));
    if (layout.bucket() != null) {
      fields.add(new MarkedField(layout.bucket().toString(), "bucket", "K"));
    }
    return fields;
  }

  static List<MarkedField> ofColumnName(FamilySchema layout) {
    List<MarkedField> fields = new ArrayList<>();
    for (KeyField field : layout.columnName()) {
      String level = fields.size() < layout.superDepth() ? "SC" : "C";
      fields.add(of(field.toField(), level + (field.direction() == Direction.ASC ? "↑" : "↓")));
    }
    return fields;
  }

  static List<MarkedField> ofValue(FamilySchema layout, Set<Name> statics) {
    return layout.fields().stream()
        .skip(layout.identity().size())
        .map(field -> of(field, statics.contains(field.name()) ? "S" : ""))
        .toList();
  }

  private static MarkedField of(Field field, String mark) {
    return new MarkedField(field.name().toString(), field.type().asWritten(), mark);
  }
}
