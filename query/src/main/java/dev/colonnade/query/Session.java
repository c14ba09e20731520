package dev.colonnade.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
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
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.query.copy.Copier;
import dev.colonnade.query.copy.CopyStreams;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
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
 */
public final class Session {
  /** The SELECT that a statement is or names, with the values for its {@code ?}s. */
  private record BoundSelect(Select select, Literals literals) {}

  private final Database database;
  private final CopyStreams streams;
  private final Generators generators;
  private final StatementCache statements = new StatementCache();

  /** Its schema is the one of the last change made here, and may be out of date. */
  private volatile Scope names = Scope.EMPTY;

  private Session(Database database, CopyStreams streams) {
    this.database = database;
    this.streams = streams;
    this.generators = new Generators(database.clock());
  }

  /** Returns a session in which COPY's STDIN and STDOUT are those of the process. */
  public static Session on(Store store) {
    return on(store, System.in, System.out);
  }

  /** Returns a session with streams for COPY's STDIN and STDOUT, which it never closes. */
  public static Session on(Store store, InputStream in, OutputStream out) {
    return new Session(store.database(), new CopyStreams(in, out));
  }

  /** Runs a SELECT or an EXECUTE. The caller reads the results to the end, or closes them. */
  public Rows query(String statement, @Nullable Object... parameters) {
    Statement parsed = prepare(Source.of("statement", statement), parameters.length);
    if (!(parsed instanceof Select || parsed instanceof Statement.Execute)) {
      throw parsed.place().error("this statement is not a query", "run it with execute");
    }
    return (Rows) execute(parsed, Arrays.asList(parameters));
  }

  /** Runs one statement of any kind, with a value for each {@code ?} in it. */
  @CanIgnoreReturnValue
  public Result execute(String statement, @Nullable Object... parameters) {
    return execute(
        prepare(Source.of("statement", statement), parameters.length), Arrays.asList(parameters));
  }

  /** Runs a statement that {@link Ddl#parse} gave. */
  @CanIgnoreReturnValue
  public Result execute(Statement statement, List<? extends @Nullable Object> parameters) {
    return statement
        .place()
        .check(() -> dispatch(statement, new Literals(parameters, generators::call)));
  }

  /**
   * Runs a script for its effects, and stops at its first error. It runs none of it unless it
   * parses.
   */
  public void run(Source script) {
    run(Ddl.parse(script));
  }

  /** As above, for statements that have been parsed. */
  public void run(List<Statement> script) {
    for (Statement statement : script) {
      if (execute(statement, List.of()) instanceof Rows rows) {
        rows.close();
      }
    }
  }

  /** Returns what names mean in this session now. */
  public Scope scope() {
    return names.withSchema(database.catalog().schema());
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
    if (statement instanceof Select || statement instanceof Statement.Execute) {
      BoundSelect query = bind(statement, literals);
      return reads().run(query.select(), query.literals());
    } else if (statement instanceof Statement.Explain explain) {
      BoundSelect query = bind(explain.query(), literals);
      return new Result.Text(reads().explain(query.select(), query.literals()::resolveIfGiven));
    } else if (statement instanceof SchemaStatement change) {
      SchemaChange made = SchemaChange.make(change, database, names);
      names = made.scope();
      return made.result();
    } else if (statement instanceof Statement.Insert insert) {
      return insert(insert, literals);
    } else if (statement instanceof Statement.Update update) {
      return new Updates(update, writable(update.family()), literals).run(database);
    } else if (statement instanceof Statement.Delete delete) {
      return new Deletes(delete, writable(delete.family()), literals)
          .run(database, optionsOf(delete.using(), literals));
    } else if (statement instanceof Statement.Copy copy) {
      Layout layout =
          copy.isImport()
              ? writable(copy.family())
              : database.catalog().layout(scope().schemaOf(copy.family()).name());
      Copier.Report report = new Copier(database, copy, layout, literals, streams).run();
      return new Result.Done(report.records(), report.message(), /* isNews= */ true);
    }
    return new Result.Text(Descriptions.of((Statement.Describe) statement, scope()));
  }

  private Reads reads() {
    return new Reads(database, names.selected());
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
            database,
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
    return name.place().check(() -> database.catalog().writable(scope().resolve(name).name()));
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
