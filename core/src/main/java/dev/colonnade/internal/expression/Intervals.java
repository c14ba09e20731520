package dev.colonnade.internal.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Arithmetic on intervals, and their text in SQL. As in PostgreSQL an interval is months, days and
 * seconds, which are carried into each other only where a fraction must be: a month is then 30
 * days.
 */
public final class Intervals {
  private static final long DAY = 86_400;
  private static final BigDecimal DAY_SECONDS = BigDecimal.valueOf(DAY);
  private static final BigDecimal MONTH_DAYS = BigDecimal.valueOf(30);

  /** An amount and its unit, or a clock's hours, minutes and seconds. */
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?:(?<sign>[+-]?)(?<hours>\\d{1,12}):(?<minutes>[0-5]?\\d)"
              + "(?::(?<seconds>[0-5]?\\d(?:\\.\\d{1,9})?))?"
              + "|(?<amount>[+-]?(?:\\d{1,18}(?:\\.\\d{1,18})?|\\.\\d{1,18}))(?![\\d.])"
              + "\\s*(?<unit>[a-z]+|$|(?=[+-]?\\d+:)))\\s*,?");

  private static final ImmutableMap<String, Interval> UNITS =
      ImmutableMap.copyOf(
          Maps.transformValues(
              Splitter.on(' ')
                  .withKeyValueSeparator('=')
                  .split(
                      "century=P100Y decade=P10Y year=P1Y yr=P1Y y=P1Y quarter=P3M month=P1M"
                          + " mon=P1M week=P7D w=P7D day=P1D d=P1D hour=PT1H hr=PT1H h=PT1H"
                          + " minute=PT1M min=PT1M m=PT1M second=PT1S sec=PT1S s=PT1S"
                          + " millisecond=PT0.001S ms=PT0.001S microsecond=PT0.000001S"
                          + " us=PT0.000001S nanosecond=PT1N ns=PT1N"),
              Interval::parse));

  private Intervals() {}

  /** Returns its years and months, in months. */
  public static long months(Interval interval) {
    return interval.years() * 12 + interval.months();
  }

  /** Returns its weeks and days, in days. */
  public static long days(Interval interval) {
    return interval.weeks() * 7 + interval.days();
  }

  /** Returns its hours, minutes and seconds. */
  public static Duration time(Interval interval) {
    return Duration.ofSeconds(
        (interval.hours() * 60 + interval.minutes()) * 60 + interval.seconds(), interval.nanos());
  }

  /** Returns its whole length in seconds, by which intervals compare. */
  static BigDecimal length(Interval interval) {
    return seconds(time(interval).plusDays(months(interval) * 30 + days(interval)));
  }

  static BigDecimal seconds(Duration time) {
    BigDecimal whole = BigDecimal.valueOf(time.getSeconds());
    return time.getNano() == 0
        ? whole
        : whole.add(BigDecimal.valueOf(time.getNano(), 9).stripTrailingZeros());
  }

  /**
   * Returns the interval of these parts.
   *
   * @throws IllegalArgumentException if one is beyond its range
   */
  public static Interval of(long months, long days, Duration time, Interval.Adjust adjust) {
    int sign = time.isNegative() ? -1 : 1;
    Duration size = time.abs();
    return new Interval(
        months / 12,
        months % 12,
        0,
        days,
        sign * size.toHours(),
        (long) sign * size.toMinutesPart(),
        (long) sign * size.toSecondsPart(),
        (long) sign * size.toNanosPart(),
        adjust);
  }

  /** Returns the days and the time from one instant to another. */
  static Interval between(Instant from, Instant to) {
    Duration all = Duration.between(from, to);
    long days = all.isNegative() ? -all.negated().toDays() : all.toDays();
    return of(0, days, all.minusDays(days), Interval.Adjust.NONE);
  }

  static Interval plus(Interval a, Interval b) {
    return of(months(a) + months(b), days(a) + days(b), time(a).plus(time(b)), a.adjust());
  }

  static Interval negated(Interval a) {
    return of(-months(a), -days(a), time(a).negated(), a.adjust());
  }

  /** Returns {@code a * factor / divisor}, to the nearest nanosecond. */
  public static Interval scaled(Interval a, BigDecimal factor, BigDecimal divisor) {
    BigDecimal[] months =
        BigDecimal.valueOf(months(a)).multiply(factor).divideAndRemainder(divisor);
    BigDecimal[] days =
        BigDecimal.valueOf(days(a))
            .multiply(factor)
            .add(months[1].multiply(MONTH_DAYS))
            .divideAndRemainder(divisor);
    BigDecimal seconds =
        seconds(time(a))
            .multiply(factor)
            .add(days[1].multiply(DAY_SECONDS))
            .divide(divisor, 9, RoundingMode.HALF_EVEN);
    return of(months[0].longValueExact(), days[0].longValueExact(), duration(seconds), a.adjust());
  }

  private static Duration duration(BigDecimal seconds) {
    return Duration.ofSeconds(
        seconds.toBigInteger().longValueExact(),
        seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
  }

  /** Adds the months, then the days as the calendar counts them, then the time. */
  static ZonedDateTime addTo(ZonedDateTime start, Interval interval) {
    ZonedDateTime moved = start.plusMonths(months(interval));
    ZonedDateTime adjusted =
        switch (interval.adjust()) {
          case NONE -> moved;
          case EXCESS -> moved.plusDays(start.getDayOfMonth() - moved.getDayOfMonth());
          case LAST ->
              start.getDayOfMonth() == start.toLocalDate().lengthOfMonth()
                  ? moved.withDayOfMonth(moved.toLocalDate().lengthOfMonth())
                  : moved;
        };
    return adjusted.plusDays(days(interval)).plus(time(interval));
  }

  /**
   * Reads ISO 8601, or amounts with their units, as in {@code 1 day 2 hours} and {@code 3 days
   * 04:30}.
   *
   * @throws InvalidInputException if the text is neither
   */
  public static Interval parse(String written) {
    String text = Ascii.toLowerCase(written.strip());
    if (text.startsWith("p") || text.startsWith("-p")) {
      return (Interval) Types.INTERVAL.parse(written.strip());
    }
    boolean isAgo = text.endsWith(" ago");
    String amounts = isAgo ? text.substring(0, text.length() - " ago".length()) : text;
    Interval sum = Interval.of(Duration.ZERO);
    int end = 0;
    try {
      for (Matcher part = PART.matcher(amounts); part.find(); end = part.end()) {
        sum = plus(sum, part.group("hours") != null ? clock(part) : amount(part));
      }
      checkArgument(end > 0 && end == amounts.length());
      return isAgo ? negated(sum) : sum;
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new InvalidInputException(
          Values.describe(written) + " is not a valid interval",
          "write one such as '90 days', '1 hour 30 minutes' or 'P1DT12H'");
    }
  }

  private static Interval clock(Matcher part) {
    Duration time =
        duration(new BigDecimal(requireNonNullElse(part.group("seconds"), "0")))
            .plusHours(Long.parseLong(part.group("hours")))
            .plusMinutes(Long.parseLong(part.group("minutes")));
    return of(0, 0, part.group("sign").equals("-") ? time.negated() : time, Interval.Adjust.NONE);
  }

  /** An amount with no unit is days before a clock, and seconds at the end. */
  private static Interval amount(Matcher part) {
    String written = part.group("unit");
    String name = !written.isEmpty() ? written : part.end() < part.regionEnd() ? "day" : "second";
    Interval unit = UNITS.getOrDefault(name, UNITS.get(name.replaceFirst("s$", "")));
    checkArgument(unit != null);
    return scaled(requireNonNull(unit), new BigDecimal(part.group("amount")), BigDecimal.ONE);
  }
}
