package dev.colonnade.cql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Says what is wrong with the syntax of a statement, and what to try. */
final class CqlSyntaxErrors {
  private static final int MOST_CHOICES = 6;
  private static final Pattern PLACEHOLDER = Pattern.compile("<\\w+>|\\{\\w*}");
  private static final String SEMICOLON = "end each statement with a semicolon";

  private CqlSyntaxErrors() {}

  static Refusal missingSemicolon(Place place, String found) {
    return Refusal.invalid(place, "expected ';', but found " + cite(found), SEMICOLON);
  }

  static Refusal oddSpace(Place place, String space) {
    return Refusal.invalid(
        place,
        String.format(
            "Cassandra does not take the character U+%04X for a space", space.codePointAt(0)),
        "type a plain space in its place");
  }

  static Refusal tooDeep(Place place) {
    return Refusal.invalid(
        place, "this is nested more than " + Values.MAX_DEPTH + " deep", "flatten it");
  }

  static Refusal explain(RecognitionException fault, RawStatement raw) {
    Token found = fault.getOffendingToken();
    boolean isAtOnce =
        !(fault instanceof NoViableAltException deeper) || deeper.getStartToken().equals(found);
    IntervalSet expected = isAtOnce ? fault.getExpectedTokens() : new IntervalSet();
    Optional<String> choice =
        found.getTokenIndex() == 0 ? Optional.of("a statement") : describe(expected);
    if (found.getType() == Token.EOF) {
      int end = raw.place().end();
      return Refusal.invalid(
          new Place(raw.source(), end, end),
          "the statement ends too soon" + choice.map(each -> ": expected " + each).orElse(""),
          "complete it");
    }
    String text = found.getText();
    Place place = raw.placeOf(found);
    int index = found.getTokenIndex();
    Matcher placeholder =
        PLACEHOLDER.matcher(
            raw.tokens().stream().skip(index).limit(3).map(Token::getText).collect(joining()));
    // These brackets mean other things elsewhere, so only in place of a name are they placeholders.
    if (expected.contains(CqlParser.WORD) && placeholder.lookingAt()) {
      return Placeholders.note(place, placeholder.group()).about(raw);
    } else if (found.getType() == CqlParser.SYMBOL
        && !CharMatcher.inRange(' ', '~').matchesAllOf(text)) {
      return Refusal.invalid(
          place,
          "unexpected character " + cite(text),
          "outside comments and straight quotes, Cassandra takes only printable ASCII: remove it,"
              + " or quote the name");
    }
    String problem =
        choice.map(each -> "expected " + each + ", but found ").orElse("unexpected ") + cite(text);
    return advise(problem, raw, found, expected);
  }

  private static Refusal advise(
      String problem, RawStatement raw, Token found, IntervalSet expected) {
    Place place = raw.placeOf(found);
    int index = found.getTokenIndex();
    String word = raw.word(index);
    boolean standsForName =
        expected.contains(CqlParser.WORD)
            || (index > 0 && Set.of(",", "(").contains(raw.word(index - 1)));
    if (standsForName && (Keywords.isReserved(word) || word.startsWith("_"))) {
      return Refusal.invalid(
              place,
              problem,
              "if it is a name, CQL needs it in double quotes: \"" + Wording.excerpt(word) + "\"")
          .correctedTo('"' + word + '"');
    }
    Optional<String> habit = habitOfSql(raw, word);
    Optional<String> keyword =
        found.getType() == CqlParser.WORD && word.length() > 3
            ? Keywords.closestTo(word)
            : Optional.empty();
    if (habit.isEmpty() && keyword.isPresent()) {
      return Refusal.invalid(place, problem, "did you mean " + keyword.get() + "?")
          .correctedTo(keyword.get());
    }
    return Refusal.invalid(place, problem, habit.or(() -> formOf(raw, index)).orElse(SEMICOLON));
  }

  private static Optional<String> habitOfSql(RawStatement raw, String word) {
    if (Set.of("join", "inner", "left", "offset", "having", "union").contains(word)) {
      return Optional.of(
          "CQL has no JOIN, OFFSET, HAVING or UNION: a SELECT reads one table, a page at a time");
    } else if (raw.changesSchema()
        && Set.of("default", "unique", "references", "auto_increment").contains(word)) {
      return Optional.of(
          "a column of CQL has no DEFAULT, UNIQUE, REFERENCES or AUTO_INCREMENT: the client sees to"
              + " those");
    } else if (raw.word(0).equals("alter") && word.equals(",")) {
      return Optional.of("put several columns in brackets, as in ADD (a int, b text)");
    }
    return Optional.empty();
  }

  private static Optional<String> formOf(RawStatement raw, int index) {
    if (index == 0) {
      return Optional.of(
          "a comment begins with --; if this file is not CQL, give --from ddl or --from cli");
    } else if (raw.word(1).equals("column")) {
      return Optional.of(
          "this file is read as CQL; for another language, give --from ddl or --from cli");
    }
    return Optional.ofNullable(
            switch (raw.word(0)) {
              case "select" ->
                  "SELECT … FROM t [WHERE …] [GROUP BY …] [ORDER BY …] [PER PARTITION LIMIT n]"
                      + " [LIMIT n] [ALLOW FILTERING]";
              case "insert" ->
                  "INSERT INTO t (column, …) VALUES (value, …) [IF NOT EXISTS] [USING TTL n]";
              case "update" -> "UPDATE t [USING TTL n] SET column = value, … WHERE … [IF …]";
              case "delete" -> "DELETE [column, …] FROM t [USING TIMESTAMP n] WHERE … [IF …]";
              case "begin" ->
                  "BEGIN [UNLOGGED | COUNTER] BATCH, then INSERTs, UPDATEs and DELETEs, then APPLY"
                      + " BATCH";
              case "create" ->
                  raw.word(1).equals("table")
                      ? "CREATE TABLE t (column type [STATIC], …, PRIMARY KEY (…)) [WITH option ="
                          + " value AND …]"
                      : null;
              default -> null;
            })
        .map(form -> "the form is: " + form);
  }

  private static Optional<String> describe(IntervalSet expected) {
    if (expected.contains(CqlParser.WORD)) {
      return Optional.of(
          expected.contains(CqlParser.NUMBER)
              ? "a value"
              : expected.contains(CqlParser.STRING) ? "a type" : "a name");
    } else if (expected.contains(CqlParser.LE)) {
      return Optional.of("an operator such as =, < or IN");
    }
    return expected.isNil() || expected.size() > MOST_CHOICES
        ? Optional.empty()
        : Optional.of(
            expected.toList().stream()
                .map(type -> type == Token.EOF ? "';'" : CqlParser.VOCABULARY.getDisplayName(type))
                .collect(joining(" or ")));
  }

  private static String cite(String text) {
    return text.startsWith("'") ? Wording.excerpt(text) : "'" + Wording.excerpt(text) + "'";
  }
}
