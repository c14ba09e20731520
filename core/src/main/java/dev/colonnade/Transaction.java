package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handle;
import dev.colonnade.schema.QualifiedName;

/**
 * Reads and writes that take effect together, as if nothing else ran meanwhile. Its reads see its
 * own writes, through views too; other readers see them once it is committed. Other writers wait
 * until it ends; on a cluster they go on, and it may fail with {@link
 * dev.colonnade.errors.TransactionConflictException}. It belongs to one thread.
 *
 * <pre>{@code
 * store.transaction(tx -> {
 *   Row accounts = tx.family("accounts").row();
 *   accounts.update(ann, value -> value.with("balance", value.getLong("balance") - 10));
 *   accounts.update(bo, value -> value.with("balance", value.getLong("balance") + 10));
 * });
 * }</pre>
 *
 * <p>A write that fails rolls back the whole. Once it has ended, it and all that came from it throw
 * {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Its base has nothing for programs.
public final class Transaction extends Handle implements AutoCloseable {
  private final Database.Open open;

  Transaction(Database.Open open) {
    super(open.records());
    this.open = open;
  }

  /** As {@link Store#family(String)}, within this transaction. */
  public Family family(String name) {
    return family(open.records().catalog().program().schema().resolve(name).name());
  }

  /** As {@link Store#family(QualifiedName)}, within this transaction. */
  public Family family(QualifiedName name) {
    return new Family(open.records(), name);
  }

  /** Returns a row of the same store, within this transaction. */
  public Row on(Row row) {
    RowAddress address = row.address();
    checkArgument(
        address.records().context() == open.records().context(), "%s is in another store", row);
    return family(address.family().name()).row(address.rowKey());
  }

  /** Makes the writes, and returns once they are as durable as any. */
  public void commit() {
    open.commit();
  }

  /** Rolls back, unless it has been committed. */
  @Override
  public void close() {
    open.close();
  }
}
