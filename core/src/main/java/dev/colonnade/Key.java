package dev.colonnade;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.colonnade.values.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The components that a row key or a column name is made of. */
abstract sealed class Key permits RowKey, ColumnKey {
  private final Object[] components;

  /** Takes ownership of {@code components}, which are values. */
  Key(Object[] components) {
    this.components = components;
  }

  static Object[] valuesOf(Object[] components) {
    Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Values.of(requireNonNull(components[i], "a component of a key cannot be null"));
    }
    return values;
  }

  /** Returns the components, as {@linkplain dev.colonnade.values values}. */
  public final List<Object> components() {
    return List.of(components);
  }

  /** Returns one component, from 0. */
  public final Object get(int index) {
    return components[index];
  }

  /** Returns one component as a {@code type}: see {@link Values#as}. */
  public final <T> T get(int index, Class<T> type) {
    return Values.as(get(index), type);
  }

  /** Keys are equal if they are spelt alike. A family's comparators may find others equal too. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Key that
        && getClass() == that.getClass()
        && Arrays.equals(components, that.components);
  }

  @Override
  public final int hashCode() {
    return Arrays.hashCode(components);
  }

  @Override
  public final String toString() {
    return Stream.of(components).map(Values::toLiteral).collect(joining(", ", "(", ")"));
  }
}
