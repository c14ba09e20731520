package dev.colonnade;

/** The name of a column: a value for each field of SUPERCOLUMN, then of COLUMN. Immutable. */
public final class ColumnKey extends Key {
  ColumnKey(Object[] components) {
    super(components);
  }

  /** Returns the name of these components. A family converts them to its types when it is used. */
  public static ColumnKey of(Object... components) {
    return new ColumnKey(valuesOf(components));
  }
}
