package dev.colonnade.formats.cells;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Durations as stopwatches and CQL write them. */
final class Durations {
  private static final Pattern CLOCK =
      Pattern.compile("(-?)(\\d{1,9}):([0-5]\\d):([0-5]\\d(?:\\.\\d{1,9})?)");
  private static final Pattern CQL =
      Pattern.compile(
          "(?i)(-?)(?=\\d)(?:#y)?(?:#mo)?(?:#w)?(?:#d)?(?:#h)?(?:#m(?!s))?(?:#s)?(?:#ms)?(?:#[uµ]s)?(?:#ns)?"
              .replace("#", "(\\d{1,12})"));

  private static final Pattern SHORT_CLOCK =
      Pattern.compile("(-?)(\\d{1,9}):([0-5]\\d(\\.\\d{1,9})?)");
  private static final Pattern ISO =
      Pattern.compile(
          "-?P(?=T?\\d)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#(?:\\.#)?S)?)?"
              .replace("#", "\\d{1,9}"));

  static final String ADVICE =
      "say which: WITH duration_format = 'm:ss' or duration_format = 'h:mm'";

  private Durations() {}

  /** Returns whether text is a duration as a stopwatch or ISO 8601 writes it. */
  static boolean isElapsed(String text) {
    return text.indexOf(':') > 0
        ? CLOCK.matcher(text).matches() || SHORT_CLOCK.matcher(text).matches()
        : text.indexOf('P') >= 0 && ISO.matcher(text).matches();
  }

  /** Returns whether it is like 9:58. With a fraction, as in 9:58.5, it ends in seconds. */
  static boolean isShortClock(String text) {
    return text.indexOf('.') < 0 && SHORT_CLOCK.matcher(text).matches();
  }

  static boolean isInCql(String text) {
    return CQL.matcher(text).matches();
  }

  /**
   * Returns {@code 1:30:00} or {@code 1h30m} in ISO 8601; or text that is neither, for the type to
   * refuse.
   */
  static String normalize(String text, FileOptions.@Nullable DurationFormat format) {
    Matcher shortClock = SHORT_CLOCK.matcher(text);
    Matcher clock = CLOCK.matcher(text);
    Matcher cql = CQL.matcher(text);
    if (clock.matches()) {
      return clock.replaceFirst("$1PT$2H$3M$4S");
    } else if (shortClock.matches()) {
      if (format == null && isShortClock(text)) {
        throw new InvalidInputException(
            Values.describe(text)
                + " is ambiguous: it could be minutes and seconds, or hours and minutes",
            ADVICE);
      }
      boolean hasHours = format == FileOptions.DurationFormat.HOURS && isShortClock(text);
      return shortClock.replaceFirst(hasHours ? "$1PT$2H$3M" : "$1PT$2M$3S");
    } else if (!cql.matches()) {
      return text;
    }
    long[] n =
        IntStream.rangeClosed(2, cql.groupCount())
            .mapToLong(i -> Long.parseLong(requireNonNullElse(cql.group(i), "0")))
            .toArray();
    BigDecimal seconds =
        BigDecimal.valueOf(n[7] * 1_000_000 + n[8] * 1000 + n[9], 9).add(BigDecimal.valueOf(n[6]));
    return String.format(
        Locale.ROOT,
        "%sP%dY%dM%dW%dDT%dH%dM%sS",
        cql.group(1),
        n[0],
        n[1],
        n[2],
        n[3],
        n[4],
        n[5],
        seconds.toPlainString());
  }

  /** Returns a duration as CQL writes it, which has one sign for all its parts. */
  static String inCql(Interval value) {
    long[] parts = {
      value.years(),
      value.months(),
      value.weeks() * 7 + value.days(),
      value.hours(),
      value.minutes(),
      value.seconds(),
      value.nanos()
    };
    List<String> units = List.of("y", "mo", "d", "h", "m", "s", "ns");
    boolean isNegative = LongStream.of(parts).anyMatch(part -> part < 0);
    if (isNegative && LongStream.of(parts).anyMatch(part -> part > 0)) {
      throw new InvalidInputException(
          "CQL has no duration like " + value + ", whose parts differ in sign");
    }
    String text =
        IntStream.range(0, parts.length)
            .filter(i -> parts[i] != 0)
            .mapToObj(i -> Math.abs(parts[i]) + units.get(i))
            .collect(joining());
    return text.isEmpty() ? "0s" : (isNegative ? "-" : "") + text;
  }
}
