package dev.colonnade.schema;

import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;

/** One component of a row key or of a column name. */
public record KeyField(Name name, FieldType type, Direction direction) {
  /**
   * Checks the type.
   *
   * @throws InvalidInputException if it has no order
   */
  public KeyField {
    if (!type.isOrdered()) {
      throw new InvalidInputException(
          "'" + name + "' cannot be part of a key or a column name: " + type + " has no order",
          type.kind() == Kind.NUMBER
              ? "use integer, decimal or double"
              : "keep it in VALUE, or give it a type that sorts",
          name.toString());
    }
  }

  /** Returns this component as a field of a record. */
  public Field toField() {
    return Field.required(name, type);
  }
}
