package dev.colonnade.ddl.tree;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A number in an EXPECT.
 *
 * @param per the time in which that many more come, or null for a total
 */
public record Amount(double number, @Nullable Duration per) {
  /**
   * The units of time that EXPECT knows, shortest first. A month and a year are the longest ones.
   */
  public static final ImmutableMap<String, Duration> UNITS =
      ImmutableMap.of(
          "SECOND", Duration.ofSeconds(1),
          "MINUTE", Duration.ofMinutes(1),
          "HOUR", Duration.ofHours(1),
          "DAY", Duration.ofDays(1),
          "WEEK", Duration.ofDays(7),
          "MONTH", Duration.ofDays(31),
          "YEAR", Duration.ofDays(366));

  /** Returns the amount as it is written. */
  @Override
  public String toString() {
    String digits = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    return digits
        + Maps.filterValues(UNITS, unit -> unit.equals(per)).keySet().stream()
            .map(unit -> " PER " + unit)
            .collect(joining());
  }
}
