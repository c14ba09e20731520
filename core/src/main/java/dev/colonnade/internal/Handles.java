package dev.colonnade.internal;

import dev.colonnade.internal.transaction.RecordStore;

/** The door from the API to the inside, for Colonnade's other modules. */
public final class Handles {
  private Handles() {}

  /** Returns the records of a store, or as a transaction sees them. */
  public static RecordStore records(Handle handle) {
    return handle.records;
  }

  /** Returns the database behind a store. */
  public static Database database(Handle store) {
    return (Database) store.records;
  }
}
