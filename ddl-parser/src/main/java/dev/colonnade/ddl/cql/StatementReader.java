package dev.colonnade.ddl.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Cuts a script into statements as cqlsh does, one at a time. */
final class StatementReader {
  /**
   * The tokens of one statement, without its semicolon.
   *
   * @param intruder the start of the next statement, if no semicolon came before it
   * @param oddSpace the first space in it that is not ASCII
   */
  record Chunk(
      Source source, List<Token> tokens, @Nullable Token intruder, @Nullable Token oddSpace) {
    Place place() {
      return new Place(
          source, tokens.get(0).getStartIndex(), Iterables.getLast(tokens).getStopIndex() + 1);
    }

    Place placeOf(Token token) {
      return new Place(source, token.getStartIndex(), token.getStopIndex() + 1);
    }

    /** Returns a token in lower case, or nothing if the statement is shorter. */
    String word(int index) {
      return index < tokens.size() ? Ascii.toLowerCase(tokens.get(index).getText()) : "";
    }

    boolean changesSchema() {
      return Set.of("create", "alter", "drop").contains(word(0));
    }

    boolean writes() {
      return Set.of("insert", "update", "delete", "truncate", "begin").contains(word(0));
    }

    boolean usesData() {
      return writes() || word(0).equals("select");
    }

    /** Returns the index of the first of these tokens, or the number of tokens if it has none. */
    int indexOf(int... types) {
      int index = Iterables.indexOf(tokens, token -> Ints.contains(types, token.getType()));
      return index < 0 ? tokens.size() : index;
    }

    /** Takes the tokens just before an index for a name, without a parse. */
    CqlSchema.Written referenceBefore(int index) {
      return new CqlSchema.Written(
          index > 2 && word(index - 2).equals(".") ? nameAt(index - 3) : null, nameAt(index - 1));
    }

    private CqlName nameAt(int index) {
      return CqlName.parse(tokens.get(index).getText(), placeOf(tokens.get(index)));
    }

    /** Returns it as it was written, with the comments inside it. */
    String text() {
      return text(place().start(), place().end());
    }

    String text(int start, int end) {
      return tokens.get(0).getInputStream().getText(Interval.of(start, end - 1));
    }
  }

  /** The commands of cqlsh, which end with their line. */
  private static final Set<String> SHELL_COMMANDS =
      Set.of(
          "source",
          "describe",
          "desc",
          "consistency",
          "serial",
          "tracing",
          "paging",
          "expand",
          "show",
          "capture",
          "login",
          "clear",
          "cls",
          "help",
          "exit",
          "quit");

  private final Source source;
  private final CassandraLexer lexer;
  private Token next;
  private @Nullable Token oddSpace;

  /**
   * Starts at the first statement.
   *
   * @throws ScriptException here or later, if the file is a template or leaves a quote open
   */
  StatementReader(Source source) {
    this.source = source;
    this.lexer = new CassandraLexer(CharStreams.fromString(source.text()));
    lexer.removeErrorListeners();
    this.next = lex();
  }

  static boolean isShellCommand(String word) {
    return SHELL_COMMANDS.contains(word);
  }

  /** Returns the next statement, or null at the end. */
  @Nullable Chunk read() {
    while (next.getType() == CqlParser.SEMI) {
      next = lex();
    }
    if (next.getType() == Token.EOF) {
      return null;
    }
    List<Token> tokens = new ArrayList<>();
    oddSpace = null;
    boolean endsWithLine = isShellCommand(Ascii.toLowerCase(next.getText()));
    boolean inBatch = next.getType() == CqlParser.BEGIN;
    do {
      Token last = next;
      tokens.add(last);
      inBatch &= last.getType() != CqlParser.APPLY;
      next = lex();
      if (next.getLine() > last.getLine() && (endsWithLine || beginsStatement(tokens, inBatch))) {
        return new Chunk(source, tokens, endsWithLine || inBatch ? null : next, oddSpace);
      }
    } while (next.getType() != Token.EOF && (inBatch || next.getType() != CqlParser.SEMI));
    return new Chunk(source, tokens, null, oddSpace);
  }

  /** Returns whether the next token cannot belong with those so far. */
  private boolean beginsStatement(List<Token> tokens, boolean inBatch) {
    int verb = tokens.get(0).getType();
    if (verb == CqlParser.GRANT || verb == CqlParser.REVOKE) {
      return false;
    }
    return switch (next.getType()) {
      case CqlParser.CREATE, CqlParser.USE, CqlParser.BEGIN -> true;
      case CqlParser.ALTER, CqlParser.DROP -> verb != CqlParser.ALTER;
      case CqlParser.SELECT -> Iterables.getLast(tokens).getType() != CqlParser.AS;
      case CqlParser.INSERT, CqlParser.UPDATE, CqlParser.DELETE -> !inBatch;
      default -> false;
    };
  }

  private Token lex() {
    CommonToken token = (CommonToken) lexer.nextToken();
    while (token.getType() == CassandraLexer.ODD_SPACE) {
      oddSpace = requireNonNullElse(oddSpace, token);
      token = (CommonToken) lexer.nextToken();
    }
    // Without this, a token cuts its text out of the file each time that it is asked.
    token.setText(token.getText());
    LexicalFaults.check(token, source);
    if (token.getType() == CqlParser.WORD) {
      token.setType(Keywords.typeOf(token.getText()));
    }
    return token;
  }
}
