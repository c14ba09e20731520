package dev.colonnade.query;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.transaction.OpenTransaction;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.Schema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that BEGIN starts in one session: at most one for each thread that uses it. What
 * names mean in the session is kept here too, since a rollback restores it.
 *
 * <p>An error rolls a transaction back at once, so that it holds up nobody. Its thread's statements
 * are then refused until one ends it, lest those that were meant to be part of it run on their own.
 */
final class Transactions {
  /** {@code names} is null until a statement in the transaction has changed them. */
  private record Begun(OpenTransaction open, Statement.Begin by, @Nullable Scope names) {}

  private final RecordStore store;

  @SuppressWarnings("ThreadLocalUsage") // An entry lives only from a BEGIN to its end.
  private final ThreadLocal<@Nullable Begun> begun = new ThreadLocal<>();

  private volatile Scope names = Scope.EMPTY;

  Transactions(RecordStore store) {
    this.store = store;
  }

  /** Returns what this thread's next statement runs on. */
  RecordStore records() {
    Begun present = begun.get();
    if (present != null && !present.open().isOpen()) {
      throw new InvalidInputException(
          "the transaction was rolled back by an earlier error",
          "end it with ROLLBACK, and begin again");
    }
    return present == null ? store : present.open().records();
  }

  /** Returns the schema that this thread sees. */
  Schema schema() {
    Begun present = begun.get();
    return (present != null && present.open().isOpen() ? present.open().records() : store)
        .catalog()
        .program()
        .schema();
  }

  /**
   * Returns what names mean to this thread. Its schema is that of the last change made in the
   * session, and may be out of date.
   */
  Scope names() {
    Begun present = begun.get();
    return present != null && present.names() != null ? present.names() : names;
  }

  /** Notes a USE or a change of the schema, which a rollback undoes. */
  void setNames(Scope changed) {
    Begun present = begun.get();
    if (present == null) {
      names = changed;
    } else {
      begun.set(new Begun(present.open(), present.by(), changed));
    }
  }

  /** Returns where this thread's transaction was begun, if it has not been ended. */
  Optional<Place> begunAt() {
    return Optional.ofNullable(begun.get()).map(present -> present.by().place());
  }

  /** Returns whether this thread has a transaction that may not write. */
  boolean isReadOnly() {
    Begun present = begun.get();
    return present != null && present.by().isReadOnly();
  }

  Result.Done begin(Statement.Begin by) {
    if (!(records() instanceof Database database)) {
      throw new InvalidInputException("a transaction is open already", "transactions do not nest");
    }
    begun.set(new Begun(by.isReadOnly() ? database.beginReading() : database.begin(), by, null));
    return new Result.Done(0, "began a transaction", /* isNews= */ false);
  }

  Result.Done commit() {
    Begun ended = end();
    try (OpenTransaction open = ended.open()) {
      if (!open.isOpen()) {
        throw new InvalidInputException(
            "nothing was committed: an earlier error rolled the transaction back", "begin again");
      }
      open.commit();
    }
    names = requireNonNullElse(ended.names(), names);
    return new Result.Done(0, "committed", /* isNews= */ false);
  }

  Result.Done rollBack() {
    end().open().close();
    return new Result.Done(0, "rolled back", /* isNews= */ false);
  }

  private Begun end() {
    Begun present = begun.get();
    if (present == null) {
      throw new InvalidInputException(
          "no BEGIN has started a transaction",
          store instanceof Database
              ? "without one, each statement is committed as it runs"
              : "this session's transaction ends in Java");
    }
    begun.remove();
    return present;
  }

  /** Rolls back this thread's transaction, if it has one, after an error. */
  void fail() {
    rollbackOfPresent().run();
  }

  /** Returns what rolls back the transaction that this thread has now, and no later one. */
  Runnable rollbackOfPresent() {
    Begun present = begun.get();
    return present == null ? () -> {} : present.open()::close;
  }

  /** Rolls back and ends this thread's transaction, if it has one. */
  void abandon() {
    fail();
    begun.remove();
  }
}
