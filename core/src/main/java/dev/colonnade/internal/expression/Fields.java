package dev.colonnade.internal.expression;

import org.jspecify.annotations.Nullable;

/** A row on its way through a query: values by position. */
public interface Fields {
  /** The row of an expression that reads none. */
  Fields NONE = position -> null;

  /** Returns the value at a position. */
  @Nullable Object get(int position);

  /** Returns this row with another value at one position. */
  default Fields with(int changed, @Nullable Object value) {
    return position -> position == changed ? value : get(position);
  }
}
