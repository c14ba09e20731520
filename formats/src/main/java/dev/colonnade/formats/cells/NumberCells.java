package dev.colonnade.formats.cells;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, however they are punctuated, and never guesses. */
public final class NumberCells {
  private static final Pattern PUNCTUATED =
      Pattern.compile(
          "([+-]?)(?:([1-9]\\d{0,2}([.,"
              + " '’\u00a0\u202f\u2009])\\d{3}(?:\\3\\d{3})*+(?![eE]))|(\\d*+))(?:([.,])(\\d*+))?([eE][+-]?\\d++)?");
  private static final Pattern THOUSANDS_OR_DECIMALS =
      Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern EXPONENT =
      Pattern.compile("-?\\d(?:\\.(\\d{1,40}))?([eE])\\+?(\\d\\d?)");

  private static final Pattern NON_FINITE = Pattern.compile("(?i)([+-]?)inf(?:inity)?");
  private static final Pattern MEASURE =
      Pattern.compile(
          "-?(?:(\\p{Sc})\\h?-?\\d[\\d.,\\h]*|\\d[\\d.,\\h]*?(\\p{Sc}|%|/\\h?\\d{1,3}))");
  private static final Pattern LEADING_ZERO = Pattern.compile("[+-]?0\\d");
  private static final int LONG_DIGITS = 18;
  private static final int TUPLE_DIGITS = 38;
  private static final int PHONE_DIGITS = 6;
  private static final int LONGEST = 400;
  private static final CharMatcher SPACE = CharMatcher.whitespace();
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final @Nullable Character declaredMark;
  private final List<String> units;
  private boolean sawDecimalComma;
  private boolean sawDecimalPoint;
  private @Nullable String ambiguousPoint;

  public NumberCells(FileOptions options) {
    this.declaredMark = options.decimalMark;
    this.units = options.units;
  }

  /**
   * Returns the sign of a currency, the percent sign or the "/20" that goes with a number, if one
   * does.
   */
  static @Nullable String unitOf(String text) {
    Matcher parts = MEASURE.matcher(text);
    return parts.matches() ? requireNonNullElse(parts.group(1), parts.group(2)) : null;
  }

  private String withoutUnit(String text) {
    for (String unit : units) {
      int sign = text.startsWith("-") ? 1 : 0;
      if (text.endsWith(unit)) {
        return SPACE.trimFrom(text.substring(0, text.length() - unit.length()));
      } else if (text.startsWith(unit, sign)) {
        return text.substring(0, sign) + SPACE.trimFrom(text.substring(sign + unit.length()));
      }
    }
    return text;
  }

  /** Returns the shape of a cell that is a number or nearly one; else null. */
  @Nullable CellShape shapeOf(String cell, CellForm form) {
    String text = withoutUnit(cell);
    if (!text.isEmpty() && text.length() <= LONG_DIGITS && DIGIT.matchesAllOf(text)) {
      return text.length() > 1 && text.charAt(0) == '0' ? CellShape.CODE : CellShape.WHOLE;
    } else if (text.length() > LONGEST || text.isEmpty()) {
      return DIGIT.matchesAllOf(text) && !text.isEmpty() ? CellShape.CODE : null;
    } else if (Character.isLetter(text.charAt(0)) || DIGIT.matchesNoneOf(text)) {
      return text.equals("NaN") || NON_FINITE.matcher(text).matches() ? CellShape.FLOATING : null;
    }
    BigDecimal number = roughly(text, form);
    if (number == null) {
      return unitOf(text) != null ? CellShape.MEASURE : null;
    } else if (LEADING_ZERO.matcher(text).lookingAt()
        || (text.startsWith("+") && number.precision() > PHONE_DIGITS && number.scale() == 0)) {
      return CellShape.CODE;
    }
    boolean fits =
        number.precision() <= TUPLE_DIGITS
            && Math.abs(number.scale()) < TUPLE_DIGITS
            && number.precision() - number.scale() <= TUPLE_DIGITS;
    if (number.scale() != 0) {
      return fits ? CellShape.FRACTION : CellShape.FLOATING;
    }
    return number.unscaledValue().bitLength() < Long.SIZE
        ? CellShape.WHOLE
        : fits ? CellShape.LARGE : CellShape.CODE;
  }

  /** Returns what a cell holds if it is a number, with 1,234 as a decimal unless an option says. */
  public @Nullable BigDecimal roughly(String cell, CellForm form) {
    String text = withoutUnit(cell).replace('\u2212', '-');
    Matcher parts = PUNCTUATED.matcher(text);
    if (text.length() > LONGEST || !parts.matches()) {
      return null;
    }
    boolean isDecimal =
        THOUSANDS_OR_DECIMALS.matcher(text).matches()
            && (declaredMark == null
                || form.isExact()
                || text.charAt(text.length() - 4) == declaredMark);
    try {
      return new BigDecimal(isDecimal ? text.replace(',', '.') : plain(parts));
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Returns a number as the language writes it; or text that is none, for the type to refuse. */
  String normalize(String cell, CellForm form, Kind kind) {
    if (DIGIT.matchesAllOf(cell)) {
      return cell;
    }
    String text = withoutUnit(cell).replace('\u2212', '-');
    Matcher infinite = NON_FINITE.matcher(text);

    if (infinite.matches()) {
      return infinite.group(1) + "Infinity";
    } else if (kind == Kind.INTEGER) {
      Matcher exponent = EXPONENT.matcher(text);
      if (exponent.matches()) {
        return wholeNumber(exponent);
      }
    }
    String plain =
        form.isExact() && text.indexOf(',') < 0
            ? text
            : THOUSANDS_OR_DECIMALS.matcher(text).matches() ? settle(text, kind) : strip(text);
    if (sawDecimalComma && ambiguousPoint != null) {
      throw ambiguous(ambiguousPoint);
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
  public @Nullable InvalidInputException unprovenPoint() {
    return ambiguousPoint == null || sawDecimalPoint ? null : ambiguous(ambiguousPoint);
  }

  /** Returns whether a 1.234 has been read as a decimal. */
  public boolean sawAmbiguousPoint() {
    return ambiguousPoint != null;
  }

  /** 1,234 is always ambiguous; 1.234 only in a whole-number field, or beside decimal commas. */
  private String settle(String text, Kind kind) {
    char mark = text.charAt(text.length() - 4);
    if (declaredMark != null) {
      return mark == declaredMark ? text.replace(mark, '.') : CharMatcher.is(mark).removeFrom(text);
    } else if (mark == ',' || kind == Kind.INTEGER) {
      throw ambiguous(text);
    }
    ambiguousPoint = requireNonNullElse(ambiguousPoint, text);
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
    return plain(parts);
  }

  private static String plain(Matcher parts) {
    return parts.group(1)
        + (parts.group(2) != null ? DIGIT.retainFrom(parts.group(2)) : parts.group(4))
        + (parts.group(5) == null ? "" : "." + parts.group(6))
        + Strings.nullToEmpty(parts.group(7));
  }

  private static InvalidInputException ambiguous(String text) {
    return new InvalidInputException(
        Values.describe(text) + " is ambiguous: it could have thousands or decimals",
        "say which mark is the decimal one: WITH decimal = ',' or decimal = '.'");
  }
}
