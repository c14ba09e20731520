package dev.colonnade.ddl.syntax;

import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableIntArray;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import dev.colonnade.ddl.grammar.ColonnadeParser;
import dev.colonnade.ddl.grammar.ColonnadeParser.StatementContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Parses one statement, once, in bounded memory. A parse takes some hundred times the room of its
 * text, so each row of a long INSERT but the last is checked alone and then set aside: what is left
 * is still a statement, with the same syntax errors.
 */
final class StatementParser {
  /** A parse of this many fits in a heap of 256 MB. */
  private static final int MAX_TOKENS = 500_000;

  /** The rows of a shorter INSERT, which may be run many times, are parsed once and kept. */
  private static final int LONG_INSERT = 16 << 10;

  private final Place place;
  private final CodePoints input;
  private final long room;
  private final Map<Name, Integer> named = new LinkedHashMap<>();
  private final Terms terms;
  private final List<Token> tokens = new ArrayList<>();
  private final ImmutableIntArray.Builder rowStarts = ImmutableIntArray.builder();
  private final ImmutableIntArray.Builder firstParameters = ImmutableIntArray.builder();
  private int rowsSetAside;

  /** {@code text} is that of the whole script, which has {@code room} left for a {@link #size}. */
  StatementParser(Place place, CodePoints text, long room) {
    this.room = room;
    this.place = place;
    this.input = new CodePoints(text);
    this.terms = new Terms(place.source(), 0, named);
  }

  ParsedStatement parse() {
    try {
      readTokens();
      nameWhatHasAnAlias();
      StatementContext tree = parserOf(tokens).single().statement();
      Statement statement = new TreeBuilder(terms).statement(tree);
      return new ParsedStatement(
          rowsSetAside == 0 ? statement : withAllRows((Statement.Insert) statement),
          terms.parameters(),
          List.copyOf(named.keySet()));
    } catch (ParseCancellationException e) {
      throw SyntaxErrors.ofStatement(place.source(), ended(tokens));
    }
  }

  /** Returns a measure of the memory that the parsed statement holds, in tokens. */
  int size() {
    return 1 + tokens.size() + rowsSetAside / 8;
  }

  private void readTokens() {
    ColonnadeLexer lexer = new ScriptLexer(input);
    input.seek(place.start());
    boolean isLong = place.end() - place.start() > LONG_INSERT;
    int depth = 0;
    int opening = 0;
    while (input.index() < place.end()) {
      Token token = lexer.nextToken();
      tokens.add(token);
      if (isLong && depth == 0 && ScriptLexer.isSign(token, '(')) {
        if (followsRowAt(opening)) {
          setAside(opening);
        }
        opening = tokens.size() - 1;
      }
      depth += ScriptLexer.nesting(token);
      if (tokens.size() > MAX_TOKENS) {
        throw tooManyTokens();
      } else if (size() > room) {
        throw terms
            .place(token)
            .error(
                "from here on, the script is too long for the memory that Java was given",
                "split it up, load its data with COPY, or raise -Xmx in JAVA_OPTS");
      }
    }
  }

  /** {@code SELECT all AS x FROM} selects a field named all, and not all of one named as. */
  private void nameWhatHasAnAlias() {
    for (int i = 0; i + 3 < tokens.size(); i++) {
      int type = tokens.get(i).getType();
      if ((type == ColonnadeLexer.ALL
              || type == ColonnadeLexer.DISTINCT
              || type == ColonnadeLexer.NOT)
          && tokens.get(i + 1).getType() == ColonnadeLexer.AS
          && (tokens.get(i + 3).getType() == ColonnadeLexer.FROM
              || ScriptLexer.isSign(tokens.get(i + 3), ','))) {
        ((CommonToken) tokens.get(i)).setType(ColonnadeLexer.IDENTIFIER);
      }
    }
  }

  /** Returns whether the tokens end in {@code VALUES (…), (}, whose first bracket is given. */
  private boolean followsRowAt(int opening) {
    return opening > 0
        && tokens.get(0).getType() == ColonnadeLexer.INSERT
        && tokens.get(opening - 1).getType() == ColonnadeLexer.VALUES
        && ScriptLexer.isSign(tokens.get(tokens.size() - 2), ',')
        && ScriptLexer.isSign(tokens.get(tokens.size() - 3), ')');
  }

  private void setAside(int opening) {
    int comma = tokens.size() - 2;
    // Only the grammar can tell the keyword VALUES from a name.
    if (rowsSetAside == 0
        && parserOf(tokens.subList(0, comma)).single().statement().insert().row().isEmpty()) {
      throw new ParseCancellationException();
    }
    ColonnadeParser parser = parserOf(tokens.subList(opening, comma));
    rowStarts.add(tokens.get(opening).getStartIndex());
    firstParameters.add(terms.parameters());
    terms.row(parser.row());
    if (parser.getCurrentToken().getType() != Token.EOF) {
      throw new ParseCancellationException();
    }
    tokens.subList(opening, comma + 1).clear();
    rowsSetAside++;
  }

  private Statement withAllRows(Statement.Insert insert) {
    return new Statement.Insert(
        insert.family(),
        insert.fields(),
        new LazyRows(
            place.source(),
            input,
            rowStarts.build(),
            firstParameters.build(),
            named,
            Iterables.getOnlyElement(insert.rows())),
        insert.select(),
        insert.onConflict(),
        insert.using(),
        insert.place());
  }

  /** A bracket that is left open makes all later rows seem one, so a syntax error comes first. */
  private ScriptException tooManyTokens() {
    try {
      ColonnadeParser parser = parserOf(tokens);
      parser.setBuildParseTree(false);
      parser.single();
    } catch (ParseCancellationException e) {
      if (e.getCause() instanceof RecognitionException fault
          && fault.getOffendingToken().getType() != Token.EOF) {
        throw e;
      }
    }
    Token last = Iterables.getLast(tokens);
    return terms
        .place(last)
        .error(
            "the statement passes the limit of 500,000 words, values and signs here",
            "split it up, give a large array or map as a ?, or load it with COPY; only the rows of"
                + " an INSERT count one at a time");
  }

  /** Returns a parser that throws {@link ParseCancellationException} at its first error. */
  static ColonnadeParser parserOf(List<Token> tokens) {
    ColonnadeParser parser =
        new ColonnadeParser(new CommonTokenStream(new ListTokenSource(ended(tokens))));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    return parser;
  }

  private static List<Token> ended(List<Token> tokens) {
    List<Token> all = new ArrayList<>(tokens.size() + 1);
    all.addAll(tokens);
    all.add(new CommonToken(Token.EOF, ""));
    return all;
  }
}
