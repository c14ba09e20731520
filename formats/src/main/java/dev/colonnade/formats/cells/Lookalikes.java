package dev.colonnade.formats.cells;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text that a person would take for a number, a date or a time. */
final class Lookalikes {
  private static final int LONGEST = 64;

  /** Digits and punctuation, with a sign before them or one word after. But 3B is a name. */
  private static final Pattern QUANTITY =
      Pattern.compile(
          "(?!\\d++[A-Z]$)[-+−(<>≤≥~]?(?:[A-Z]{0,2}\\p{Sc}|[A-Z]{3}(?= [\\d,]+\\.\\d\\d))?\\h?-?"
              + "\\d[\\d\\h.,:/'’)+-]*+(?<unit>[\\p{L}°%][\\p{L}²³/.]{0,7})?");

  /**
   * What starts with a sign, or with a day or a month, and what has half a day, sorts otherwise.
   */
  private static final Pattern OUT_OF_ORDER =
      Pattern.compile("(?i)[-−].*|\\d\\d?(?:[-/]|\\.\\d+\\.)\\d.*|.*\\d\\h?[AP]\\.?M\\.?");

  private static final Pattern WORD = Pattern.compile("\\p{L}+");
  private static final Pattern YEAR = Pattern.compile("\\b\\d{4}\\b");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private Lookalikes() {}

  static boolean looksLikeValue(String text) {
    return text.length() <= LONGEST
        && DIGIT.matchesAnyOf(text)
        && (QUANTITY.matcher(text).matches() || Durations.isInCql(text) || namesMonth(text));
  }

  /** Other languages have short names of months that are English words, so they need a year. */
  private static boolean namesMonth(String text) {
    List<String> words = WORD.matcher(text).results().map(MatchResult::group).toList();
    return words.size() <= 5
        && words.stream()
                .filter(word -> word.length() > 4 && MonthNames.inEnglish(word) == null)
                .count()
            <= 2
        && words.stream()
            .limit(3)
            .anyMatch(
                word ->
                    MonthNames.inEnglish(word) != null
                        || (YEAR.matcher(text).find() && MonthNames.find(word) != null));
  }

  /** Returns the word after a number, or null. */
  static @Nullable String unitOf(String text) {
    Matcher quantity = QUANTITY.matcher(text);
    return quantity.matches() ? quantity.group("unit") : null;
  }

  /**
   * Returns how a value is laid out: 12.5 and 07 as 00, and 2010-12-31 as 0000. Values of one
   * layout sort alike as text and by value. Returns null if even those do not.
   */
  static @Nullable String layoutOf(String text) {
    return OUT_OF_ORDER.matcher(text).matches() || namesMonth(text) ? null : maskOf(text);
  }

  static boolean hasLayout(String text, String layout) {
    return maskOf(text).equals(layout);
  }

  /**
   * The first digits decide the order before a fraction, and before the rest of a code or a date.
   */
  private static String maskOf(String text) {
    int lead = DIGIT.negate().indexIn(text);
    boolean isDecisive =
        lead > 0
            && (text.charAt(lead) == '.'
                ? DIGIT.negate().indexIn(text, lead + 1) < 0
                : text.charAt(lead) == '-' && lead > 2);
    return DIGIT.replaceFrom(isDecisive ? text.substring(0, lead) : text, '0');
  }
}
