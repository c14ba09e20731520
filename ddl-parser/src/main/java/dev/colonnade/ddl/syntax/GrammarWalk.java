package dev.colonnade.ddl.syntax;

import dev.colonnade.ddl.grammar.ColonnadeParser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.atn.RuleStopState;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.atn.Transition;
import org.jspecify.annotations.Nullable;

/**
 * Follows tokens through the grammar, every way at once, to find where they stop making sense and
 * what could have come there. A parser that has failed knows only its last decision.
 */
final class GrammarWalk {
  static final String END = "';'";
  static final String EXPRESSION = "an expression";

  /** Rules that are named as a whole, instead of by the many tokens that can start them. */
  private static final Map<Integer, String> PHRASES =
      Map.of(
          ColonnadeParser.RULE_name,
          "a name",
          ColonnadeParser.RULE_typeName,
          "a type",
          ColonnadeParser.RULE_bareAlias,
          "an alias",
          ColonnadeParser.RULE_predicate,
          EXPRESSION,
          ColonnadeParser.RULE_value,
          EXPRESSION,
          ColonnadeParser.RULE_factor,
          EXPRESSION,
          ColonnadeParser.RULE_literal,
          "a value",
          ColonnadeParser.RULE_count,
          "a number");

  private record Call(ATNState returnTo, @Nullable Call caller) {}

  /** {@code phrase} is the outermost named rule that starts at the present token. */
  private record Path(ATNState state, @Nullable Call call, @Nullable String phrase) {}

  private Set<Path> paths = new LinkedHashSet<>();

  GrammarWalk() {
    spread(
        new Path(ColonnadeParser._ATN.ruleToStartState[ColonnadeParser.RULE_single], null, null),
        paths);
  }

  /** Moves past a token, or returns false and stays if it cannot come next. */
  boolean advance(int tokenType) {
    Set<Path> next = new LinkedHashSet<>();
    for (Path path : paths) {
      for (Transition step : path.state().getTransitions()) {
        if (!step.isEpsilon() && step.label().contains(tokenType)) {
          spread(new Path(step.target, path.call(), null), next);
        }
      }
    }
    if (!next.isEmpty()) {
      paths = next;
    }
    return !next.isEmpty();
  }

  /** Returns what can come next: keywords as they are, punctuation in quotes, and phrases. */
  Set<String> next() {
    Set<String> expected = new LinkedHashSet<>();
    for (Path path : paths) {
      for (Transition step : path.state().getTransitions()) {
        if (!step.isEpsilon()) {
          step.label()
              .toList()
              .forEach(
                  type -> expected.add(path.phrase() != null ? path.phrase() : describe(type)));
        }
      }
    }
    return expected;
  }

  /** Returns, for each way in which a name can come next, the rules around it, innermost first. */
  Set<List<Integer>> rulesOfNextName() {
    Set<List<Integer>> ways = new LinkedHashSet<>();
    for (Path path : paths) {
      for (Transition step : path.state().getTransitions()) {
        if (!step.isEpsilon() && step.label().contains(ColonnadeParser.IDENTIFIER)) {
          List<Integer> rules = new ArrayList<>();
          if (path.state().ruleIndex != ColonnadeParser.RULE_name) {
            rules.add(path.state().ruleIndex);
          }
          for (Call call = path.call(); call != null; call = call.caller()) {
            rules.add(call.returnTo().ruleIndex);
          }
          ways.add(rules);
        }
      }
    }
    return ways;
  }

  private static String describe(int tokenType) {
    if (tokenType == Token.EOF) {
      return END;
    }
    String literal = ColonnadeParser.VOCABULARY.getLiteralName(tokenType);
    if (literal == null) {
      return tokenType == ColonnadeParser.NUMBER ? "a number" : "quoted text";
    }
    return Character.isLetter(literal.charAt(1))
        ? literal.substring(1, literal.length() - 1)
        : literal;
  }

  private static void spread(Path path, Set<Path> reached) {
    if (!reached.add(path)) {
      return;
    }
    Call call = path.call();
    if (path.state() instanceof RuleStopState) {
      if (call != null) {
        spread(new Path(call.returnTo(), call.caller(), null), reached);
      }
      return;
    }
    for (Transition step : path.state().getTransitions()) {
      if (step instanceof RuleTransition rule) {
        String phrase = path.phrase() != null ? path.phrase() : PHRASES.get(rule.ruleIndex);
        spread(new Path(rule.target, new Call(rule.followState, call), phrase), reached);
      } else if (step.isEpsilon()) {
        spread(new Path(step.target, call, path.phrase()), reached);
      }
    }
  }
}
