package dev.colonnade.internal;

import dev.colonnade.internal.transaction.RecordStore;

/**
 * The base of the API's stores and transactions, through which {@link Handles} finds what is behind
 * them.
 */
public abstract class Handle {
  final RecordStore records;

  /** For a handle on {@code records}. */
  protected Handle(RecordStore records) {
    this.records = records;
  }
}
