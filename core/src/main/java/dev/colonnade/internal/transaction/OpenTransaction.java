package dev.colonnade.internal.transaction;

/** A transaction that its caller ends. Not thread-safe. */
public interface OpenTransaction extends AutoCloseable {
  /** Returns the store as the transaction sees it. */
  RecordStore records();

  /** Returns false once it is committed or rolled back. */
  boolean isOpen();

  /** Commits, and returns once that is durable. */
  void commit();

  /** Rolls back, unless it has ended. */
  @Override
  void close();
}
