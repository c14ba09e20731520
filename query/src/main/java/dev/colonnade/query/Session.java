package dev.colonnade.query;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.CopyStreams;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.transaction.OutdatedLayoutException;
import dev.colonnade.internal.transaction.RecordStore;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a store, and remembers which keyspace is in use. Thread-safe.
 *
 * <pre>{@code
 * Session session = Session.on(store);
 * session.execute("INSERT INTO grades VALUES (?, ?, ?, ?)", "Biologie", 2010, "Marie", 20);
 * for (Tuple best : session.query("EXECUTE top_five (?, ?)", "Biologie", 2010).toList()) {
 *   System.out.println(best.getString("student"));
 * }
 * }</pre>
 *
 * <p>A parameter is always a value, and never part of the statement. No statement touches a file,
 * unless the session is {@link #allowingFiles}. A statement that is refused throws a {@link
 * ScriptException} that shows the place, and changes nothing.
 *
 * <p>A BEGIN starts a transaction for the statements that the same thread runs in this session. Any
 * error in it, or in reading its results, rolls it back, and then all but ROLLBACK is refused.
 */
@SuppressWarnings("exports") // Programs pass statements on, and do not look inside them.
public final class Session {
  private static final int MOST_REMEMBERED = 256;
  private static final int LONGEST_REMEMBERED = 10_000;

  private final Transactions transactions;
  private final RecordStore store;
  private final FileAccess files;
  private final Generators generators;
  private final @Nullable Consumer<Prepared> interceptor;

  /**
   * The latest statements that were run as text. It is made at the first use, which a script may
   * never come to.
   */
  private final Supplier<Cache<String, Prepared>> statements =
      Suppliers.memoize(() -> CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build());

  private Session(RecordStore store, FileAccess files) {
    this(store, files, null);
  }

  private Session(RecordStore store, FileAccess files, @Nullable Consumer<Prepared> interceptor) {
    this.interceptor = interceptor;
    this.store = store;
    this.transactions = new Transactions(store);
    this.files = files;
    this.generators = new Generators(store.context().clock());
  }

  /** Returns a session whose statements reach nothing but the store. */
  public static Session on(Store store) {
    return new Session(Handles.records(store), FileAccess.NONE);
  }

  /** Returns a session with streams for COPY's STDIN and STDOUT, which it never closes. */
  public static Session on(Store store, InputStream in, OutputStream out) {
    return new Session(
        Handles.records(store), new FileAccess(/* allowsFiles= */ false, new CopyStreams(in, out)));
  }

  /** Returns a session whose statements are part of a transaction. */
  public static Session on(Transaction transaction) {
    return new Session(Handles.records(transaction), FileAccess.NONE);
  }

  /**
   * Returns a new session on the same store or transaction, whose statements may read and replace
   * any file that the process can: by COPY, in FROM and by DESCRIBE. If this one was given no
   * streams, STDIN and STDOUT are those of the process.
   */
  public Session allowingFiles() {
    return new Session(store, new FileAccess(/* allowsFiles= */ true, files.given()), interceptor);
  }

  /**
   * Returns a new session like this one, which shows each statement to {@code before} and then runs
   * it. That may refuse the statement by throwing, or begin a transaction for it. It is not shown
   * USE, BEGIN, COMMIT and ROLLBACK.
   */
  public Session intercepted(Consumer<Prepared> before) {
    return new Session(store, files, interceptor == null ? before : interceptor.andThen(before));
  }

  /**
   * Binds and plans a statement, to be run many times.
   *
   * @throws ScriptException if it makes no sense, or nothing serves it
   */
  public Prepared prepare(String statement) {
    Prepared prepared = remembered(statement);
    if (isAboutRecords(prepared.statement())) {
      rollingBackOnError(() -> actionOf(prepared));
    }
    return prepared;
  }

  Action actionOf(Prepared prepared) {
    return prepared
        .statement()
        .place()
        .check(() -> prepared.actionFor(transactions.records().catalog().program(), files));
  }

  /** Runs a SELECT or an EXECUTE, as {@link Prepared#query} does. */
  public Rows query(String statement, @Nullable Object... parameters) {
    return remembered(statement).query(parameters);
  }

  /** Runs one statement of any kind, as {@link Prepared#execute} does. */
  @CanIgnoreReturnValue
  public Result execute(String statement, @Nullable Object... parameters) {
    return remembered(statement).execute(parameters);
  }

  /** Runs a statement that {@link Ddl#parse} gave. */
  @CanIgnoreReturnValue
  public Result execute(Statement statement, List<? extends @Nullable Object> parameters) {
    return rollingBackOnError(
        () ->
            perform(
                new Prepared(
                    this,
                    new ParsedStatement(statement, parameters.size(), List.of()),
                    transactions.names()),
                parameters));
  }

  private Prepared remembered(String text) {
    Prepared known = statements.get().getIfPresent(text);
    Scope present = transactions.names();
    if (known == null || !known.names().equals(present)) {
      known =
          new Prepared(
              this,
              rollingBackOnError(() -> ScriptParser.parseOne(Source.of("statement", text))),
              present);
      if (text.length() <= LONGEST_REMEMBERED) {
        statements.get().put(text, known);
      }
    }
    return known;
  }

  @CanIgnoreReturnValue
  <T> T rollingBackOnError(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      transactions.fail();
      throw e;
    }
  }

  /**
   * Runs a script for its effects, and stops at its first error. It runs none of it unless it
   * parses. A transaction that it begins and does not end is rolled back, and that is an error.
   */
  public void run(Source script) {
    run(rollingBackOnError(() -> Ddl.parse(script)));
  }

  /** Runs statements that have been parsed, as {@link #run(Source)} runs a script. */
  public void run(List<Statement> script) {
    run(script, (statement, result) -> {});
  }

  /**
   * As {@link #run(List)}; {@code results} takes the result of each statement, which is closed
   * after it.
   */
  public void run(List<Statement> script, BiConsumer<Statement, Result> results) {
    Optional<Place> outer = transactions.begunAt();
    try {
      for (List<Statement> step : ScriptSteps.of(script)) {
        if (step.size() == 1 || !createTogether(step, results)) {
          step.forEach(statement -> runOne(statement, results));
        }
      }
      Optional<Place> begun = leftOpenBy(script, outer);
      if (begun.isPresent()) {
        throw begun
            .get()
            .error(
                "the script ends inside this transaction, which was rolled back",
                "end it with COMMIT");
      }
    } finally {
      if (leftOpenBy(script, outer).isPresent()) {
        transactions.abandon();
      }
    }
  }

  /** A transaction that was open before it, or that an interceptor began, is not a script's. */
  private Optional<Place> leftOpenBy(List<Statement> script, Optional<Place> outer) {
    return transactions
        .begunAt()
        .filter(begun -> !outer.equals(Optional.of(begun)))
        .filter(begun -> script.stream().anyMatch(each -> each.place().equals(begun)));
  }

  private void runOne(Statement statement, BiConsumer<Statement, Result> results) {
    Result result = execute(statement, List.of());
    try (Rows rows = result instanceof Rows open ? open : null) {
      rollingBackOnError(
          () -> {
            results.accept(statement, rows != null ? rows : result);
            return result;
          });
    }
  }

  /**
   * Returns false, having changed nothing, if one is refused: those before it must then be made on
   * their own.
   */
  private boolean createTogether(List<Statement> step, BiConsumer<Statement, Result> results) {
    if (interceptor != null
        || transactions.begunAt().isPresent()
        || !(transactions.records() instanceof Database database)) {
      return false;
    }
    SchemaChange made;
    try {
      made =
          SchemaChange.make(
              Lists.transform(step, each -> (SchemaStatement) each),
              database,
              transactions.names());
    } catch (InvalidInputException e) {
      return false;
    }
    transactions.setNames(made.scope());
    Streams.forEachPair(step.stream(), made.results().stream(), results);
    return true;
  }

  /** Returns whether this thread has run a BEGIN here, and no COMMIT or ROLLBACK since. */
  public boolean isInTransaction() {
    return transactions.begunAt().isPresent();
  }

  /**
   * Does to this thread's transaction, if it has one, what an error in a statement does. It is for
   * errors that the caller finds itself.
   */
  public void failTransaction() {
    transactions.fail();
  }

  /** Returns what names mean in this session now. */
  public Scope scope() {
    return transactions.names().withSchema(transactions.schema());
  }

  private static boolean isAboutRecords(Statement statement) {
    return !(statement instanceof SchemaStatement
        || statement instanceof Statement.Begin
        || statement instanceof Statement.Commit
        || statement instanceof Statement.Rollback);
  }

  private Result act(Prepared prepared, Literals arguments) {
    RecordStore records = transactions.records();
    try {
      return prepared.actionFor(records.catalog().program(), files).run(records, arguments);
    } catch (OutdatedLayoutException e) {
      // A COPY may have used up its input, or begun its output.
      if (prepared.statement() instanceof Statement.Copy
          || prepared.statement() instanceof Statement.Export) {
        throw e;
      }
      return prepared.actionFor(records.presentCatalog().program(), files).run(records, arguments);
    }
  }

  private void admit(Prepared prepared) {
    if (interceptor != null && !(prepared.statement() instanceof SchemaStatement.Use)) {
      interceptor.accept(prepared);
    }
    if (transactions.isReadOnly() && prepared.changesStore()) {
      throw new InvalidInputException(
          "the transaction is read-only", "write outside it, or begin it without READ ONLY");
    }
  }

  Result perform(Prepared prepared, List<? extends @Nullable Object> parameters) {
    Statement statement = prepared.statement();
    return statement
        .place()
        .check(
            () -> {
              if (isAboutRecords(statement)) {
                admit(prepared);
                Result result = act(prepared, new Literals(parameters, generators::call));
                if (result instanceof Rows rows) {
                  rows.onFailure(transactions.rollbackOfPresent());
                }
                return result;
              } else if (statement instanceof SchemaStatement change) {
                admit(prepared);
                SchemaChange made =
                    SchemaChange.make(
                        List.of(change), transactions.records(), transactions.names());
                transactions.setNames(made.scope());
                return made.results().get(0);
              } else if (statement instanceof Statement.Begin begin) {
                return transactions.begin(begin);
              }
              return statement instanceof Statement.Commit
                  ? transactions.commit()
                  : transactions.rollBack();
            });
  }
}
