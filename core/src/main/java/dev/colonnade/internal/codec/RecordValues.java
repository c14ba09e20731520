package dev.colonnade.internal.codec;

import dev.colonnade.engine.Cell;
import org.jspecify.annotations.Nullable;

/** A record, as a query reads it. */
public interface RecordValues {
  /** Returns the field at this position in {@link Layout#fields}. */
  @Nullable Object get(int field);

  /** See {@link Cell#timestamp}. */
  long timestamp();

  /** See {@link Cell#expiresAt}. */
  long expiresAt();
}
