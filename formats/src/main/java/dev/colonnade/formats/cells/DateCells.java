package dev.colonnade.formats.cells;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates and times of one file, however they are written, and never guesses. */
public final class DateCells {
  private static final int LONGEST = 64;
  private static final Pattern COUNT = Pattern.compile("-?\\d{1,19}(?:\\.\\d{1,15})?");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(0[1-9]|1[0-2])([0-3]\\d)");
  private static final Pattern FINE = Pattern.compile(":\\d\\d[.,]\\d{3}0*[1-9]");
  private static final String TIME =
      "(?:(?:T|,? +(?:at |à |um"
          + " )?)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?<second>:\\d\\d(?:[.,]\\d+)?)?["
          + " \u202f]?(?<half>[AP]M)?)?"
          + " ?(?<offset>Z|(?:UTC|GMT)(?:[+-]\\d\\d?(?::\\d\\d)?)?|[+-]\\d\\d(?::?\\d\\d)?)?";
  private static final Pattern NUMERIC =
      Pattern.compile(
          "(?<a>\\d{1,4})([-/.]) ?(?<b>\\d\\d?)\\2 ?(?<c>\\d{1,4})" + TIME,
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:\\p{L}{3,10}\\.?, )?(?<a>\\d\\d?|\\p{L}{3,10})(?:\\.|er|st|nd|rd|th)?(?: de |[- ])"
              + "(?<b>\\d\\d?|\\p{L}{3,10})(?:\\.|st|nd|rd|th)?,?(?: de |[- ])(?<c>\\d{4})"
              + TIME,
          Pattern.CASE_INSENSITIVE);

  private static final Pattern TIME_OF_DAY =
      Pattern.compile(
          "(?<hour>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)(?<second>:[0-5]\\d(?:[.,]\\d{1,9})?)?"
              + "[ \u202f]?(?<half>[AP]M)?",
          Pattern.CASE_INSENSITIVE);

  private final DateStyle style;
  private final Supplier<DateStyle.@Nullable Order> search;
  private DateStyle.@Nullable Order order;

  /** {@code search} looks through the whole file for a date that shows its order. */
  DateCells(DateStyle style, Supplier<DateStyle.@Nullable Order> search) {
    this.style = style;
    this.order = style.order();
    this.search = search;
  }

  /** Returns the shape of a cell that is a date or a time; else null. */
  @Nullable CellShape shapeOf(String text) {
    if (text.length() > LONGEST) {
      return null;
    } else if (text.indexOf(':') > 0 && TIME_OF_DAY.matcher(text).matches()) {
      return CellShape.TIME_OF_DAY;
    } else if (text.length() < 6) {
      return null;
    }
    Matcher date = NUMERIC.matcher(requireNonNullElse(byPattern(text), text));
    // 10.0.12 is more likely a version.
    boolean isDate =
        date.matches()
            ? date.group("a").length() == 4
                || date.group("c").length() == 4
                || (date.group("c").length() == 2
                    && date.group("a").length() <= 2
                    && !date.group(2).equals("."))
            : date.usePattern(NAMED).matches() && byName(date) != null;
    if (!isDate) {
      return null;
    } else if (date.group("hour") == null) {
      return CellShape.DATE;
    }
    return FINE.matcher(text).find() ? CellShape.FINE_TIMESTAMP : CellShape.TIMESTAMP;
  }

  /** Returns the order that this one date must be in, or null if it does not tell. */
  public static DateStyle.@Nullable Order evidenceIn(String text) {
    Matcher date = NUMERIC.matcher(text);
    if (!date.matches() || date.group("a").length() > 2) {
      return null;
    }
    boolean firstIsDay = Integer.parseInt(date.group("a")) > 12;
    return firstIsDay == (Integer.parseInt(date.group("b")) > 12)
        ? null
        : firstIsDay ? DateStyle.Order.DMY : DateStyle.Order.MDY;
  }

  /** Returns a date or time in ISO 8601; or text that is none, for the type to refuse. */
  public String normalize(String text, Kind kind) {
    String patterned = byPattern(text);
    if (patterned != null) {
      return patterned;
    } else if (COUNT.matcher(text).matches()) {
      return ofNumber(text, kind);
    }
    Matcher date = NUMERIC.matcher(text);
    if (date.matches()) {
      if (date.group("a").length() == 4) {
        return iso(date.group("a"), date.group("b"), date.group("c"), date);
      } else if (style.pattern() != null) {
        throw new InvalidInputException(
            Values.describe(text) + " is not as date_format says",
            "correct the cell, or the option");
      } else if (date.group("c").length() != 4) {
        throw withoutCentury(text);
      }
      boolean dayFirst = orderFor(text, date) != DateStyle.Order.MDY;
      return iso(
          date.group("c"),
          date.group(dayFirst ? "b" : "a"),
          date.group(dayFirst ? "a" : "b"),
          date);
    }
    date = NAMED.matcher(text);
    return date.matches() ? requireNonNullElse(byName(date), text) : text;
  }

  private InvalidInputException withoutCentury(String text) {
    DateStyle.Order shown = style.order() != null ? style.order() : evidenceIn(text);
    shown = shown != null ? shown : search.get();
    // A first number above 12 could be a year as well as a day.
    List<DateStyle.Order> orders =
        shown == null
            ? List.of(DateStyle.Order.values())
            : shown == DateStyle.Order.DMY && style.order() == null
                ? List.of(DateStyle.Order.DMY, DateStyle.Order.YMD)
                : List.of(shown);
    String formats = DatePatterns.adviceFor(List.of(text), orders);
    return new InvalidInputException(
        Values.describe(text) + " is ambiguous: its year has no century",
        "write years with four digits"
            + (formats == null ? "" : "; or for those from 2000 on say WITH " + formats));
  }

  private static @Nullable String byName(Matcher date) {
    boolean isMonthFirst = Character.isLetter(date.group("a").charAt(0));
    String day = date.group(isMonthFirst ? "b" : "a");
    Month month = MonthNames.find(date.group(isMonthFirst ? "a" : "b"));
    return month == null || Character.isLetter(day.charAt(0))
        ? null
        : iso(date.group("c"), Integer.toString(month.getValue()), day, date);
  }

  private @Nullable String byPattern(String text) {
    DateTimeFormatter pattern = style.pattern();
    try {
      TemporalAccessor read =
          pattern == null
              ? null
              : pattern.parseBest(text, ZonedDateTime::from, LocalDateTime::from, LocalDate::from);
      return read instanceof ZonedDateTime zoned
          ? zoned.toOffsetDateTime().toString()
          : Objects.toString(read, null);
    } catch (DateTimeException e) {
      return null;
    }
  }

  private String ofNumber(String text, Kind kind) {
    Matcher compact = COMPACT.matcher(text);
    if (style.epoch() != null) {
      try {
        return style.epoch().timeOf(new BigDecimal(text)).toString();
      } catch (ArithmeticException | DateTimeException e) {
        return text;
      }
    } else if (compact.matches() && kind == Kind.DATE) {
      return compact.replaceFirst("$1-$2-$3");
    }
    DateStyle.Epoch likely = DateStyle.Epoch.likelyFor(new BigDecimal(text));
    throw new InvalidInputException(
        Values.describe(text) + " is ambiguous: it could count days, seconds or milliseconds",
        compact.matches()
            ? "if it is a day, say WITH date_format = 'yyyyMMdd'"
            : "say which: WITH epoch = '" + Ascii.toLowerCase(likely.name()) + "'");
  }

  private DateStyle.@Nullable Order orderFor(String text, Matcher date) {
    DateStyle.Order shown = evidenceIn(text);
    if (order == DateStyle.Order.YMD || (shown != null && order != null && shown != order)) {
      throw new InvalidInputException(
          Values.describe(text)
              + " is not in the order '"
              + Ascii.toLowerCase(String.valueOf(order))
              + "' that "
              + (style.order() != null ? "date_order gives" : "other dates in the file have"),
          "write all dates one way");
    }
    int first = Integer.parseInt(date.group("a"));
    boolean eitherWay = first == Integer.parseInt(date.group("b")) || (shown == null && first > 12);
    if (order == null && !eitherWay) {
      order = shown != null ? shown : search.get();
      if (order == null) {
        throw new InvalidInputException(
            Values.describe(text)
                + " is ambiguous: nothing in the file shows whether the day or the month comes"
                + " first",
            "say so: WITH date_order = 'dmy' or date_order = 'mdy'");
      }
    }
    return order;
  }

  private static String iso(String year, String month, String day, Matcher time) {
    String offset = isoOffset(Strings.nullToEmpty(time.group("offset")));
    String date = year + "-" + twoDigits(month) + "-" + twoDigits(day);
    return date + (time.group("hour") == null ? "" : "T" + isoTime(time)) + offset;
  }

  /** Returns a time of day on the 24-hour clock; or text that is none, for the type to refuse. */
  static String normalizeTimeOfDay(String text) {
    Matcher time = TIME_OF_DAY.matcher(text);
    return time.matches() ? isoTime(time) : text;
  }

  private static String isoTime(Matcher time) {
    int hour = Integer.parseInt(time.group("hour"));
    if (time.group("half") != null && hour <= 12) {
      hour = hour % 12 + (time.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    return twoDigits(Integer.toString(hour))
        + ":"
        + time.group("minute")
        + Strings.nullToEmpty(time.group("second")).replace(',', '.');
  }

  /** GMT+1 is +01. */
  private static String isoOffset(String written) {
    if (written.isEmpty() || !Character.isLetter(written.charAt(0))) {
      return written;
    }
    String shift = written.substring(Math.min(written.length(), "GMT".length()));
    return shift.isEmpty() ? "Z" : shift.replaceFirst("(?<=[+-])\\d(?!\\d)", "0$0");
  }

  private static String twoDigits(String number) {
    return Strings.padStart(number, 2, '0');
  }
}
