package dev.colonnade.ddl.cql;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.grammar.CqlParser;
import dev.colonnade.ddl.grammar.CqlParser.AlterKeyspaceContext;
import dev.colonnade.ddl.grammar.CqlParser.AlterTableContext;
import dev.colonnade.ddl.grammar.CqlParser.AlterTypeContext;
import dev.colonnade.ddl.grammar.CqlParser.AlterViewContext;
import dev.colonnade.ddl.grammar.CqlParser.BatchContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateIndexContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateKeyspaceContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateTableContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateTypeContext;
import dev.colonnade.ddl.grammar.CqlParser.CreateViewContext;
import dev.colonnade.ddl.grammar.CqlParser.DropContext;
import dev.colonnade.ddl.grammar.CqlParser.ReferenceContext;
import dev.colonnade.ddl.grammar.CqlParser.SelectContext;
import dev.colonnade.ddl.grammar.CqlParser.TruncateContext;
import dev.colonnade.ddl.grammar.CqlParser.UseContext;
import dev.colonnade.ddl.grammar.CqlParser.WriteContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes CQL as one connection to an empty Cassandra 5 cluster would, and gives its verdicts. Not
 * thread-safe.
 *
 * <pre>{@code
 * CqlChecker checker = CqlChecker.strict("shop");
 * checker.run(Source.read(Path.of("schema.cql")));
 * Verdict verdict = checker.run(Source.of("query", "SELECT * FROM orders WHERE id = ?")).get(0);
 * }</pre>
 */
public final class CqlChecker {
  private static final Set<String> SCHEMA_VERBS = Set.of("create", "alter", "drop");
  private static final Set<String> WRITE_VERBS =
      Set.of("insert", "update", "delete", "truncate", "begin");
  private static final Set<String> OTHER_VERBS =
      Set.of(
          "grant",
          "revoke",
          "list",
          "add",
          "comment",
          "security",
          "attach",
          "detach",
          "copy",
          "source",
          "prune",
          "restrict",
          "unrestrict");
  private static final Set<String> OTHER_OBJECTS =
      Set.of(
          "function",
          "aggregate",
          "trigger",
          "role",
          "user",
          "identity",
          "service",
          "service_level",
          "search");

  private final CqlSchema schema;
  private final boolean isLenient;

  private CqlChecker(CqlSchema schema, boolean isLenient) {
    this.schema = schema;
    this.isLenient = isLenient;
  }

  private CqlChecker(String keyspace, boolean isLenient) {
    this(
        new CqlSchema(CqlName.of(keyspace, new Place(Source.of("keyspace", keyspace), 0, 0))),
        isLenient);
  }

  /** Returns a strict checker that goes on from a schema, and may change it. */
  public static CqlChecker on(CqlSchema schema) {
    return new CqlChecker(schema, /* isLenient= */ false);
  }

  /**
   * Returns a checker in which bare names are in {@code keyspace}, until a statement chooses
   * another.
   */
  public static CqlChecker strict(String keyspace) {
    return new CqlChecker(keyspace, /* isLenient= */ false);
  }

  /**
   * Returns a checker for those who want only the schema, which may be that of another version. It
   * carries out a refused statement if its meaning is clear, and does not read writes.
   */
  public static CqlChecker lenient(String keyspace) {
    return new CqlChecker(keyspace, /* isLenient= */ true);
  }

  /** Returns the schema, which later statements will change. */
  public CqlSchema schema() {
    return schema;
  }

  /** Returns whether a script reads or writes, and leaves the schema as it is. */
  public static boolean isWorkload(Source source) {
    StatementReader reader = new StatementReader(source);
    boolean usesData = false;
    for (StatementReader.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
      if (SCHEMA_VERBS.contains(chunk.word(0))) {
        return false;
      }
      usesData |= isAboutData(chunk.word(0));
    }
    return usesData;
  }

  private static boolean isAboutData(String verb) {
    return verb.equals("select") || WRITE_VERBS.contains(verb);
  }

  /**
   * Runs a script, and returns a verdict for each statement.
   *
   * @throws ScriptException if it is a template, or leaves a quote or a comment open
   */
  @CanIgnoreReturnValue
  public List<Verdict> run(Source source) {
    List<Verdict> verdicts = new ArrayList<>();
    run(source, verdicts::add);
    return verdicts;
  }

  /** As above, but hands over each verdict before it reads the next statement. */
  public void run(Source source, Consumer<Verdict> listener) {
    StatementReader reader = new StatementReader(source);
    for (StatementReader.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
      // These only set up cqlsh, or ask it something.
      if (!StatementReader.isShellCommand(chunk.word(0)) || OTHER_VERBS.contains(chunk.word(0))) {
        listener.accept(judge(chunk));
      }
    }
    schema.endFile();
  }

  private Verdict judge(StatementReader.Chunk chunk) {
    String verb = chunk.word(0);
    Objections objections = new Objections(isLenient);
    TermReader reader = new TermReader(chunk.source(), schema.peek(schema.current()), objections);
    CqlTable table = null;
    try {
      // What begins with no keyword is no statement, and that is its first fault.
      if (chunk.intruder() != null && (Keywords.isReserved(verb) || OTHER_VERBS.contains(verb))) {
        throw Parsing.missingSemicolon(chunk.placeOf(chunk.intruder()), chunk.intruder().getText())
            .with(new Effect.Failure());
      }
      passOverOthers(chunk);
      ParserRuleContext statement = Parsing.parse(chunk).getChild(ParserRuleContext.class, 0);
      table = tableIn(statement, reader);
      Effect effect = execute(statement, reader, objections);
      Refusal objection = objections.first();
      return new Verdict(
          chunk.place(),
          objection == null ? Verdict.Outcome.ACCEPTED : objection.outcome,
          objection == null ? null : objection.reason,
          effect instanceof Effect.Created created ? created.table() : table,
          effect);
    } catch (Refusal refusal) {
      Effect effect =
          requireNonNullElseGet(
              refusal.effect, () -> isAboutData(verb) ? new Effect.None() : new Effect.Failure());
      return new Verdict(chunk.place(), refusal.outcome, refusal.reason, table, effect);
    }
  }

  private void passOverOthers(StatementReader.Chunk chunk) {
    String verb = chunk.word(0);
    int object = chunk.word(1).equals("or") ? 3 : 1;
    if (isLenient && (WRITE_VERBS.contains(verb) || verb.equals("copy"))) {
      throw Refusal.notJudged(chunk.place(), "only the schema is read")
          .with(new Effect.Skipped(verb.equals("begin") ? "batch" : verb));
    } else if (OTHER_VERBS.contains(verb)) {
      throw Refusal.notJudged(
          chunk.place(),
          verb.equals("source")
              ? "SOURCE is not followed: give that file on the command line"
              : Ascii.toUpperCase(verb) + " is no part of a data model");
    } else if (SCHEMA_VERBS.contains(verb) && OTHER_OBJECTS.contains(chunk.word(object))) {
      if (verb.equals("create") && Set.of("function", "aggregate").contains(chunk.word(object))) {
        declareFunction(chunk);
      }
      throw Refusal.notJudged(
          chunk.place(),
          Ascii.toUpperCase(verb + " " + chunk.word(object)) + " is no part of a data model");
    }
  }

  /** Its name is what comes before the first bracket. */
  private void declareFunction(StatementReader.Chunk chunk) {
    int bracket = Iterables.indexOf(chunk.tokens(), token -> token.getType() == CqlParser.LPAREN);
    if (bracket > 2) {
      IntFunction<CqlName> nameAt =
          index -> CqlName.parse(chunk.tokens().get(index).getText(), chunk.place());
      CqlName home =
          chunk.word(bracket - 2).equals(".") ? nameAt.apply(bracket - 3) : schema.current();
      schema
          .keyspaces
          .computeIfAbsent(home, CqlKeyspace::new)
          .functions
          .add(nameAt.apply(bracket - 1).stored());
    }
  }

  private @Nullable CqlTable tableIn(ParserRuleContext statement, TermReader reader) {
    ParserRuleContext holder =
        statement instanceof WriteContext
            ? statement.getChild(ParserRuleContext.class, 0)
            : statement;
    ReferenceContext name = Iterables.getLast(holder.getRuleContexts(ReferenceContext.class), null);
    return name == null ? null : schema.find(reader.reference(name)).orElse(null);
  }

  private Effect execute(ParserRuleContext statement, TermReader reader, Objections objections) {
    KeyspaceStatements keyspaces = new KeyspaceStatements(schema, reader, objections);
    TableStatements tables = new TableStatements(schema, reader, objections);
    TypeStatements types = new TypeStatements(schema, reader, objections);
    DataStatements data = new DataStatements(schema, reader, objections);
    return switch (statement.getRuleIndex()) {
      case CqlParser.RULE_use -> keyspaces.use((UseContext) statement);
      case CqlParser.RULE_createKeyspace -> keyspaces.create((CreateKeyspaceContext) statement);
      case CqlParser.RULE_alterKeyspace -> keyspaces.alter((AlterKeyspaceContext) statement);
      case CqlParser.RULE_createTable -> tables.createTable((CreateTableContext) statement);
      case CqlParser.RULE_alterTable ->
          AlterTable.run((AlterTableContext) statement, schema, reader, objections);
      case CqlParser.RULE_createView -> tables.createView((CreateViewContext) statement);
      case CqlParser.RULE_alterView -> tables.alterView((AlterViewContext) statement);
      case CqlParser.RULE_createType -> types.create((CreateTypeContext) statement);
      case CqlParser.RULE_alterType -> types.alter((AlterTypeContext) statement);
      case CqlParser.RULE_createIndex ->
          new IndexStatements(schema, reader, objections).create((CreateIndexContext) statement);
      case CqlParser.RULE_drop -> drop((DropContext) statement, reader, objections);
      case CqlParser.RULE_select -> data.select((SelectContext) statement);
      case CqlParser.RULE_write ->
          new Effect.Writes(List.of(data.write((WriteContext) statement)), /* isBatch= */ false);
      case CqlParser.RULE_batch -> data.batch((BatchContext) statement);
      default -> data.truncate((TruncateContext) statement);
    };
  }

  private Effect drop(DropContext context, TermReader reader, Objections objections) {
    CqlSchema.Written name = reader.reference(context.reference());
    boolean ifExists = context.ifExists() != null;
    return switch (context.what.getType()) {
      case CqlParser.KEYSPACE, CqlParser.SCHEMA ->
          new KeyspaceStatements(schema, reader, objections).drop(name.name(), ifExists);
      case CqlParser.TYPE -> new TypeStatements(schema, reader, objections).drop(name, ifExists);
      case CqlParser.INDEX -> new IndexStatements(schema, reader, objections).drop(name, ifExists);
      default ->
          new TableStatements(schema, reader, objections)
              .drop(name, context.VIEW() != null, ifExists);
    };
  }
}
