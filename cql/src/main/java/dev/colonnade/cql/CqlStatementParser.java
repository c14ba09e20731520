package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;

import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.cql.grammar.CqlParser.StatementContext;
import dev.colonnade.values.Values;
import java.util.Set;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses one statement. It tries the quick mode of ANTLR first, which is enough for most. */
final class CqlStatementParser {
  private static final Set<String> GENERIC_TYPES =
      Set.of("frozen", "list", "set", "map", "tuple", "vector");

  private CqlStatementParser() {}

  static StatementContext parse(RawStatement raw) {
    checkNesting(raw);
    try {
      return parse(raw, PredictionMode.SLL);
    } catch (ParseCancellationException quick) {
      try {
        return parse(raw, PredictionMode.LL);
      } catch (ParseCancellationException e) {
        throw CqlSyntaxErrors.explain((RecognitionException) requireNonNull(e.getCause()), raw);
      }
    }
  }

  private static StatementContext parse(RawStatement raw, PredictionMode mode) {
    CqlParser parser = new CqlParser(new CommonTokenStream(new ListTokenSource(raw.tokens())));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser.statement();
  }

  private static void checkNesting(RawStatement raw) {
    int brackets = 0;
    int types = 0;
    for (int i = 0; i < raw.tokens().size(); i++) {
      Token token = raw.tokens().get(i);
      switch (token.getType()) {
        case CqlParser.LPAREN, CqlParser.LBRACKET, CqlParser.LBRACE -> brackets++;
        case CqlParser.RPAREN, CqlParser.RBRACKET, CqlParser.RBRACE -> brackets--;
        case CqlParser.LT -> types += opensType(raw, i) ? 1 : 0;
        case CqlParser.GT -> types = Math.max(0, types - 1);
        default -> {}
      }
      if (brackets > Values.MAX_DEPTH || types > Values.MAX_DEPTH) {
        throw CqlSyntaxErrors.tooDeep(raw.placeOf(token));
      }
    }
  }

  /** Tells the angle bracket of a type from a less-than sign. */
  private static boolean opensType(RawStatement raw, int index) {
    return index > 0
        && (GENERIC_TYPES.contains(raw.word(index - 1)) || raw.word(index + 2).equals("<"));
  }
}
