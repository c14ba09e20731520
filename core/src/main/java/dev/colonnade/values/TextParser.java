package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one place where text, from a statement or a file, becomes a value. */
final class TextParser {
  /** No number that any type holds is longer, and reading digits takes quadratic time. */
  private static final int LONGEST_NUMBER = 4100;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d{1,9})?");
  private static final Pattern NON_FINITE = Pattern.compile("NaN|[+-]?Infinity");
  private static final Pattern NON_ZERO = Pattern.compile("[+-]?[0.]*+[1-9]");
  private static final Pattern HEX = Pattern.compile("0[xX](\\p{XDigit}*+)");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern TIME =
      Pattern.compile(
          "(?<date>[+-]?\\d{4,9}-\\d\\d-\\d\\d)"
              + "(?:[Tt ](?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))?"
              + " ?(?<offset>[Zz]|[+-]\\d\\d(?::?\\d\\d)?)?(?:\\[(?<zone>[\\w/+-]+)])?");

  private TextParser() {}

  /** Returns a value that {@link Kind#coerce} makes one of {@code kind}. */
  static Object parse(Kind kind, String text) {
    return switch (kind) {
      case TEXT, SCALAR, ANY -> text;
      case INTEGER -> parseInteger(text);
      case DECIMAL -> parseDecimal(kind, text);
      case DOUBLE, FLOAT -> parseFloating(kind, text);
      case NUMBER -> isInteger(text) ? parseInteger(text) : parseFloating(Kind.DOUBLE, text);
      case BYTES -> {
        String digits = match(HEX, kind, text).group(1);
        checkArgument(digits.length() % 2 == 0, "each byte needs two hexadecimal digits");
        yield Bytes.fromHex(digits);
      }
      case BOOLEAN -> {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
          throw kind.mismatch();
        }
        yield Boolean.valueOf(text);
      }
      case UUID -> UUID.fromString(match(UUID_TEXT, kind, text).group());
      case DATETIME, INSTANT, DATE -> parseTime(kind, match(TIME, kind, text));
      case INTERVAL -> Interval.parse(text);
      case ARRAY, MAP -> throw kind.mismatch();
    };
  }

  private static boolean isInteger(String text) {
    int first = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    for (int i = first; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return text.length() > first;
  }

  private static Object parseInteger(String text) {
    if (!isInteger(text)) {
      throw Kind.INTEGER.mismatch();
    }
    checkArgument(text.length() <= LONGEST_NUMBER, "it has too many digits");
    return text.length() <= 18
        ? (Object) Long.parseLong(text)
        : Values.narrow(new BigInteger(text));
  }

  private static BigDecimal parseDecimal(Kind kind, String text) {
    checkArgument(text.length() <= LONGEST_NUMBER, "it has too many digits");
    return new BigDecimal(match(NUMBER, kind, text).group());
  }

  private static Number parseFloating(Kind kind, String text) {
    boolean nonFinite = NON_FINITE.matcher(text).matches();
    if (!nonFinite) {
      match(NUMBER, kind, text);
    }
    Number value =
        kind == Kind.FLOAT ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
    checkArgument(nonFinite || Double.isFinite(value.doubleValue()), "it is too large");
    checkArgument(
        value.doubleValue() != 0 || !NON_ZERO.matcher(text).lookingAt(), "it is too close to zero");
    return value;
  }

  /** A time with no offset and no zone is in UTC. */
  private static Object parseTime(Kind kind, Matcher parts) {
    String time = parts.group("time");
    String offsetText = parts.group("offset");
    String zone = parts.group("zone");
    try {
      LocalDate date = LocalDate.parse(parts.group("date"));
      if (kind == Kind.DATE && time == null) {
        return date;
      }
      LocalDateTime local = date.atTime(time == null ? LocalTime.MIDNIGHT : LocalTime.parse(time));
      if (offsetText == null && zone != null) {
        ZoneId rules = ZoneId.of(zone);
        checkArgument(
            rules.getRules().getValidOffsets(local).size() == 1,
            "the clocks change then in %s; add the offset",
            zone);
        return DateTime.of(local.atZone(rules));
      }
      checkArgument(
          zone == null || Zones.numberOf(zone) != 0 || ZoneId.getAvailableZoneIds().contains(zone),
          "no time zone is named %s",
          zone);
      ZoneOffset offset =
          offsetText == null ? ZoneOffset.UTC : ZoneOffset.of(Ascii.toUpperCase(offsetText));
      Instant instant = local.toInstant(offset);
      return kind == Kind.INSTANT ? instant : new DateTime(instant, offset, zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("there is no such date, time or zone", e);
    }
  }

  @CanIgnoreReturnValue
  private static Matcher match(Pattern pattern, Kind kind, String text) {
    Matcher match = pattern.matcher(text);
    if (!match.matches()) {
      throw kind.mismatch();
    }
    return match;
  }
}
