package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code datetime} field: an instant, and how its writer saw it. As a key it sorts
 * by the instant alone.
 *
 * @param instant the moment, to the nanosecond
 * @param offset whole minutes, from -12:00 to +14:00
 * @param zone a name such as {@code Europe/Paris} or {@code MSK}, or null. An alias becomes the
 *     name it stands for, and a zone that Tarantool has no number for is dropped.
 */
public record DateTime(Instant instant, ZoneOffset offset, @Nullable String zone) {
  private static final Instant MIN = Instant.ofEpochSecond(-185_604_722_870_400L);
  private static final Instant MAX = Instant.ofEpochSecond(185_480_451_417_600L, 999_999_999);

  /**
   * Checks the ranges.
   *
   * @throws IllegalArgumentException if the instant or the offset cannot be stored
   */
  public DateTime {
    checkArgument(holds(instant), "it is outside the range %s to %s", MIN, MAX);
    int seconds = offset.getTotalSeconds();
    checkArgument(
        seconds % 60 == 0 && seconds >= -12 * 3600 && seconds <= 14 * 3600,
        "its offset is not whole minutes from -12:00 to +14:00");
    zone = zone == null ? null : Zones.nameOf(Zones.numberOf(zone));
  }

  static boolean holds(Instant instant) {
    return !instant.isBefore(MIN) && !instant.isAfter(MAX);
  }

  /** Returns {@code instant} in UTC, with no zone. */
  public static DateTime of(Instant instant) {
    return new DateTime(instant, ZoneOffset.UTC, null);
  }

  /** Returns the same instant, with the offset cut to whole minutes. */
  public static DateTime of(ZonedDateTime time) {
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(time.getOffset().getTotalSeconds() / 60 * 60);
    ZoneId zone = time.getZone();
    return new DateTime(time.toInstant(), offset, zone instanceof ZoneOffset ? null : zone.getId());
  }

  /** Returns this time at its offset. */
  public OffsetDateTime toOffsetDateTime() {
    return instant.atOffset(offset);
  }

  /** Returns this time in its zone if Java knows that zone, or else at its offset. */
  public ZonedDateTime toZonedDateTime() {
    boolean known = zone != null && ZoneId.getAvailableZoneIds().contains(zone);
    return instant.atZone(known ? ZoneId.of(zone) : offset);
  }

  /**
   * Returns ISO 8601, with the zone in brackets: {@code 2024-01-15T12:00:00+01:00[Europe/Paris]}.
   */
  @Override
  public String toString() {
    String local = instant.plusSeconds(offset.getTotalSeconds()).toString();
    return local.substring(0, local.length() - 1) + offset + (zone == null ? "" : "[" + zone + "]");
  }
}
