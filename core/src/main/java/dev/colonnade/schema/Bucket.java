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
import java.time.ZoneOffset;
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
    Instant time = value instanceof UUID id ? TimeUuids.timeOf(id) : instantOf(value);
    LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
    return switch (unit) {
      case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
      case DAY -> instantOf(day);
      case WEEK -> instantOf(day.with(DayOfWeek.MONDAY));
      case MONTH -> instantOf(day.withDayOfMonth(1));
      case YEAR -> instantOf(day.withDayOfYear(1));
    };
  }

  private static Instant instantOf(Object value) {
    return value instanceof LocalDate day
        ? day.atStartOfDay(ZoneOffset.UTC).toInstant()
        : Values.as(value, Instant.class);
  }

  @Override
  public String toString() {
    return unit + "(" + field + ")";
  }
}
