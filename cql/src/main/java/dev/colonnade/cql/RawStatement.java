package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of one statement, without its semicolon, before they are parsed.
 *
 * @param nextStart the start of the next statement, if no semicolon came before it
 * @param oddSpace the first space in it that is not ASCII
 */
record RawStatement(
    Source source, List<Token> tokens, @Nullable Token nextStart, @Nullable Token oddSpace) {
  /** The words that may follow the name of what a change of schema is about. */
  private static final Set<String> AFTER_SUBJECT =
      Set.of("(", "with", "add", "alter", "drop", "rename", "as", "from");

  RawStatement with(List<Token> others) {
    return new RawStatement(source, others, nextStart, oddSpace);
  }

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
  CqlReference referenceBefore(int index) {
    return new CqlReference(
        index > 2 && word(index - 2).equals(".") ? nameAt(index - 3) : null, nameAt(index - 1));
  }

  /**
   * Returns the name of the table or type that a change of schema is about, without a parse; or
   * nothing, if what stands there is no name.
   */
  Optional<CqlName> subject() {
    int end = 2;
    while (end < tokens.size() && !AFTER_SUBJECT.contains(word(end))) {
      end++;
    }
    return word(end - 1).matches("\\w+|\"\\w+\"") && !touchesPlaceholder(end - 1)
        ? Optional.of(nameAt(end - 1))
        : Optional.empty();
  }

  private boolean touchesPlaceholder(int index) {
    Token before = tokens.get(index - 1);
    return before.getType() == CqlParser.PLACEHOLDER
        && before.getStopIndex() + 1 == tokens.get(index).getStartIndex();
  }

  /** Returns those of its words that can be names. */
  Stream<CqlName> names() {
    return IntStream.range(0, tokens.size())
        .filter(i -> word(i).matches("[a-z]\\w*|\".+\"") && !Keywords.isReserved(word(i)))
        .mapToObj(this::nameAt);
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
