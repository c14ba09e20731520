package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.grammar.ColonnadeLexer;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.LexerATNSimulator;
import org.antlr.v4.runtime.dfa.DFAState;

/** The lexer of our language. It has a token for every character, and so no errors of its own. */
final class ScriptLexer extends ColonnadeLexer {
  ScriptLexer(CharStream input) {
    super(input);
    removeErrorListeners();
    setInterpreter(
        new LexerATNSimulator(this, _ATN, _decisionToDFA, _sharedContextCache) {
          @Override
          protected DFAState getExistingTargetState(DFAState state, int character) {
            return super.getExistingTargetState(state, standIn(character));
          }

          @Override
          protected DFAState computeTargetState(CharStream text, DFAState state, int character) {
            return super.computeTargetState(text, state, standIn(character));
          }
        });
  }

  /** Returns 1 for a token that opens a bracket, -1 for one that closes it, and else 0. */
  static int nesting(Token token) {
    return switch (VOCABULARY.getDisplayName(token.getType())) {
      case "'('", "'['", "'{'" -> 1;
      case "')'", "']'", "'}'" -> -1;
      default -> 0;
    };
  }

  /**
   * Returns whether a token is a sign, such as {@code ,}, without copying the text of a long one.
   */
  static boolean isSign(Token token, char sign) {
    return token.getStartIndex() == token.getStopIndex() && token.getText().charAt(0) == sign;
  }

  /**
   * ANTLR remembers its steps for ASCII only, and works out any other anew each time. The grammar
   * treats every other letter as it treats an underscore.
   */
  private static int standIn(int character) {
    return character > Ascii.MAX && Character.isLetter(character) ? '_' : character;
  }
}
