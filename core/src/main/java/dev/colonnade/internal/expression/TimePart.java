package dev.colonnade.internal.expression;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;

/** What {@code extract} takes out of a time or an interval, and {@code date_trunc} cuts it to. */
enum TimePart {
  CENTURY,
  DECADE,
  YEAR,
  ISOYEAR,
  QUARTER,
  MONTH,
  /** Of ISO 8601: it starts on Monday. */
  WEEK,
  DAY,
  /** The day of the week, from 0 on Sunday. */
  DOW,
  /** The day of the week, from 1 on Monday. */
  ISODOW,
  DOY,
  HOUR,
  MINUTE,
  /** With its fraction. */
  SECOND,
  /** With the seconds, as in PostgreSQL. */
  MILLISECOND,
  MICROSECOND,
  EPOCH;

  private static final ImmutableMap<String, TimePart> NAMED =
      Maps.uniqueIndex(List.of(values()), TimePart::toString);

  /** Returns the part of a name in any case, which may be a plural. */
  static TimePart named(String written) {
    String name = Ascii.toLowerCase(written);
    TimePart part = NAMED.get(name.endsWith("s") ? name.substring(0, name.length() - 1) : name);
    if (part == null) {
      throw new InvalidInputException(
          "no part of a time is named " + Values.describe(written),
          Wording.suggest(name, NAMED.keySet().asList()));
    }
    return part;
  }

  boolean isWhole() {
    return this != SECOND && this != MILLISECOND && this != MICROSECOND && this != EPOCH;
  }

  Number of(ZonedDateTime time) {
    return switch (this) {
      case CENTURY -> Math.floorDiv(time.getYear() + 99L, 100);
      case DECADE -> Math.floorDiv((long) time.getYear(), 10);
      case YEAR -> (long) time.getYear();
      case ISOYEAR -> time.getLong(IsoFields.WEEK_BASED_YEAR);
      case QUARTER -> time.getLong(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> (long) time.getMonthValue();
      case WEEK -> time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> (long) time.getDayOfMonth();
      case DOW -> time.getDayOfWeek().getValue() % 7L;
      case ISODOW -> (long) time.getDayOfWeek().getValue();
      case DOY -> (long) time.getDayOfYear();
      case EPOCH -> Intervals.seconds(Duration.ofSeconds(time.toEpochSecond(), time.getNano()));
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> of(time.toLocalTime());
    };
  }

  Number of(LocalTime time) {
    return of(Duration.ofNanos(time.toNanoOfDay()), "a time of day");
  }

  /** As in PostgreSQL, the epoch of an interval has 365.25 days for each year. */
  Number of(Interval interval) {
    long months = Intervals.months(interval);
    return switch (this) {
      case YEAR -> months / 12;
      case MONTH -> months % 12;
      case DAY -> Intervals.days(interval);
      case EPOCH -> Intervals.length(interval).add(BigDecimal.valueOf(months / 12 * 126 * 3600));
      default -> of(Intervals.time(interval), "an interval");
    };
  }

  private Number of(Duration time, String owner) {
    BigDecimal all = Intervals.seconds(time);
    BigDecimal sixty = BigDecimal.valueOf(60);
    return switch (this) {
      case HOUR -> all.longValue() / 3600;
      case MINUTE -> all.longValue() / 60 % 60;
      case SECOND -> all.remainder(sixty);
      case MILLISECOND -> all.remainder(sixty).movePointRight(3);
      case MICROSECOND -> all.remainder(sixty).movePointRight(6);
      case EPOCH -> all;
      default -> throw new InvalidInputException(owner + " has no " + this);
    };
  }

  @CanIgnoreReturnValue
  ZonedDateTime truncate(ZonedDateTime time) {
    LocalDate day = time.toLocalDate();
    ZoneId zone = time.getZone();
    return switch (this) {
      case CENTURY -> startOfYear(of(time).intValue() * 100 - 99, zone);
      case DECADE -> startOfYear(of(time).intValue() * 10, zone);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(zone);
      case YEAR, MONTH, WEEK, DAY, HOUR ->
          Bucket.startOf(Bucket.Unit.valueOf(name()), time.toInstant(), zone);
      case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
      case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
      case MILLISECOND -> time.truncatedTo(ChronoUnit.MILLIS);
      case MICROSECOND -> time.truncatedTo(ChronoUnit.MICROS);
      case ISOYEAR, DOW, ISODOW, DOY, EPOCH ->
          throw new InvalidInputException("a time cannot be cut to its " + this);
    };
  }

  private static ZonedDateTime startOfYear(int year, ZoneId zone) {
    return LocalDate.ofYearDay(year, 1).atStartOfDay(zone);
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
