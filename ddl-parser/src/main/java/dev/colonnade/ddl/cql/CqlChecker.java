package dev.colonnade.ddl.cql;

import static java.util.Objects.requireNonNullElseGet;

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
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
  /** How many slips in one statement are corrected, one after another. */
  private static final int MOST_CORRECTIONS = 6;

  /** In characters. In a longer statement, the help is easier to read than the whole text again. */
  private static final int LONGEST_CORRECTED = 2000;

  private final CqlSchema schema;
  private final boolean isLenient;
  private final int correctionsLeft;

  private CqlChecker(CqlSchema schema, boolean isLenient, int correctionsLeft) {
    this.schema = schema;
    this.isLenient = isLenient;
    this.correctionsLeft = correctionsLeft;
  }

  /** Returns a strict checker that goes on from a schema, and may change it. */
  public static CqlChecker on(CqlSchema schema) {
    return new CqlChecker(schema, /* isLenient= */ false, MOST_CORRECTIONS);
  }

  /**
   * Returns a checker in which bare names are in {@code keyspace}, until a statement chooses
   * another.
   */
  public static CqlChecker strict(String keyspace) {
    return on(new CqlSchema(keyspace));
  }

  /**
   * Returns a checker for those who want only the schema, which may be that of another version. It
   * carries out a refused statement if its meaning is clear, and does not read writes.
   */
  public static CqlChecker lenient(String keyspace) {
    return new CqlChecker(new CqlSchema(keyspace), /* isLenient= */ true, /* correctionsLeft= */ 0);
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
      if (chunk.changesSchema()) {
        return false;
      }
      usesData |= chunk.usesData();
    }
    return usesData;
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
    run(source, statement -> true, listener);
  }

  /** As above, but passes over the statements whose places fail a test. */
  public void run(Source source, Predicate<Place> isWanted, Consumer<Verdict> listener) {
    StatementReader reader = new StatementReader(source);
    for (StatementReader.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
      boolean isOnlyForCqlsh =
          StatementReader.isShellCommand(chunk.word(0))
              && !UnparsedStatements.isVerb(chunk.word(0));
      if (!isOnlyForCqlsh && isWanted.test(chunk.place())) {
        listener.accept(judge(chunk));
      }
    }
    schema.endFile();
  }

  private Verdict judge(StatementReader.Chunk chunk) {
    Objections objections = new Objections(isLenient);
    TermReader reader = new TermReader(chunk.source(), schema.peek(schema.current()), objections);
    CqlTable table = null;
    try {
      ParserRuleContext statement = parse(chunk, objections);
      table = tableIn(statement, reader);
      Effect effect = execute(statement, reader, objections);
      Refusal objection = objections.first();
      return new Verdict(
          chunk.place(),
          objection == null ? Verdict.Outcome.ACCEPTED : objection.outcome,
          objection == null ? null : objection.reason,
          null,
          effect instanceof Effect.Created created ? created.table() : table,
          effect);
    } catch (Refusal refusal) {
      if (chunk.word(0).equals("create") && chunk.word(1).equals("table")) {
        schema.noteRefusedTable(chunk.referenceBefore(chunk.indexOf(CqlParser.LPAREN)).name());
      }
      Effect effect =
          requireNonNullElseGet(
              refusal.effect, () -> chunk.usesData() ? new Effect.None() : new Effect.Failure());
      return new Verdict(
          chunk.place(), refusal.outcome, refusal.reason, fix(chunk, refusal), table, effect);
    }
  }

  private ParserRuleContext parse(StatementReader.Chunk chunk, Objections objections) {
    String verb = chunk.word(0);
    // If it begins with no keyword, that is its first fault, and not the semicolon.
    if (chunk.intruder() != null
        && (Keywords.isReserved(verb) || UnparsedStatements.isVerb(verb))) {
      throw Parsing.missingSemicolon(chunk.placeOf(chunk.intruder()), chunk.intruder().getText())
          .with(new Effect.Failure());
    } else if (isLenient && (chunk.writes() || verb.equals("copy"))) {
      throw Refusal.notJudged(chunk.place(), "only the schema is read")
          .with(new Effect.Skipped(verb.equals("begin") ? "batch" : verb));
    }
    UnparsedStatements.intercept(chunk, schema);
    if (chunk.oddSpace() != null) {
      objections.note(
          Parsing.oddSpace(chunk.placeOf(chunk.oddSpace()), chunk.oddSpace().getText()));
    }
    return Parsing.parse(chunk).getChild(ParserRuleContext.class, 0);
  }

  /** Returns the corrected statement, if a copy of the schema accepts it. */
  private @Nullable String fix(StatementReader.Chunk refused, Refusal refusal) {
    if (refusal.correction == null
        || correctionsLeft == 0
        || refused.text().length() > LONGEST_CORRECTED) {
      return null;
    }
    CqlChecker trial = new CqlChecker(schema.copy(), /* isLenient= */ false, correctionsLeft - 1);
    StatementReader reader =
        new StatementReader(Source.of("fix", refusal.correction.applyTo(refused)));
    StringJoiner script = new StringJoiner("\n");
    for (StatementReader.Chunk chunk = reader.read(); chunk != null; chunk = reader.read()) {
      Verdict verdict = trial.judge(chunk);
      if (verdict.isRefused()) {
        // A second slip is corrected in turn, but only in the last statement, which nothing needs.
        return verdict.fix() != null && reader.read() == null
            ? script.add(verdict.fix()).toString()
            : null;
      }
      script.add(chunk.text() + ";");
    }
    return script.toString();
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
