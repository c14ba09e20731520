package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The value of an {@code interval} field. Its parts are never carried into each other, and may
 * differ in sign.
 *
 * @param adjust what adding months does at the end of a month
 */
public record Interval(
    long years,
    long months,
    long weeks,
    long days,
    long hours,
    long minutes,
    long seconds,
    long nanos,
    Adjust adjust) {

  /** Tarantool's modes of month arithmetic, in the order of their stored numbers. */
  public enum Adjust {
    /** 31 January plus a month runs over into March. */
    EXCESS,
    /** 31 January plus a month is the last of February. The default. */
    NONE,
    /** As {@link #NONE}, and the last day of a month stays the last day. */
    LAST
  }

  static final int PARTS = 8;

  private static final long[] LIMITS = {
    11_759_221L,
    141_110_652L,
    613_579_352L,
    4_295_055_470L,
    103_081_331_286L,
    6_184_879_877_160L,
    371_092_792_629_600L,
    2_147_483_647L
  };
  private static final String UNITS = "YMWDHMSN";
  private static final int FIRST_TIME_PART = 4;
  private static final int SECONDS = 6;
  private static final int NANOS = 7;
  private static final Pattern TEXT =
      Pattern.compile(
          "([+-])?P(?=.*\\d)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?"
                  .replace("#", "([+-]?\\d{1,18})")
              + "(?:([+-]?\\d{1,18}(?:\\.\\d{1,9})?)S)?(?:([+-]?\\d{1,18})N)?)?"
              + "(?:\\[(excess|none|last)])?",
          Pattern.CASE_INSENSITIVE);

  /**
   * Checks the ranges.
   *
   * @throws IllegalArgumentException if a part is larger than Tarantool allows
   */
  public Interval {
    long[] parts = {years, months, weeks, days, hours, minutes, seconds, nanos};
    for (int i = 0; i < PARTS; i++) {
      checkArgument(
          parts[i] >= -LIMITS[i] && parts[i] <= LIMITS[i], "%s is beyond ±%s", parts[i], LIMITS[i]);
    }
  }

  /** Returns the hours, minutes, seconds and nanoseconds of {@code duration}. */
  public static Interval of(Duration duration) {
    return parse(duration.toString());
  }

  /** Returns the years, months and days of {@code period}. */
  public static Interval of(Period period) {
    return parse(period.toString());
  }

  /**
   * Reads what {@link #toString} writes.
   *
   * @throws IllegalArgumentException if {@code text} is anything else
   */
  public static Interval parse(String text) {
    Matcher match = TEXT.matcher(text);
    checkArgument(match.matches(), "write a duration in ISO 8601, as in P1Y2M3DT4H5M6.5S");
    int sign = "-".equals(match.group(1)) ? -1 : 1;
    long[] parts = new long[PARTS];
    for (int i = 0; i < PARTS; i++) {
      String digits = match.group(i + 2);
      if (digits != null) {
        BigDecimal part = new BigDecimal(digits);
        parts[i] += sign * part.longValue();
        parts[NANOS] += sign * part.remainder(BigDecimal.ONE).movePointRight(9).longValue();
      }
    }
    String adjust = match.group(PARTS + 2);
    return fromParts(
        parts, adjust == null ? Adjust.NONE : Adjust.valueOf(adjust.toUpperCase(Locale.ROOT)));
  }

  static Interval fromParts(long[] p, Adjust adjust) {
    return new Interval(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], adjust);
  }

  long[] parts() {
    return new long[] {years, months, weeks, days, hours, minutes, seconds, nanos};
  }

  /**
   * Returns ISO 8601, such as {@code P1Y2DT3.5S}. Nanoseconds that are no fraction of the seconds
   * follow as {@code 5N}, and a mode other than the default as {@code [last]}.
   */
  @Override
  public String toString() {
    BigDecimal[] parts =
        LongStream.of(parts()).mapToObj(BigDecimal::valueOf).toArray(BigDecimal[]::new);
    if (nanos != 0 && Math.abs(nanos) < 1_000_000_000 && Long.signum(seconds) * nanos >= 0) {
      parts[SECONDS] = parts[SECONDS].add(BigDecimal.valueOf(nanos, 9)).stripTrailingZeros();
      parts[NANOS] = BigDecimal.ZERO;
    }
    StringBuilder date = new StringBuilder();
    StringBuilder time = new StringBuilder();
    for (int i = 0; i < PARTS; i++) {
      if (parts[i].signum() != 0) {
        (i < FIRST_TIME_PART ? date : time)
            .append(parts[i].toPlainString())
            .append(UNITS.charAt(i));
      }
    }
    String amount = time.isEmpty() ? (date.isEmpty() ? "T0S" : date.toString()) : date + "T" + time;
    return "P"
        + amount
        + (adjust == Adjust.NONE ? "" : "[" + Ascii.toLowerCase(adjust.name()) + "]");
  }
}
