package dev.colonnade.formats.cells;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as cqlsh's COPY FROM reads them. What it would silently change is refused. */
public final class CqlshText {
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSZ", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The years that Python has. */
  private static final Range<Instant> CALENDAR =
      Range.closedOpen(
          Instant.parse("0001-01-01T00:00:00Z"), Instant.parse("+10000-01-01T00:00:00Z"));

  private static final String USE_DSBULK = "write the file for dsbulk, WITH format = 'dsbulk'";

  private CqlshText() {}

  /** Returns the text of a cell, in a file that has {@code nullText} for null. */
  public static String of(Object value, String nullText) {
    String text = value instanceof String plain ? plain : literalOf(value, nullText);
    if (text.equals(nullText)) {
      throw new InvalidInputException(
          "cqlsh would load " + Values.describe(text) + " as NULL",
          "give this COPY and cqlsh's the same other text for NULL, as in WITH null = '<null>'");
    } else if (text.indexOf('\r') >= 0) {
      throw new InvalidInputException(
          "cqlsh would lose the carriage return in " + Values.describe(text), USE_DSBULK);
    }
    return text;
  }

  /** cqlsh takes a set or a tuple in square brackets too. */
  private static String literalOf(Object value, String nullText) {
    if (value instanceof List<?> list) {
      return list.stream().map(each -> elementOf(each, nullText)).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(
              each ->
                  elementOf(each.getKey(), nullText)
                      + ": "
                      + (each.getValue() == null ? nullText : elementOf(each.getValue(), nullText)))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Instant || value instanceof DateTime) {
      return timestampOf(Values.as(value, Instant.class));
    }
    return value instanceof Interval interval ? Durations.inCql(interval) : Values.toText(value);
  }

  private static String elementOf(@Nullable Object value, String nullText) {
    if (value == null) {
      throw new InvalidInputException("cqlsh cannot load a NULL in a list or a tuple", USE_DSBULK);
    }
    String text = literalOf(value, nullText);
    boolean isQuoted =
        value instanceof String || value instanceof Instant || value instanceof DateTime;
    return isQuoted ? "'" + text.replace("'", "''") + "'" : text;
  }

  /**
   * cqlsh turns a written time into seconds as a double, and truncates that to milliseconds. Where
   * this would lose one, the time goes as a count of milliseconds, which it reads exactly.
   */
  private static String timestampOf(Instant time) {
    long millis = time.toEpochMilli();
    return CALENDAR.contains(time) && (long) (millis / 1000.0 * 1000) == millis
        ? TIMESTAMP.format(time)
        : Long.toString(millis);
  }
}
