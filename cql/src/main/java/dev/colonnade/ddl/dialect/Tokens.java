package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.cql.LexicalFaults;
import dev.colonnade.cql.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** A cursor over the tokens of a cassandra-cli script. Keywords match in any case. */
final class Tokens {
  private static final Pattern BACKSLASH_ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private static final String OTHER_DIALECTS =
      "this file is read as a cassandra-cli script; for another language, give --from ddl or --from"
          + " cql";

  private final Source source;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  /**
   * Starts at the first token.
   *
   * @throws ScriptException if the file is a template, or leaves a quote or a comment open
   */
  Tokens(Source source) {
    this.source = source;
    CassandraLexer lexer = new CassandraLexer(CharStreams.fromString(source.text()));
    lexer.removeErrorListeners();
    lexer.mode(CassandraLexer.CLI);
    Token token;
    do {
      token = lexer.nextToken();
      LexicalFaults.checkClosed(token, source);
      if (token.getType() == CassandraLexer.PLACEHOLDER) {
        throw LexicalFaults.template(
            new Place(source, token.getStartIndex(), token.getStopIndex() + 1), token.getText());
      }
      // Without this, a token cuts its text out of the file each time that it is asked.
      ((CommonToken) token).setText(token.getText());
      tokens.add(token);
    } while (token.getType() != Token.EOF);
  }

  /** Has {@code statement} read each statement, from its start to just before its semicolon. */
  void forEachStatement(Faults faults, Runnable statement) {
    while (!is(Token.EOF)) {
      try {
        if (!accept(";")) {
          statement.run();
        }
      } catch (InvalidInputException e) {
        faults.add(place().blame(e));
        while (!atEnd()) {
          next();
        }
      }
    }
  }

  /** Returns the text of the token that is {@code ahead} of the present one, in lower case. */
  String peek(int ahead) {
    return Ascii.toLowerCase(token(ahead).getText());
  }

  boolean is(int tokenType) {
    return token(0).getType() == tokenType;
  }

  /** Returns whether these keywords or symbols come next. */
  boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!Ascii.equalsIgnoreCase(token(i).getText(), words[i])) {
        return false;
      }
    }
    return true;
  }

  boolean atEnd() {
    return is(Token.EOF) || at(";");
  }

  boolean atName() {
    return is(CassandraLexer.WORD) || is(CassandraLexer.STRING);
  }

  /** Moves past these keywords or symbols, if they all come next. */
  @CanIgnoreReturnValue
  boolean accept(String... words) {
    boolean found = at(words);
    position += found ? words.length : 0;
    return found;
  }

  void expect(String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw expected(Ascii.isUpperCase(word.charAt(0)) ? word : "'" + word + "'");
      }
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("';'", "end each statement with a semicolon");
    }
  }

  /** Moves past one token, and returns its text without any quotes. */
  @CanIgnoreReturnValue
  String next() {
    String text = token(0).getText();
    boolean quoted = is(CassandraLexer.STRING);
    position += is(Token.EOF) ? 0 : 1;
    return quoted
        ? BACKSLASH_ESCAPE.matcher(text.substring(1, text.length() - 1)).replaceAll("$1")
        : text;
  }

  @CanIgnoreReturnValue
  Identifier name() {
    Place place = place();
    // These brackets mean other things elsewhere, so only here are they known for placeholders.
    if ((at("<") && peek(2).equals(">")) || (at("{") && peek(2).equals("}")) || at("{", "}")) {
      String placeholder = next() + (at("}") ? "" : next()) + next();
      throw LexicalFaults.template(since(place), placeholder);
    } else if (!atName()) {
      throw expected("a name");
    }
    String text = next();
    return new Identifier(place.check(() -> Name.of(text)), place);
  }

  /**
   * Moves to the end of the statement, or to the first of {@code stops} that is outside brackets.
   *
   * @throws ScriptException rather than swallow the next statement, where a semicolon is missing
   */
  void skipUntil(String... stops) {
    int depth = 0;
    while (!atEnd() && (depth > 0 || !atAny(stops))) {
      if (startsLine() && atAny("CREATE", "ALTER", "DROP", "USE")) {
        expectEnd();
      }
      depth += atAny("(", "[", "{") ? 1 : atAny(")", "]", "}") ? -1 : 0;
      if (depth < 0) {
        throw place().error("this bracket closes nothing", "remove it, or add the one that opens");
      }
      position++;
    }
    if (depth > 0) {
      throw expected("a closing bracket");
    }
  }

  /** Moves past a command of a shell, which needs no semicolon at the end of its line. */
  void skipLine() {
    do {
      position++;
    } while (!atEnd() && !startsLine());
  }

  private boolean atAny(String... words) {
    for (String word : words) {
      if (Ascii.equalsIgnoreCase(token(0).getText(), word)) {
        return true;
      }
    }
    return false;
  }

  private boolean startsLine() {
    return position > 0 && token(-1).getLine() < token(0).getLine();
  }

  /** Returns the place of the present token. */
  Place place() {
    return place(token(0));
  }

  private Place place(Token token) {
    return new Place(source, token.getStartIndex(), token.getStopIndex() + 1);
  }

  /** Returns the place from {@code start} to the last token that was read. */
  Place since(Place start) {
    return new Place(source, start.start(), token(-1).getStopIndex() + 1);
  }

  ScriptException expected(String what) {
    return expected(what, OTHER_DIALECTS);
  }

  ScriptException expected(String what, String help) {
    if (is(Token.EOF)) {
      int end = token(-1).getStopIndex() + 1;
      return new Place(source, end, end)
          .error("the file ends too soon: expected " + what, "complete the statement");
    }
    String text = Wording.excerpt(token(0).getText());
    if (is(CassandraLexer.SYMBOL)
        && !CharMatcher.inRange(' ', '~').matchesAllOf(token(0).getText())) {
      return place()
          .error(
              "unexpected character '" + text + "'",
              "outside comments and straight quotes, Cassandra takes only ASCII: remove it, or"
                  + " quote the name");
    }
    return place()
        .error(
            "expected " + what + ", but found " + (text.startsWith("'") ? text : "'" + text + "'"),
            help);
  }

  /** Returns the error of a token that is none of these keywords. */
  ScriptException expectedOneOf(String what, Collection<String> keywords) {
    return expected(
        what,
        Wording.closest(peek(0), keywords)
            .map(near -> "did you mean " + Ascii.toUpperCase(near) + "?")
            .orElse(OTHER_DIALECTS));
  }

  private Token token(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }
}
