package dev.colonnade.cql;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.cql.grammar.CqlParser.AlterKeyspaceContext;
import dev.colonnade.cql.grammar.CqlParser.AlterTableContext;
import dev.colonnade.cql.grammar.CqlParser.AlterTypeContext;
import dev.colonnade.cql.grammar.CqlParser.AlterViewContext;
import dev.colonnade.cql.grammar.CqlParser.BatchContext;
import dev.colonnade.cql.grammar.CqlParser.CreateIndexContext;
import dev.colonnade.cql.grammar.CqlParser.CreateKeyspaceContext;
import dev.colonnade.cql.grammar.CqlParser.CreateTableContext;
import dev.colonnade.cql.grammar.CqlParser.CreateTypeContext;
import dev.colonnade.cql.grammar.CqlParser.CreateViewContext;
import dev.colonnade.cql.grammar.CqlParser.DropContext;
import dev.colonnade.cql.grammar.CqlParser.ReferenceContext;
import dev.colonnade.cql.grammar.CqlParser.SelectContext;
import dev.colonnade.cql.grammar.CqlParser.TruncateContext;
import dev.colonnade.cql.grammar.CqlParser.UseContext;
import dev.colonnade.cql.grammar.CqlParser.WriteContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  private final Doubts doubts = new Doubts();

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
    for (RawStatement raw = reader.read(); raw != null; raw = reader.read()) {
      if (raw.changesSchema()) {
        return false;
      }
      usesData |= raw.usesData();
    }
    return usesData;
  }

  /**
   * Runs a script, and returns a verdict for each statement.
   *
   * @throws ScriptException if it leaves a quote or a comment open
   */
  @CanIgnoreReturnValue
  public List<Verdict> run(Source source) {
    List<Verdict> verdicts = new ArrayList<>();
    run(source, verdicts::add);
    return verdicts;
  }

  /** Runs a script, and hands over each verdict before it reads the next statement. */
  public void run(Source source, Consumer<Verdict> listener) {
    run(source, statement -> true, listener);
  }

  /** Runs the statements of a script whose places pass a test, and hands over each verdict. */
  public void run(Source source, Predicate<Place> isWanted, Consumer<Verdict> listener) {
    StatementReader reader = new StatementReader(source);
    for (RawStatement raw = reader.read(); raw != null; raw = reader.read()) {
      boolean isOnlyForCqlsh =
          StatementReader.isShellCommand(raw.word(0)) && !UnparsedStatements.isVerb(raw.word(0));
      if (!isOnlyForCqlsh && isWanted.test(raw.place())) {
        listener.accept(judge(raw));
      }
    }
    schema.endFile();
  }

  private Verdict judge(RawStatement raw) {
    ErrorCollector errors = new ErrorCollector(isLenient);
    TermReader reader = new TermReader(raw.source(), schema.peek(schema.current()), errors);
    CqlTable table = null;
    try {
      ParserRuleContext statement = parse(raw, errors);
      table = tableIn(statement, reader);
      Effect effect = execute(statement, reader, errors);
      doubts.follow(raw);
      Refusal error = errors.first();
      error = error == null ? null : excuse(raw, table, error).orElse(error);
      return new Verdict(
          raw.place(),
          error == null ? Verdict.Outcome.ACCEPTED : error.outcome,
          error == null ? null : error.reason,
          null,
          effect instanceof Effect.Created created ? created.table() : table,
          effect);
    } catch (Refusal thrown) {
      Refusal refusal = excuse(raw, table, thrown).map(note -> note.about(raw)).orElse(thrown);
      if (refusal.effect instanceof Effect.Unknown) {
        doubts.add(raw);
      } else if (raw.word(0).equals("create") && raw.word(1).equals("table")) {
        schema.noteRefusedTable(raw.referenceBefore(raw.indexOf(CqlParser.LPAREN)).name());
      }
      Effect effect =
          requireNonNullElseGet(
              refusal.effect, () -> raw.usesData() ? new Effect.None() : new Effect.Failure());
      return new Verdict(
          raw.place(), refusal.outcome, refusal.reason, fix(raw, refusal), table, effect);
    }
  }

  /** Returns the note that takes the place of a refusal, if the server may see no such fault. */
  private Optional<Refusal> excuse(RawStatement raw, @Nullable CqlTable table, Refusal refusal) {
    if (refusal.outcome == Verdict.Outcome.NOT_JUDGED) {
      return Optional.empty();
    }
    Place fault = refusal.reason.place();
    return Placeholders.in(raw)
        .or(() -> Placeholders.quotedAt(fault, raw))
        .or(() -> OtherServers.phraseAt(fault, raw))
        .or(() -> doubts.excuse(raw, table, refusal));
  }

  private ParserRuleContext parse(RawStatement raw, ErrorCollector errors) {
    String verb = raw.word(0);
    // If it begins with no keyword, that is its first fault, and not the semicolon.
    if (raw.nextStart() != null && (Keywords.isReserved(verb) || UnparsedStatements.isVerb(verb))) {
      throw CqlSyntaxErrors.missingSemicolon(
              raw.placeOf(raw.nextStart()), raw.nextStart().getText())
          .with(new Effect.Failure());
    } else if (isLenient && (raw.writes() || verb.equals("copy"))) {
      throw Refusal.notJudged(raw.place(), "only the schema is read")
          .with(new Effect.Skipped(verb.equals("begin") ? "batch" : verb));
    }
    UnparsedStatements.intercept(raw, schema);
    if (raw.oddSpace() != null) {
      errors.note(CqlSyntaxErrors.oddSpace(raw.placeOf(raw.oddSpace()), raw.oddSpace().getText()));
    }
    Refusal template = Placeholders.in(raw).orElse(null);
    if (template == null) {
      return CqlStatementParser.parse(raw).getChild(ParserRuleContext.class, 0);
    } else if (isLenient || raw.usesData()) {
      // Those who want the schema itself can use no stand-ins.
      throw template.about(raw);
    }
    errors.note(template);
    return CqlStatementParser.parse(Placeholders.filledIn(raw, schema))
        .getChild(ParserRuleContext.class, 0);
  }

  /** Returns the corrected statement, if a copy of the schema accepts it. */
  private @Nullable String fix(RawStatement refused, Refusal refusal) {
    if (refusal.correction == null
        || correctionsLeft == 0
        || refused.text().length() > LONGEST_CORRECTED) {
      return null;
    }
    CqlChecker trial = new CqlChecker(schema.copy(), /* isLenient= */ false, correctionsLeft - 1);
    StatementReader reader =
        new StatementReader(Source.of("fix", refusal.correction.applyTo(refused)));
    StringJoiner script = new StringJoiner("\n");
    for (RawStatement raw = reader.read(); raw != null; raw = reader.read()) {
      Verdict verdict = trial.judge(raw);
      if (verdict.isRefused()) {
        // A second slip is corrected in turn, unless it is in a prerequisite.
        return verdict.fix() != null && reader.read() == null
            ? script.add(verdict.fix()).toString()
            : null;
      }
      script.add(raw.text() + ";");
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

  private Effect execute(ParserRuleContext statement, TermReader reader, ErrorCollector errors) {
    KeyspaceStatements keyspaces = new KeyspaceStatements(schema, reader, errors);
    TableStatements tables = new TableStatements(schema, reader, errors);
    ViewStatements views = new ViewStatements(schema, reader, errors);
    TypeStatements types = new TypeStatements(schema, reader, errors);
    DataStatements data = new DataStatements(schema, reader, errors);
    return switch (statement.getRuleIndex()) {
      case CqlParser.RULE_use -> keyspaces.use((UseContext) statement);
      case CqlParser.RULE_createKeyspace -> keyspaces.create((CreateKeyspaceContext) statement);
      case CqlParser.RULE_alterKeyspace -> keyspaces.alter((AlterKeyspaceContext) statement);
      case CqlParser.RULE_createTable -> tables.create((CreateTableContext) statement);
      case CqlParser.RULE_alterTable ->
          AlterTable.run((AlterTableContext) statement, schema, reader, errors);
      case CqlParser.RULE_createView -> views.create((CreateViewContext) statement);
      case CqlParser.RULE_alterView -> views.alter((AlterViewContext) statement);
      case CqlParser.RULE_createType -> types.create((CreateTypeContext) statement);
      case CqlParser.RULE_alterType -> types.alter((AlterTypeContext) statement);
      case CqlParser.RULE_createIndex ->
          new IndexStatements(schema, reader, errors).create((CreateIndexContext) statement);
      case CqlParser.RULE_drop -> drop((DropContext) statement, reader, errors);
      case CqlParser.RULE_select -> data.select((SelectContext) statement);
      case CqlParser.RULE_write ->
          new Effect.Writes(List.of(data.write((WriteContext) statement)), /* isBatch= */ false);
      case CqlParser.RULE_batch -> data.batch((BatchContext) statement);
      default -> data.truncate((TruncateContext) statement);
    };
  }

  private Effect drop(DropContext context, TermReader reader, ErrorCollector errors) {
    CqlReference name = reader.reference(context.reference());
    boolean ifExists = context.ifExists() != null;
    return switch (context.what.getType()) {
      case CqlParser.KEYSPACE, CqlParser.SCHEMA ->
          new KeyspaceStatements(schema, reader, errors).drop(name.name(), ifExists);
      case CqlParser.TYPE -> new TypeStatements(schema, reader, errors).drop(name, ifExists);
      case CqlParser.INDEX -> new IndexStatements(schema, reader, errors).drop(name, ifExists);
      default ->
          new TableStatements(schema, reader, errors).drop(name, context.VIEW() != null, ifExists);
    };
  }
}
