package dev.colonnade.query;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.Transaction;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.query.copy.Copier;
import dev.colonnade.query.copy.CopyStreams;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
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
 * <p>A parameter is always a value, and never part of the statement. A statement that is refused
 * throws a {@link ScriptException} that shows the place, and changes nothing.
 *
 * <p>A BEGIN starts a transaction for the statements that the same thread runs in this session. Any
 * error in it rolls it back, and then all but ROLLBACK is refused.
 */
public final class Session {
  /** The SELECT that a statement is or names, with the values for its {@code ?}s. */
  private record BoundSelect(Select select, Literals literals) {}

  private final Transactions transactions;
  private final CopyStreams streams;
  private final Generators generators;
  private final StatementCache statements = new StatementCache();

  /** Its schema is the one of the last change made here, and may be out of date. */
  private volatile Scope names = Scope.EMPTY;

  private Session(RecordStore store, CopyStreams streams) {
    this.transactions = new Transactions(store);
    this.streams = streams;
    this.generators = new Generators(store.context().clock());
  }

  /** Returns a session in which COPY's STDIN and STDOUT are those of the process. */
  public static Session on(Store store) {
    return on(store, System.in, System.out);
  }

  /** Returns a session with streams for COPY's STDIN and STDOUT, which it never closes. */
  public static Session on(Store store, InputStream in, OutputStream out) {
    return new Session(Handles.records(store), new CopyStreams(in, out));
  }

  /** Returns a session whose statements are part of a transaction. */
  public static Session on(Transaction transaction) {
    return new Session(Handles.records(transaction), new CopyStreams(System.in, System.out));
  }

  /** Runs a SELECT or an EXECUTE. The caller reads the results to the end, or closes them. */
  public Rows query(String statement, @Nullable Object... parameters) {
    return rollingBackOnError(
        () -> {
          Statement parsed = prepare(Source.of("statement", statement), parameters.length);
          if (!(parsed instanceof Select || parsed instanceof Statement.Execute)) {
            throw parsed.place().error("this statement is not a query", "run it with execute");
          }
          return (Rows) execute(parsed, Arrays.asList(parameters));
        });
  }

  /** Runs one statement of any kind, with a value for each {@code ?} in it. */
  @CanIgnoreReturnValue
  public Result execute(String statement, @Nullable Object... parameters) {
    return execute(
        rollingBackOnError(() -> prepare(Source.of("statement", statement), parameters.length)),
        Arrays.asList(parameters));
  }

  /** Runs a statement that {@link Ddl#parse} gave. */
  @CanIgnoreReturnValue
  public Result execute(Statement statement, List<? extends @Nullable Object> parameters) {
    return rollingBackOnError(
        () ->
            statement
                .place()
                .check(() -> dispatch(statement, new Literals(parameters, generators::call))));
  }

  private <T> T rollingBackOnError(Supplier<T> work) {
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

  /** As above, for statements that have been parsed. */
  public void run(List<Statement> script) {
    run(script, (statement, result) -> {});
  }

  /** As above; {@code results} takes the result of each statement, which is closed after it. */
  public void run(List<Statement> script, BiConsumer<Statement, Result> results) {
    Optional<Place> outer = transactions.begunAt();
    try {
      for (List<Statement> step : ScriptSteps.of(script)) {
        if (step.size() == 1 || !createTogether(step, results)) {
          step.forEach(statement -> runOne(statement, results));
        }
      }
      Optional<Place> begun = transactions.begunAt();
      if (begun.isPresent() && !begun.equals(outer)) {
        throw begun
            .get()
            .error(
                "the script ends inside this transaction, which was rolled back",
                "end it with COMMIT");
      }
    } finally {
      if (!transactions.begunAt().equals(outer)) {
        transactions.abandon();
      }
    }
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
    if (transactions.begunAt().isPresent() || !(transactions.records() instanceof Database store)) {
      return false;
    }
    SchemaChange made;
    try {
      made = SchemaChange.make(Lists.transform(step, each -> (SchemaStatement) each), store, names);
    } catch (InvalidInputException e) {
      return false;
    }
    names = made.scope();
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
    return names.withSchema(transactions.schema());
  }

  private Statement prepare(Source source, int given) {
    StatementCache.Parsed known = statements.parse(source);
    // The parameters of a named query are given when it runs, and EXPLAIN can do without.
    boolean deferred =
        given == 0
            && (known.statement() instanceof SchemaStatement
                || known.statement() instanceof Statement.Explain);
    if (known.parameters() != given && !deferred) {
      throw known
          .statement()
          .place()
          .error(
              "the statement has "
                  + Wording.count(known.parameters(), "parameter")
                  + ", but was given "
                  + given,
              "give one value for each ?");
    }
    return known.statement();
  }

  private Result dispatch(Statement statement, Literals literals) {
    if (statement instanceof Statement.Begin) {
      return transactions.begin(statement.place());
    } else if (statement instanceof Statement.Commit) {
      return transactions.commit();
    } else if (statement instanceof Statement.Rollback) {
      return transactions.rollBack();
    }
    RecordStore store = transactions.records();
    if (statement instanceof Select || statement instanceof Statement.Execute) {
      BoundSelect query = bind(statement, literals);
      return reads().run(query.select(), query.literals());
    } else if (statement instanceof Statement.Explain explain) {
      BoundSelect query = bind(explain.query(), literals);
      return new Result.Text(reads().explain(query.select(), query.literals()::resolveIfGiven));
    } else if (statement instanceof SchemaStatement change) {
      SchemaChange made = SchemaChange.make(List.of(change), store, names);
      names = made.scope();
      return made.results().get(0);
    } else if (statement instanceof Statement.Insert insert) {
      return insert(insert, literals);
    } else if (statement instanceof Statement.Update update) {
      return new Updates(update, writable(update.family()), literals).run(store);
    } else if (statement instanceof Statement.Delete delete) {
      return new Deletes(delete, writable(delete.family()), literals)
          .run(store, optionsOf(delete.using(), literals));
    } else if (statement instanceof Statement.Copy copy) {
      Layout layout =
          copy.isImport()
              ? writable(copy.family())
              : store.catalog().layout(scope().schemaOf(copy.family()).name());
      Copier.Report report = new Copier(store, copy, layout, literals, streams).run();
      return new Result.Done(report.records(), report.message(), /* isNews= */ true);
    }
    return new Result.Text(Descriptions.of((Statement.Describe) statement, scope()));
  }

  private Reads reads() {
    return new Reads(transactions.records(), names.selected());
  }

  private BoundSelect bind(Statement statement, Literals literals) {
    if (!(statement instanceof Statement.Execute execute)) {
      return new BoundSelect((Select) statement, literals);
    }
    Place place = execute.query().place();
    if (!(scope().resolve(execute.query()) instanceof NamedQuery query)) {
      throw place.error("'" + execute.query().name() + "' is not a query", "read it with SELECT");
    }
    StatementCache.Parsed select =
        statements.parse(Source.of("query " + query.name(), query.text()));
    if (select.parameters() != execute.arguments().size()) {
      throw place.error(
          "'"
              + query.name().name()
              + "' takes "
              + Wording.count(select.parameters(), "value")
              + ", not "
              + execute.arguments().size(),
          "it is: " + query.text());
    }
    return new BoundSelect(
        (Select) select.statement(),
        new Literals(
            execute.arguments().stream().map(literals::resolve).toList(), generators::call));
  }

  private Result insert(Statement.Insert insert, Literals literals) {
    Inserts inserts =
        new Inserts(
            transactions.records(),
            insert,
            writable(insert.family()),
            literals,
            optionsOf(insert.using(), literals));
    if (insert.select() == null) {
      return inserts.fromValues();
    }
    try (Rows results = reads().run(insert.select(), literals)) {
      return inserts.fromResults(results);
    }
  }

  private Layout writable(Reference name) {
    if (SystemCatalog.isNamedBy(name)) {
      throw name.place()
          .error("the catalog is read-only", "it changes with CREATE, DROP and 'colonnade apply'");
    }
    return name.place()
        .check(() -> transactions.records().catalog().writable(scope().resolve(name).name()));
  }

  private static WriteOptions optionsOf(Statement.Using using, Literals literals) {
    Literal timestamp = using.timestamp();
    Literal ttl = using.ttl();
    return new WriteOptions(
        timestamp == null ? null : literals.readCount(timestamp, Long.MIN_VALUE, "a timestamp"),
        ttl == null
            ? null
            : ttl.place()
                .check(() -> FamilySchema.checkTtl(literals.readCount(ttl, 0, "a time to live"))));
  }
}
