package dev.colonnade.values;

import dev.colonnade.errors.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * A named, typed part of a record.
 *
 * @param nullable whether the field may be null, or left out
 * @param defaultValue what a write that leaves the field out stores, or null for none
 */
public record Field(Name name, FieldType type, boolean nullable, @Nullable Object defaultValue) {
  /**
   * Checks the default.
   *
   * @throws InvalidInputException if it is no value of the type
   */
  public Field {
    if (defaultValue != null) {
      defaultValue = type.accept(defaultValue);
      // A default is kept in the catalog as a tuple, and so has a tuple's limits.
      Tuple.of(defaultValue).toBytes();
    }
  }

  /** Returns a field that every record must have. */
  public static Field required(Name name, FieldType type) {
    return new Field(name, type, false, null);
  }

  /** Returns a field that may be null, and has no default. */
  public static Field nullable(Name name, FieldType type) {
    return new Field(name, type, true, null);
  }

  /** Returns the same field under another name. */
  public Field named(Name newName) {
    return new Field(newName, type, nullable, defaultValue);
  }

  /** Returns this field as a copy of it has it. */
  public Field withoutDefault() {
    return new Field(name, type, nullable, null);
  }

  /** Returns whether a write may leave this field out. */
  public boolean isOptional() {
    return nullable || defaultValue != null;
  }

  /**
   * Returns {@code object} as a value of this field.
   *
   * @throws InvalidInputException naming the field, if it is none
   */
  public @Nullable Object accept(@Nullable Object object) {
    if (object == null) {
      if (!nullable) {
        throw new InvalidInputException(
            "field '" + name + "' needs a value",
            "give it one; only a VALUE field that is declared NULL may go without",
            name.toString());
      }
      return null;
    }
    try {
      return type.accept(object);
    } catch (InvalidInputException e) {
      throw blame(e);
    }
  }

  /** Returns {@code refusal}, of a value, as one about this field. */
  public InvalidInputException blame(InvalidInputException refusal) {
    return new InvalidInputException(
        "field '" + name + "': " + refusal.problem(), refusal.help(), name.toString());
  }
}
