package dev.colonnade.schema;

import com.google.common.base.Ascii;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.TimeUuids;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/**
 * A last component of the row key that is the hour, day, week, month or year of a field of the
 * column name, so that a row stops growing. Buckets sort in the direction of that field.
 */
public record Bucket(Unit unit, Name field) {
  /** The widths of a bucket, in UTC. A week starts on Monday. */
  public enum Unit {
    HOUR,
    DAY,
    WEEK,
    MONTH,
    YEAR;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Returns whether a field of this type holds a time. */
  public static boolean appliesTo(FieldType type) {
    return type.kind().isTemporal() || type.sortsAs(Comparators.TIME_UUID);
  }

  /** Returns the start of the bucket into which a time, date or TimeUUID falls. */
  public Instant startOf(Object value) {
    return startOf(unit, value, ZoneOffset.UTC).toInstant();
  }

  /**
   * Returns the start of the hour, day, week, month or year of a time, as the clocks of {@code
   * zone} show it.
   */
  public static ZonedDateTime startOf(Unit unit, Object value, ZoneId zone) {
    ZonedDateTime time =
        value instanceof LocalDate date ? date.atStartOfDay(zone) : timeOf(value).atZone(zone);
    LocalDate day = time.toLocalDate();
    return switch (unit) {
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> day.atStartOfDay(zone);
      case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay(zone);
      case MONTH -> day.withDayOfMonth(1).atStartOfDay(zone);
      case YEAR -> day.withDayOfYear(1).atStartOfDay(zone);
    };
  }

  /** Returns the instant of a time or a TimeUUID, or that at which a date starts in UTC. */
  public static Instant timeOf(Object value) {
    if (value instanceof LocalDate day) {
      return day.atStartOfDay(ZoneOffset.UTC).toInstant();
    }
    return value instanceof UUID id ? TimeUuids.timeOf(id) : Values.as(value, Instant.class);
  }

  @Override
  public String toString() {
    return unit + "(" + field + ")";
  }
}
