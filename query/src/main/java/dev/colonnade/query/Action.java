package dev.colonnade.query;

import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.internal.transaction.RecordStore;

/** A statement that has been bound and planned for one catalog. Thread-safe. */
interface Action {
  /** Runs it once. */
  Result run(RecordStore store, Literals arguments);

  /** Returns whether its result is {@link Rows}. */
  default boolean givesRows() {
    return false;
  }
}
