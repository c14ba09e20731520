package dev.colonnade.query.copy;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.time.Month;
import java.util.List;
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

  private static final String TIME =
      "(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?<second>:\\d\\d(?:[.,]\\d+)?)?"
          + "[ \u202f]?(?<half>[AP]M)?)?"
          + " ?(?<offset>Z|(?:UTC|GMT)(?:[+-]\\d\\d?(?::\\d\\d)?)?|[+-]\\d\\d(?::?\\d\\d)?)?";
  private static final Pattern NUMERIC =
      Pattern.compile(
          "(?<a>\\d{1,4})([-/.]) ?(?<b>\\d\\d?)\\2 ?(?<c>\\d{1,4})" + TIME,
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NAMED =
      Pattern.compile(
          "(?<a>\\d\\d?|[a-z]{3,9})\\.?[- ](?<b>\\d\\d?|[a-z]{3,9})\\.?,?[- ](?<c>\\d{4})" + TIME,
          Pattern.CASE_INSENSITIVE);

  private final boolean declared;
  private final Supplier<@Nullable Order> search;
  private @Nullable Order order;

  /** {@code search} looks through the whole file for a date that shows its order. */
  DateCells(@Nullable Order declared, Supplier<@Nullable Order> search) {
    this.declared = declared != null;
    this.order = declared;
    this.search = search;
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
  String normalize(String text) {
    Matcher date = NUMERIC.matcher(text);
    if (date.matches()) {
      if (date.group("a").length() == 4) {
        return iso(date.group("a"), date.group("b"), date.group("c"), date);
      } else if (date.group("c").length() != 4) {
        throw new InvalidInputException(
            Values.describe(text) + " is ambiguous: its year has no century",
            "write years with four digits");
      }
      boolean dayFirst = orderFor(text, date) != Order.MDY;
      return iso(
          date.group("c"),
          date.group(dayFirst ? "b" : "a"),
          date.group(dayFirst ? "a" : "b"),
          date);
    }
    date = NAMED.matcher(text);
    if (date.matches()) {
      for (Month month : Month.values()) {
        for (String part : List.of("a", "b")) {
          if (date.group(part).length() >= 3
              && month.name().startsWith(Ascii.toUpperCase(date.group(part)))) {
            return iso(
                date.group("c"),
                Integer.toString(month.getValue()),
                date.group(part.equals("a") ? "b" : "a"),
                date);
          }
        }
      }
    }
    return text;
  }

  private @Nullable Order orderFor(String text, Matcher date) {
    Order shown = evidenceIn(text);
    if (order == Order.YMD || (shown != null && order != null && shown != order)) {
      throw new InvalidInputException(
          Values.describe(text)
              + " is not in the order '"
              + Ascii.toLowerCase(String.valueOf(order))
              + "' that "
              + (declared ? "date_order gives" : "other dates in the file have"),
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
    if (time.group("hour") == null) {
      return date + offset;
    }
    int hour = Integer.parseInt(time.group("hour"));
    if (time.group("half") != null && hour <= 12) {
      hour = hour % 12 + (time.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    return date
        + "T"
        + twoDigits(Integer.toString(hour))
        + ":"
        + time.group("minute")
        + Strings.nullToEmpty(time.group("second")).replace(',', '.')
        + offset;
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
