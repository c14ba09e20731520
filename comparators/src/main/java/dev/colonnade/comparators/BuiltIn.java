package dev.colonnade.comparators;

/** What the built-in comparators share: a fixed name and class of values. */
abstract class BuiltIn<T> implements ColumnComparator<T> {
  private final String name;
  private final Class<T> valueType;

  BuiltIn(String name, Class<T> valueType) {
    this.name = name;
    this.valueType = valueType;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Class<T> valueType() {
    return valueType;
  }

  @Override
  public final String toString() {
    return name;
  }
}
