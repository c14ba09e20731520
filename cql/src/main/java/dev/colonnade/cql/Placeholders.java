package dev.colonnade.cql;

import com.google.common.collect.Iterables;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * What a tool fills in before it sends a statement, such as {@code ${keyspace}}. Such a statement
 * is not judged. But if it is known but for its keyspace and its values, it takes effect, so that
 * the others can be.
 */
final class Placeholders {
  /** Text may well have a percent sign or a dollar, so only these count inside quotes. */
  private static final Pattern QUOTED =
      Pattern.compile("\\$\\{[\\w.:-]+}|\\{\\{[ .$-]*\\w[\\w. |-]*}}");

  private static final Pattern PART_OF_NAME = Pattern.compile("\\w+");

  private static final Set<String> BEFORE_KEYSPACE = Set.of("use", "keyspace", "schema");

  private Placeholders() {}

  /** Returns the note on a statement that has a placeholder outside quotes. */
  static Optional<Refusal> in(RawStatement raw) {
    return raw.tokens().stream()
        .filter(Placeholders::isPlaceholder)
        .findFirst()
        .map(token -> note(raw.placeOf(token), token.getText()));
  }

  /** Returns the note on a statement whose fault is a text that has a placeholder. */
  static Optional<Refusal> quotedAt(Place fault, RawStatement raw) {
    return raw.tokens().stream()
        .filter(token -> token.getType() == CqlParser.STRING)
        .filter(
            token -> token.getStartIndex() >= fault.start() && token.getStartIndex() < fault.end())
        .flatMap(
            token ->
                QUOTED
                    .matcher(token.getText())
                    .results()
                    .map(found -> note(raw.placeOf(token), found.group())))
        .findFirst();
  }

  static Refusal note(Place place, String placeholder) {
    if (place.source().name().endsWith(".java")) {
      return Refusal.notJudged(
          place,
          "this statement is put together at run time",
          "make it of constants, with ? for its values; a session's keyspace need not be named");
    }
    return Refusal.notJudged(
        place, "'" + Wording.excerpt(placeholder) + "' is a placeholder", LexicalFaults.FILL_IN);
  }

  /**
   * Returns a statement with a name in place of each placeholder for a keyspace, and a text in
   * place of each one for a value. The schema is told that those names may stand for any keyspace.
   */
  static RawStatement filledIn(RawStatement written, CqlSchema schema) {
    RawStatement raw = written.with(joinNames(written.tokens()));
    List<Token> tokens = new ArrayList<>(raw.tokens());
    for (int i = 1; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean isKeyspace =
          raw.word(i + 1).equals(".")
              || BEFORE_KEYSPACE.contains(raw.word(raw.word(i - 1).equals("exists") ? 1 : i - 1));
      if (isPlaceholder(token) && isKeyspace) {
        String name = standInFor(token.getText());
        schema.addStandIn(CqlName.of(name, raw.placeOf(token)));
        tokens.set(i, replaced(token, token, CqlParser.QUOTED_NAME, '"' + name + '"'));
      } else if (isPlaceholder(token) && Set.of("=", ":").contains(raw.word(i - 1))) {
        tokens.set(
            i, replaced(token, token, CqlParser.STRING, Term.Constant.quote(token.getText())));
      }
    }
    return raw.with(tokens);
  }

  /** {@code shop_${env}} becomes {@code shop_env}. */
  private static String standInFor(String placeholder) {
    String name = placeholder.replaceAll("\\W", "");
    return name.isEmpty()
        ? "keyspace"
        : name.substring(0, Math.min(name.length(), KeyspaceStatements.LONGEST_NAME));
  }

  /** Makes one token of a placeholder and the parts of a name that touch it. */
  private static List<Token> joinNames(List<Token> tokens) {
    List<Token> joined = new ArrayList<>();
    for (Token token : tokens) {
      Token last = Iterables.getLast(joined, null);
      if (last != null
          && last.getStopIndex() + 1 == token.getStartIndex()
          && (isPlaceholder(last) || isPlaceholder(token))
          && Stream.of(last, token)
              .allMatch(
                  each -> isPlaceholder(each) || PART_OF_NAME.matcher(each.getText()).matches())) {
        joined.set(
            joined.size() - 1,
            replaced(last, token, CqlParser.PLACEHOLDER, last.getText() + token.getText()));
      } else {
        joined.add(token);
      }
    }
    return joined;
  }

  private static Token replaced(Token first, Token last, int type, String text) {
    CommonToken token = new CommonToken(first);
    token.setStopIndex(last.getStopIndex());
    token.setType(type);
    token.setText(text);
    return token;
  }

  private static boolean isPlaceholder(Token token) {
    return token.getType() == CqlParser.PLACEHOLDER;
  }
}
