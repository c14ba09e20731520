package dev.colonnade.engine;

import dev.colonnade.schema.FamilySchema;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one family or view.
 *
 * @param id positive, and never used again for another table of the store
 * @param derived whether this is a view. Its writes come in order, so each simply replaces what is
 *     there, and its deletes need no tombstones.
 * @param hot whether its cells are few, and read one at a time by most reads and writes
 */
public record Table(int id, FamilySchema schema, boolean derived, boolean hot) {
  /** A table of records or entries. */
  public Table(int id, FamilySchema schema, boolean derived) {
    this(id, schema, derived, /* hot= */ false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Table that
        && id == that.id
        && schema.equals(that.schema)
        && derived == that.derived
        && hot == that.hot;
  }

  /** The number is enough, and hashing the schema would take longer than many a write. */
  @Override
  public int hashCode() {
    return id;
  }
}
