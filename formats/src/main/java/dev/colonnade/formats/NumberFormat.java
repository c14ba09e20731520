package dev.colonnade.formats;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The number format of a spreadsheet's cell, as far as it says which value a person sees: a date, a
 * time, or a number with so many digits. Separators and currencies are left out.
 */
final class NumberFormat {
  /** A spreadsheet shows 15 digits of a number, and stores 17. */
  static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_UP);

  static final int STORED_DIGITS = 17;

  private static final int LARGEST_EXPONENT = 400;
  private static final BigDecimal MILLIS_A_DAY = BigDecimal.valueOf(86_400_000);

  /** Literal text, padding, colours and locales; but not [h], which counts hours beyond a day. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

  /** The built-in formats that have no code, as each East Asian locale has its own. */
  private static final RangeSet<Integer> LOCAL_DATES =
      ImmutableRangeSet.unionOf(
          List.of(Range.closed(27, 31), Range.closed(34, 36), Range.closed(50, 58)));

  private final boolean hasDate;
  private final boolean hasTime;
  private final boolean isPercent;

  /** -1 where the format does not fix them. */
  private final int mostDecimals;

  private final int leastDecimals;
  private final int leastDigits;

  NumberFormat(String code) {
    String plain =
        Splitter.on(';')
            .splitToList(DECORATION.matcher(Ascii.toLowerCase(code)).replaceAll(""))
            .get(0);
    hasTime = CharMatcher.anyOf("hs").matchesAnyOf(plain);
    hasDate = CharMatcher.anyOf(hasTime ? "yd" : "ymd").matchesAnyOf(plain);
    isPercent = plain.contains("%");
    List<String> parts = Splitter.on('.').limit(2).splitToList(plain);
    String decimals = Iterables.get(parts, 1, "");
    CharMatcher digit = CharMatcher.anyOf("0#?");
    // With an exponent, as a fraction, or in thousands, the number itself is meant.
    boolean isFixed =
        digit.matchesAnyOf(plain)
            && CharMatcher.anyOf("e/").matchesNoneOf(plain)
            && !plain.strip().endsWith(",");
    mostDecimals = isFixed ? digit.countIn(decimals) : -1;
    leastDecimals = isFixed ? CharMatcher.is('0').countIn(decimals) : 0;
    leastDigits = isFixed ? CharMatcher.is('0').countIn(parts.get(0)) : 0;
  }

  static String codeOf(@Nullable Integer id, @Nullable String code) {
    if (code != null || id == null) {
      return Strings.nullToEmpty(code);
    }
    return LOCAL_DATES.contains(id) ? "ymd" : id == 32 || id == 33 ? "h:mm:ss" : "";
  }

  /**
   * Returns a date in ISO 8601, a time as 8:30:00, or a number with a point.
   *
   * @throws ArithmeticException if no spreadsheet could hold the number
   */
  String show(BigDecimal stored, Supplier<LocalDateTime> asDate) {
    if (Math.abs(stored.scale()) > LARGEST_EXPONENT) {
      throw new ArithmeticException();
    } else if (hasDate) {
      LocalDateTime time = asDate.get();
      return hasTime
          ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
          : time.toLocalDate().toString();
    } else if (hasTime) {
      Duration time =
          Duration.ofMillis(
              stored
                  .abs()
                  .multiply(MILLIS_A_DAY)
                  .setScale(0, RoundingMode.HALF_UP)
                  .longValueExact());
      return String.format(
              Locale.ROOT,
              "%s%02d:%02d:%02d",
              stored.signum() < 0 ? "-" : "",
              time.toHours(),
              time.toMinutesPart(),
              time.toSecondsPart())
          + (time.toMillisPart() == 0
              ? ""
              : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
    }
    // More digits than a spreadsheet stores were put there by a program that meant them.
    BigDecimal value =
        (stored.precision() > STORED_DIGITS ? stored : stored.round(SHOWN))
            .movePointRight(isPercent ? 2 : 0);
    value =
        (mostDecimals < 0 ? value : value.setScale(mostDecimals, RoundingMode.HALF_UP))
            .stripTrailingZeros();
    value = value.setScale(Math.max(value.scale(), leastDecimals));
    String digits = value.abs().toPlainString();
    return (value.signum() < 0 ? "-" : "")
        + Strings.padStart(digits, leastDigits + (value.scale() > 0 ? 1 + value.scale() : 0), '0')
        + (isPercent ? "%" : "");
  }
}
