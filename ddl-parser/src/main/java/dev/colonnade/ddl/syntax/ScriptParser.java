package dev.colonnade.ddl.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Cuts a script into statements, holds each to the limits, and parses it. */
public final class ScriptParser {
  private static final int MAX_STATEMENT_BYTES = 16 << 20;

  /** A value may be nested to its own limit inside the parentheses of a clause. */
  private static final int MAX_BRACKETS = Values.MAX_DEPTH + 2;

  /** A parsed token holds up to about 100 bytes, and most of the heap is for other things. */
  private static final long MAX_SCRIPT_TOKENS = Runtime.getRuntime().maxMemory() / 256;

  private final Source source;
  private final CodePoints input;
  private final ColonnadeLexer lexer;
  private final Faults faults = new Faults();
  private final List<ParsedStatement> statements = new ArrayList<>();
  private long room = MAX_SCRIPT_TOKENS;

  private ScriptParser(Source source) {
    this.source = source;
    this.input = new CodePoints(source.text());
    this.lexer = new ScriptLexer(input);
  }

  /**
   * Returns the statements of a script.
   *
   * @throws ScriptException with all the faults that can be found
   */
  public static List<ParsedStatement> parse(Source source) {
    return new ScriptParser(source).parse();
  }

  /** Returns the statement of a script that must have just one. */
  public static ParsedStatement parseOne(Source source) {
    List<ParsedStatement> statements = parse(source);
    if (statements.size() != 1) {
      throw new InvalidInputException(
          "expected one statement, but found " + statements.size(), "Session.run takes a script");
    }
    return statements.get(0);
  }

  /** Returns the SELECT of a view that has one. */
  public static Select selectOf(ViewSchema view) {
    return (Select) statementOf(view);
  }

  /** Returns the statement that a named query, or a view with a SELECT, keeps as text. */
  public static Statement statementOf(Definition definition) {
    return Iterables.getOnlyElement(parse(sourceOf(definition))).statement();
  }

  /** Returns that text, under the name by which errors refer to it. */
  public static Source sourceOf(Definition definition) {
    String text =
        definition instanceof ViewSchema view
            ? requireNonNull(view.computation()).text()
            : ((NamedQuery) definition).text();
    return Source.of(definition.noun() + " " + definition.name(), text);
  }

  private List<ParsedStatement> parse() {
    while (input.index() < input.size()) {
      Place place = cut();
      if (place != null) {
        add(place);
      }
    }
    faults.throwIfAny();
    return List.copyOf(statements);
  }

  /**
   * Moves past a statement, and returns its place if it is worth parsing. No token is kept, so a
   * huge one costs no memory.
   */
  private @Nullable Place cut() {
    Token token = lexer.nextToken();
    int start = token.getStartIndex();
    int end = start;
    int depth = 0;
    int cases = 0;
    ScriptException fault = null;
    for (;
        token.getType() != Token.EOF && token.getType() != ColonnadeLexer.SEMICOLON;
        token = lexer.nextToken()) {
      end = token.getStopIndex() + 1;
      depth = Math.max(0, depth + ScriptLexer.nesting(token));
      cases =
          Math.max(
              0,
              cases
                  + (token.getType() == ColonnadeLexer.CASE
                      ? 1
                      : token.getType() == ColonnadeLexer.END ? -1 : 0));
      if (end - start > MAX_STATEMENT_BYTES) {
        faults.add(tooLong(start));
        faults.throwIfAny();
      } else if (fault == null) {
        fault =
            depth + cases > MAX_BRACKETS
                ? new Place(source, token.getStartIndex(), end)
                    .error(
                        (cases == 0 ? "brackets" : "brackets and CASEs")
                            + " are nested more than "
                            + Values.MAX_DEPTH
                            + " deep",
                        "flatten the value")
                : SyntaxErrors.ofToken(source, token);
      }
    }
    if (fault == null
        && end - start > MAX_STATEMENT_BYTES / 4
        && Utf8.encodedLength(input.getText(Interval.of(start, end - 1))) > MAX_STATEMENT_BYTES) {
      fault = tooLong(start);
    }
    if (fault != null) {
      faults.add(fault);
    }
    return fault == null && end > start ? new Place(source, start, end) : null;
  }

  private void add(Place place) {
    StatementParser parser = new StatementParser(place, input, room);
    ParsedStatement statement = faults.attempt(place, parser::parse);
    if (statement != null) {
      statements.add(statement);
      room -= parser.size();
    } else if (parser.size() > room) {
      faults.throwIfAny();
    }
  }

  private ScriptException tooLong(int start) {
    return new Place(source, start, start + 1)
        .error("the statement is longer than the limit of 16 MiB", "load large data with COPY");
  }
}
