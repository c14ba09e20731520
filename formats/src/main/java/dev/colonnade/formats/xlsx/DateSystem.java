package dev.colonnade.formats.xlsx;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From which day a workbook counts its dates. Times are read to the millisecond. */
enum DateSystem {
  FROM_1900(LocalDate.of(1899, 12, 30)),
  FROM_1904(LocalDate.of(1904, 1, 1));

  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int LAST_DAY = 2_958_465;

  /** Excel counts a 29 February 1900 as this day, so that its earlier days are off by one. */
  private static final int FALSE_LEAP_DAY = 60;

  /** Excel writes up to 20 digits of a second. */
  private static final Pattern BEYOND_NANOS = Pattern.compile("(?<=\\.\\d{9})\\d+");

  private final LocalDateTime zero;

  DateSystem(LocalDate zero) {
    this.zero = zero.atStartOfDay();
  }

  /**
   * Returns a count of days as a date, a time or a duration; or null if it is no day of the
   * calendar.
   */
  @Nullable String ofSerial(double days, NumberFormat format) {
    if (!(Math.abs(days) < LAST_DAY + 1)) {
      return null;
    }
    long millis = Math.round(days * DAY);
    long day = Math.floorDiv(millis, DAY);
    boolean isEarly = this == FROM_1900 && day >= 0 && day <= FALSE_LEAP_DAY;
    // A format that shows only the time may hide either some days of a sum, or a date.
    if (format.isElapsed()
        || (format.hasTime() && (format.hasDate() ? isEarly && day == 0 : day <= FALSE_LEAP_DAY))) {
      return clockOf(Duration.ofMillis(millis));
    }
    return isEarly && (day == 0 || day == FALSE_LEAP_DAY)
        ? null
        : textOf(zero.plus(Duration.ofMillis(millis + (isEarly ? DAY : 0))), format);
  }

  /** Reads a date, a time or a duration that is stored in ISO 8601, as in a Strict workbook. */
  String ofIso(String stored, NumberFormat format) {
    String iso = BEYOND_NANOS.matcher(stored).replaceFirst("");
    if (iso.contains("P")) {
      return clockOf(Duration.parse(iso));
    } else if (iso.indexOf(':') == 2) {
      return clockOf(
          Duration.ofNanos(LocalTime.parse(iso, DateTimeFormatter.ISO_TIME).toNanoOfDay()));
    }
    TemporalAccessor read =
        iso.contains("T")
            ? DateTimeFormatter.ISO_DATE_TIME.parseBest(
                iso, OffsetDateTime::from, LocalDateTime::from)
            : LocalDate.parse(iso, DateTimeFormatter.ISO_DATE).atStartOfDay();
    LocalDateTime time =
        read instanceof OffsetDateTime zoned
            ? LocalDateTime.ofInstant(zoned.toInstant(), ZoneOffset.UTC)
            : (LocalDateTime) read;
    Duration since = Duration.between(zero, time);
    if (format.hasTime()
        && !format.hasDate()
        && !since.isNegative()
        && since.toDays() <= FALSE_LEAP_DAY) {
      return clockOf(since.minusDays(this == FROM_1900 ? Math.min(1, since.toDays()) : 0));
    }
    return textOf(time.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS), format);
  }

  private static String textOf(LocalDateTime time, NumberFormat format) {
    return format.hasTime() || !time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
        : time.toLocalDate().toString();
  }

  private static String clockOf(Duration signed) {
    Duration time = signed.abs().plusNanos(500_000);
    return String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d",
            signed.isNegative() ? "-" : "",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart())
        + (time.toMillisPart() == 0
            ? ""
            : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
  }
}
