package dev.colonnade.formats;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates and times of one file, however they are written, and never guesses. */
final class DateCells {
  /** In which order a file writes day, month and year. */
  enum Order {
    DMY,
    MDY,
    YMD
  }

  /** What the options say of a file's dates. */
  record Style(@Nullable Order order, @Nullable DateTimeFormatter pattern, @Nullable Epoch epoch) {}

  /** What a number that is a time counts, and since when. */
  enum Epoch {
    SECONDS("1", 0),
    MILLISECONDS("1e-3", 0),
    MICROSECONDS("1e-6", 0),
    NANOSECONDS("1e-9", 0),
    /** Days since 30 December 1899. */
    SPREADSHEET("86400", -2_209_161_600L);

    private final BigDecimal seconds;
    private final long start;

    Epoch(String seconds, long start) {
      this.seconds = new BigDecimal(seconds);
      this.start = start;
    }

    /** Returns the one that puts the number nearest to the present. */
    static Epoch likelyFor(BigDecimal count) {
      int digits = count.toBigInteger().abs().toString().length();
      return digits <= 5 ? SPREADSHEET : values()[Ints.constrainToRange((digits - 9) / 3, 0, 3)];
    }

    Instant timeOf(BigDecimal count) {
      BigDecimal since =
          count.multiply(seconds).setScale(this == SPREADSHEET ? 0 : 9, RoundingMode.HALF_UP);
      return Instant.ofEpochSecond(
          start + since.toBigInteger().longValueExact(),
          since.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }
  }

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

  private final Style style;
  private final Supplier<@Nullable Order> search;
  private @Nullable Order order;

  /** {@code search} looks through the whole file for a date that shows its order. */
  DateCells(Style style, Supplier<@Nullable Order> search) {
    this.style = style;
    this.order = style.order();
    this.search = search;
  }

  /** Reads the option {@code date_format}. */
  static DateTimeFormatter patternOf(String text) {
    try {
      DateTimeFormatter pattern =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(text)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // YYYY, DD and mm are common slips, and hh without its a: with them no date comes back whole.
      ZonedDateTime sample = ZonedDateTime.of(2010, 12, 31, 20, 0, 0, 0, ZoneOffset.UTC);
      TemporalAccessor read = pattern.parse(pattern.format(sample));
      checkArgument(
          !text.contains("%")
              && LocalDate.from(read).getYear() == sample.getYear()
              && !read.isSupported(ChronoField.HOUR_OF_AMPM)
                  == !read.isSupported(ChronoField.HOUR_OF_DAY)
              && !read.isSupported(ChronoField.MINUTE_OF_HOUR)
                  == !read.isSupported(ChronoField.NANO_OF_DAY));
      return pattern;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidInputException(
          Values.describe(text) + " is no pattern of a whole date",
          "write it as Java does: 'dd/MM/yy', or 'yyyyMMdd HH:mm:ss'");
    }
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
  static @Nullable Order evidenceIn(String text) {
    Matcher date = NUMERIC.matcher(text);
    if (!date.matches() || date.group("a").length() > 2) {
      return null;
    }
    boolean firstIsDay = Integer.parseInt(date.group("a")) > 12;
    return firstIsDay == (Integer.parseInt(date.group("b")) > 12)
        ? null
        : firstIsDay ? Order.DMY : Order.MDY;
  }

  /** Returns a date or time in ISO 8601; or text that is none, for the type to refuse. */
  String normalize(String text, Kind kind) {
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
      boolean dayFirst = orderFor(text, date) != Order.MDY;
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
    Order shown = style.order() != null ? style.order() : evidenceIn(text);
    shown = shown != null ? shown : search.get();
    // A first number above 12 could be a year as well as a day.
    List<Order> orders =
        shown == null
            ? List.of(Order.values())
            : shown == Order.DMY && style.order() == null
                ? List.of(Order.DMY, Order.YMD)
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
    Epoch likely = Epoch.likelyFor(new BigDecimal(text));
    throw new InvalidInputException(
        Values.describe(text) + " is ambiguous: it could count days, seconds or milliseconds",
        compact.matches()
            ? "if it is a day, say WITH date_format = 'yyyyMMdd'"
            : "say which: WITH epoch = '" + Ascii.toLowerCase(likely.name()) + "'");
  }

  private @Nullable Order orderFor(String text, Matcher date) {
    Order shown = evidenceIn(text);
    if (order == Order.YMD || (shown != null && order != null && shown != order)) {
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
