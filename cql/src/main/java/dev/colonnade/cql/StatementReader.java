package dev.colonnade.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.colonnade.cql.grammar.CassandraLexer;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a script into statements as cqlsh does, one at a time, but for those that undo a migration.
 */
final class StatementReader {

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
          "?",
          "debug",
          "elapsed",
          "history",
          "unicode",
          "exit",
          "quit");

  private final Source source;
  private final CassandraLexer lexer;
  private final MigrationSections sections = new MigrationSections();
  private Token next;
  private boolean isBetweenStatements = true;

  /** The line on which the last token ended that is no comment. */
  private int lastLine;

  private @Nullable Token oddSpace;

  /**
   * Starts at the first statement.
   *
   * @throws ScriptException here or later, if the file leaves a quote or a comment open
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
  @Nullable RawStatement read() {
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
        return new RawStatement(source, tokens, endsWithLine || inBatch ? null : next, oddSpace);
      }
    } while (next.getType() != Token.EOF && (inBatch || next.getType() != CqlParser.SEMI));
    return new RawStatement(source, tokens, null, oddSpace);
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

  /** Returns the next token, with a semicolon for each comment that ends a statement. */
  private Token lex() {
    while (true) {
      CommonToken token = (CommonToken) lexer.nextToken();
      if (token.getType() == Token.EOF) {
        return token;
      }
      // Without this, a token cuts its text out of the file each time that it is asked.
      token.setText(token.getText());
      if (token.getType() == CassandraLexer.COMMENT) {
        Place place = new Place(source, token.getStartIndex(), token.getStopIndex() + 1);
        if (token.getLine() > lastLine
            && sections.read(token.getText(), place, isBetweenStatements)) {
          isBetweenStatements = true;
          token.setType(CqlParser.SEMI);
          return token;
        }
      } else if (token.getType() == CassandraLexer.ODD_SPACE) {
        oddSpace = sections.undoes() ? oddSpace : requireNonNullElse(oddSpace, token);
      } else {
        lastLine = lexer.getLine();
        isBetweenStatements = token.getType() == CqlParser.SEMI;
        if (!sections.undoes()) {
          LexicalFaults.checkClosed(token, source);
          if (token.getType() == CqlParser.WORD) {
            token.setType(Keywords.typeOf(token.getText()));
          }
          return token;
        }
      }
    }
  }
}
