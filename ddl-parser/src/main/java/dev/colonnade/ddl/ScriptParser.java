package dev.colonnade.ddl;

import com.google.common.base.Utf8;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Cuts a script into statements, holds each to the limits, and parses it. */
final class ScriptParser {
  private static final int MAX_STATEMENT_BYTES = 16 << 20;

  /** A value may be nested to its own limit inside the parentheses of a clause. */
  private static final int MAX_BRACKETS = Values.MAX_DEPTH + 2;

  private final Source source;
  private final CharStream input;
  private final ColonnadeLexer lexer;
  private final Faults faults = new Faults();

  ScriptParser(Source source) {
    this.source = source;
    this.input = CharStreams.fromString(source.text());
    this.lexer = new ScriptLexer(input);
  }

  List<Statement> parse() {
    List<Statement> statements = new ArrayList<>();
    for (Place place : cut()) {
      Statement statement = faults.attempt(place, () -> parse(place));
      if (statement != null) {
        statements.add(statement);
      }
    }
    faults.throwIfAny();
    return List.copyOf(statements);
  }

  int countParameters() {
    return (int) lexer.getAllTokens().stream().filter(token -> token.getText().equals("?")).count();
  }

  /**
   * Returns the statements that are worth parsing. No token is kept, so a huge one costs no memory.
   */
  private List<Place> cut() {
    List<Place> places = new ArrayList<>();
    Token token = lexer.nextToken();
    while (token.getType() != Token.EOF) {
      int start = token.getStartIndex();
      int end = start;
      int depth = 0;
      ScriptException fault = null;
      for (;
          token.getType() != Token.EOF && token.getType() != ColonnadeLexer.SEMICOLON;
          token = lexer.nextToken()) {
        end = token.getStopIndex() + 1;
        depth = Math.max(0, depth + nesting(token));
        if (end - start > MAX_STATEMENT_BYTES) {
          faults.add(tooLong(start));
          return places;
        } else if (fault == null) {
          fault =
              depth > MAX_BRACKETS
                  ? new Place(source, end - 1, end)
                      .error(
                          "brackets are nested more than " + Values.MAX_DEPTH + " deep",
                          "flatten the value")
                  : SyntaxErrors.ofToken(source, token);
        }
      }
      if (fault != null) {
        faults.add(fault);
      } else if (end > start) {
        places.add(new Place(source, start, end));
      }
      token = lexer.nextToken();
    }
    return places;
  }

  private static int nesting(Token token) {
    return switch (ColonnadeLexer.VOCABULARY.getDisplayName(token.getType())) {
      case "'('", "'['", "'{'" -> 1;
      case "')'", "']'", "'}'" -> -1;
      default -> 0;
    };
  }

  private ScriptException tooLong(int start) {
    return new Place(source, start, start + 1)
        .error("the statement is longer than the limit of 16 MiB", "load large data with COPY");
  }

  private Statement parse(Place place) {
    if (place.end() - place.start() > MAX_STATEMENT_BYTES / 4
        && Utf8.encodedLength(input.getText(Interval.of(place.start(), place.end() - 1)))
            > MAX_STATEMENT_BYTES) {
      throw tooLong(place.start());
    }
    lexer.reset();
    input.seek(place.start());
    List<Token> tokens = new ArrayList<>();
    while (input.index() < place.end()) {
      tokens.add(lexer.nextToken());
    }
    tokens.add(new CommonToken(Token.EOF, ""));
    ColonnadeParser parser =
        new ColonnadeParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return new TreeBuilder(source).statement(parser.single().statement());
    } catch (ParseCancellationException e) {
      throw SyntaxErrors.ofStatement(source, tokens);
    }
  }
}
