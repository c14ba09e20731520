package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, however they are punctuated, and never guesses. */
final class NumberCells {
  private static final Pattern PUNCTUATED =
      Pattern.compile(
          "([+-]?)(?:([1-9]\\d{0,2}([.,"
              + " '’\u00a0\u202f\u2009])\\d{3}(?:\\3\\d{3})*+(?![eE]))|(\\d*+))(?:([.,])(\\d*+))?([eE][+-]?\\d++)?");
  private static final Pattern THOUSANDS_OR_DECIMALS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern EXPONENT =
      Pattern.compile("-?\\d(?:\\.(\\d{1,40}))?([eE])\\+?(\\d\\d?)");

  private static final Pattern NON_FINITE = Pattern.compile("(?i)([+-]?)inf(?:inity)?");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final @Nullable Character declaredMark;
  private boolean sawDecimalComma;
  private boolean sawDecimalPoint;
  private @Nullable String doubtfulPoint;

  NumberCells(@Nullable Character declaredMark) {
    this.declaredMark = declaredMark;
  }

  /** Returns a number as the language writes it; or text that is none, for the type to refuse. */
  String normalize(String cell, Kind kind) {
    if (DIGIT.matchesAllOf(cell)) {
      return cell;
    }
    String text = cell.replace('\u2212', '-');
    Matcher infinite = NON_FINITE.matcher(text);

    if (infinite.matches()) {
      return infinite.group(1) + "Infinity";
    } else if (kind == Kind.INTEGER) {
      Matcher exponent = EXPONENT.matcher(text);
      if (exponent.matches()) {
        return wholeNumber(exponent);
      }
    }
    String plain = THOUSANDS_OR_DECIMALS.matcher(text).matches() ? settle(text, kind) : strip(text);
    if (sawDecimalComma && doubtfulPoint != null) {
      throw ambiguous(doubtfulPoint);
    }
    // Spreadsheets and data frames write whole numbers as 15.0.
    int point = plain.indexOf('.');
    return kind == Kind.INTEGER
            && point > 0
            && CharMatcher.is('0').matchesAllOf(plain.substring(point + 1))
        ? plain.substring(0, point)
        : plain;
  }

  /**
   * 9.00E+02 shows every digit, and R writes a round number as 1e+05. 1.23E+09 may have lost some.
   */
  private static String wholeNumber(Matcher parts) {
    int decimals = Strings.nullToEmpty(parts.group(1)).length();
    boolean isRound = decimals == 0 && parts.group(2).equals("e");
    if (!isRound && decimals < Integer.parseInt(parts.group(3))) {
      throw new InvalidInputException(
          Values.describe(parts.group()) + " may have been rounded",
          "save whole numbers with all their digits");
    }
    return new BigDecimal(parts.group()).stripTrailingZeros().toPlainString();
  }

  /**
   * Returns the refusal of a 1.234 that was read as a decimal, if no other number bears that out.
   */
  @Nullable InvalidInputException unprovenPoint() {
    return doubtfulPoint == null || sawDecimalPoint ? null : ambiguous(doubtfulPoint);
  }

  /** Returns whether a 1.234 has been read as a decimal. */
  boolean sawDoubtfulPoint() {
    return doubtfulPoint != null;
  }

  /** 1,234 is always in doubt; 1.234 only in a whole-number field, or beside decimal commas. */
  private String settle(String text, Kind kind) {
    char mark = text.charAt(text.length() - 4);
    if (declaredMark != null) {
      return mark == declaredMark ? text.replace(mark, '.') : CharMatcher.is(mark).removeFrom(text);
    } else if (mark == ',' || kind == Kind.INTEGER) {
      throw ambiguous(text);
    }
    doubtfulPoint = requireNonNullElse(doubtfulPoint, text);
    return text;
  }

  private String strip(String text) {
    Matcher parts = PUNCTUATED.matcher(text);
    if (!parts.matches() || (parts.group(5) != null && parts.group(5).equals(parts.group(3)))) {
      return text;
    }
    String mark = parts.group(5);
    if (declaredMark != null
        && (declaredMark.toString().equals(parts.group(3))
            || (mark != null && mark.charAt(0) != declaredMark))) {
      throw new InvalidInputException(
          Values.describe(text) + " is not a number under decimal = '" + declaredMark + "'",
          "correct the cell, or the option");
    }
    sawDecimalComma |= ",".equals(mark) || ".".equals(parts.group(3));
    sawDecimalPoint |= ".".equals(mark) || ",".equals(parts.group(3));
    return parts.group(1)
        + (parts.group(2) != null ? DIGIT.retainFrom(parts.group(2)) : parts.group(4))
        + (mark == null ? "" : "." + parts.group(6))
        + Strings.nullToEmpty(parts.group(7));
  }

  private static InvalidInputException ambiguous(String text) {
    return new InvalidInputException(
        Values.describe(text) + " is ambiguous: it could have thousands or decimals",
        "say which mark is the decimal one: WITH decimal = ',' or decimal = '.'");
  }
}
