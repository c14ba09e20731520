package dev.colonnade.cql;

import com.google.common.base.Ascii;
import dev.colonnade.cql.grammar.CqlParser;
import dev.colonnade.internal.text.Wording;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Tells the keywords of the grammar from other words. */
final class Keywords {
  /** An ISO 8601 duration such as P1D, which looks like a word. Only capitals make one. */
  private static final Pattern DURATION =
      Pattern.compile("P(\\d+W|(?=.)(\\d+Y)?(\\d+M)?(\\d+D)?(T(\\d+H)?(\\d+M)?(\\d+S)?)?)");

  private static final Map<String, Integer> TYPES = new HashMap<>();

  static {
    for (int type = CqlParser.ADD; type <= CqlParser.VALUES; type++) {
      TYPES.put(CqlParser.VOCABULARY.getSymbolicName(type), type);
    }
    TYPES.put("TRUE", CqlParser.BOOLEAN);
    TYPES.put("FALSE", CqlParser.BOOLEAN);
  }

  private Keywords() {}

  /** Returns the type of token that a word is. */
  static int typeOf(String word) {
    if (word.startsWith("P") && DURATION.matcher(word).matches()) {
      return CqlParser.DURATION;
    }
    return word.startsWith("_")
        ? CqlParser.SYMBOL
        : TYPES.getOrDefault(Ascii.toUpperCase(word), CqlParser.WORD);
  }

  /** Returns whether a word needs quotes to be a name. */
  static boolean isReserved(String word) {
    int type = typeOf(word);
    return type >= CqlParser.BOOLEAN && type <= CqlParser.WITH;
  }

  static Optional<String> closestTo(String word) {
    return Wording.closest(word, new TreeSet<>(TYPES.keySet()));
  }
}
