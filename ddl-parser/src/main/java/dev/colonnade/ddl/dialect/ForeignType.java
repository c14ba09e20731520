package dev.colonnade.ddl.dialect;

import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * A type of Cassandra's, and the nearest of ours.
 *
 * @param written how a message names it
 * @param loss what {@code nearest} does not carry, or null if it is exact
 */
record ForeignType(String written, FieldType nearest, @Nullable String loss) {
  private static final String COUNTS = "UPDATE adds to it once its record exists";

  static ForeignType exact(String name) {
    return new ForeignType(name, FieldType.named(name), null);
  }

  static ForeignType near(String written, String nearest, String loss) {
    return new ForeignType(written, FieldType.named(nearest), loss);
  }

  static ForeignType counter(String written) {
    return near(written, "LongType", COUNTS);
  }

  boolean isCounter() {
    return COUNTS.equals(loss);
  }

  /** Returns what stands for this in a key or a column name, where a type must have an order. */
  ForeignType sortable() {
    return nearest.isOrdered()
        ? this
        : near(written, "BytesType", "in a key it sorts as its bytes");
  }

  /** Returns the nearest type for a field, and lists the loss if there is one. */
  FieldType carry(Identifier field, Approximations approximations) {
    if (loss != null) {
      approximations.add(
          field.place(),
          "'"
              + field
              + "' is "
              + Wording.excerpt(written)
              + ", carried as "
              + nearest
              + ": "
              + loss);
    }
    return nearest;
  }
}
