package dev.colonnade;

import java.util.List;

/** The key of a row: a value for each field of a family's KEY. Immutable. */
public final class RowKey extends Key {
  RowKey(List<Object> components) {
    super(components);
  }

  /** Returns the key of these components. A family converts them to its types when it is used. */
  public static RowKey of(Object... components) {
    return new RowKey(valuesOf(components));
  }
}
