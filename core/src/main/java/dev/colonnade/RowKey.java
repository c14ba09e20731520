package dev.colonnade;

/** The key of a row: a value for each field of a family's KEY. Immutable. */
public final class RowKey extends Key {
  RowKey(Object[] components) {
    super(components);
  }

  /** Returns the key of these components. A family converts them to its types when it is used. */
  public static RowKey of(Object... components) {
    return new RowKey(valuesOf(components));
  }
}
