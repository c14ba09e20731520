package dev.colonnade.ddl.syntax;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * A word, value, sign or comment of a script that may be unfinished or wrong, for an editor.
 *
 * @param start counts chars, as {@link String} does
 * @param type the lexer's own number for it
 */
public record Lexeme(int type, int start, String text) {
  /** What a lexeme is, as far as that shows without parsing. */
  public enum Kind {
    KEYWORD,
    NAME,
    TEXT,
    /** A number, a UUID or bytes. */
    CONSTANT,
    COMMENT,
    SIGN
  }

  /** Cuts up a script, leaving out only white space. Comments in a row are one lexeme. */
  public static List<Lexeme> allIn(String script) {
    ColonnadeLexer lexer = new ScriptLexer(CharStreams.fromString(script));
    List<Lexeme> lexemes = new ArrayList<>();
    int chars = 0;
    int codePoints = 0;
    while (true) {
      Token token = lexer.nextToken();
      int start = script.offsetByCodePoints(chars, token.getStartIndex() - codePoints);
      String skipped = script.substring(chars, start);
      int comment = CharMatcher.anyOf("-/").indexIn(skipped);
      if (comment >= 0) {
        lexemes.add(
            new Lexeme(ColonnadeLexer.BLOCK_COMMENT, chars + comment, skipped.substring(comment)));
      }
      if (token.getType() == Token.EOF) {
        return lexemes;
      }
      lexemes.add(new Lexeme(token.getType(), start, token.getText()));
      chars = start + token.getText().length();
      codePoints = token.getStopIndex() + 1;
    }
  }

  /** Returns whether a script has no statement, text or comment that is still open. */
  public static boolean isFinished(String script) {
    return allIn(script).stream()
        .filter(each -> each.type != ColonnadeLexer.BLOCK_COMMENT)
        .reduce((first, second) -> second)
        .map(Lexeme::endsStatement)
        .orElse(true);
  }

  /** Returns what a letter at the cursor would be part of: open text or a comment swallows it. */
  public static Kind kindAt(String script, int cursor) {
    return Iterables.getLast(allIn(script.substring(0, cursor) + "x")).kind();
  }

  /** Returns the position just after it. */
  public int end() {
    return start + text.length();
  }

  /** Returns what it is. A keyword that serves as a name is still a keyword. */
  public Kind kind() {
    return switch (type) {
      case ColonnadeLexer.IDENTIFIER,
          ColonnadeLexer.QUOTED_IDENTIFIER,
          ColonnadeLexer.UNCLOSED_IDENTIFIER ->
          Kind.NAME;
      case ColonnadeLexer.STRING, ColonnadeLexer.UNCLOSED_STRING -> Kind.TEXT;
      case ColonnadeLexer.NUMBER, ColonnadeLexer.HEX, ColonnadeLexer.UUID -> Kind.CONSTANT;
      case ColonnadeLexer.BLOCK_COMMENT, ColonnadeLexer.UNCLOSED_COMMENT -> Kind.COMMENT;
      default -> Character.isLetter(text.charAt(0)) ? Kind.KEYWORD : Kind.SIGN;
    };
  }

  boolean endsStatement() {
    return type == ColonnadeLexer.SEMICOLON;
  }

  boolean isWord() {
    return kind() == Kind.KEYWORD || kind() == Kind.NAME;
  }
}
