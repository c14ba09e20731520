package dev.colonnade.cli;

import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreInUseException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements in one session, and prints their results. The store is opened when it is first
 * needed, because only a CREATE may make it. Not thread-safe.
 */
final class Runner implements AutoCloseable {
  private final @Nullable String location;
  private final Console console;
  private @Nullable Store store;
  private @Nullable Session session;
  private boolean isSnapshot;

  /** With no location, the store is in memory. */
  Runner(@Nullable String location, Console console) {
    this.location = location;
    this.console = console;
  }

  /** Runs a script up to its first error, and passes on only what is news. */
  void runAll(List<Statement> statements, OutputFormat format) {
    runAll(statements, format, () -> {});
  }

  /** Runs a script up to its first error, or until {@code afterEach} throws. */
  void runAll(List<Statement> statements, OutputFormat format, Runnable afterEach) {
    openFor(statements);
    console.progress.restart();
    requireNonNull(session)
        .run(
            statements,
            (statement, result) -> {
              Result.Done done = print(statement, result, format, console.out);
              if (done.isNews()) {
                status(done.message());
              }
              console.progress.restart();
              afterEach.run();
            });
  }

  private void status(String message) {
    try {
      console.status(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Opens the store, unless it is open. While another process has it, each call outside a
   * transaction takes a new snapshot, so that a shell shows what is there now.
   *
   * @throws NoSuchStoreException if there is none, and none of the statements would make one
   */
  void openFor(List<Statement> statements) {
    if (store != null && (!isSnapshot || isInTransaction())) {
      return;
    }
    Scope before = scope();
    Store outdated = store;
    store = open(statements);
    try (outdated) {
      session = Session.on(store, console.in, console.outBytes).allowingFiles();
      if (outdated != null && !before.keyspace().equals(scope().keyspace())) {
        session.execute("USE " + Printer.print(before.keyspace()));
      }
    }
  }

  private Store open(List<Statement> statements) {
    if (location == null) {
      return Store.inMemory(Schema.empty());
    }
    try {
      Store own =
          statements.stream().anyMatch(Runner::makesStore)
              ? Store.open(location, Schema.empty(), StoreOptions.defaults())
              : Store.open(location, StoreOptions.defaults());
      isSnapshot = false;
      return own;
    } catch (StoreInUseException e) {
      if (!isSnapshot) {
        status(Stores.noteOf(e));
      }
      isSnapshot = true;
      return Store.openSnapshot(Path.of(location));
    }
  }

  private static boolean makesStore(Statement statement) {
    return statement instanceof SchemaStatement.CreateFamily
        || statement instanceof SchemaStatement.CreateKeyspace;
  }

  /**
   * Runs a statement on the open store, prints its results to {@code out}, and returns what else it
   * has to say.
   */
  Result.Done run(Statement statement, OutputFormat format, Writer out) {
    console.progress.restart();
    return print(statement, requireNonNull(session).execute(statement, List.of()), format, out);
  }

  private Result.Done print(Statement statement, Result result, OutputFormat format, Writer out) {
    long records = statement.place().check(() -> print(result, format, out));
    return result instanceof Result.Done done
        ? done
        : new Result.Done(
            records, result instanceof Rows ? Wording.count(records, "record") : "", false);
  }

  private long print(Result result, OutputFormat format, Writer out) {
    try {
      long records = format.print(result, out, console);
      console.out.flush();

      return records;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether a BEGIN has been run, and no COMMIT or ROLLBACK since. */
  boolean isInTransaction() {
    return session != null && session.isInTransaction();
  }

  /** See {@link Session#failTransaction}. */
  void failTransaction() {
    if (session != null) {
      session.failTransaction();
    }
  }

  /** Returns what names mean now. */
  Scope scope() {
    return session == null ? Scope.EMPTY : session.scope();
  }

  @Override
  public void close() {
    try (Store open = store) {
      if (open != null) {
        failTransaction();
      }
    }
  }
}
