package dev.colonnade.cql;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import dev.colonnade.internal.text.Wording;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which constants are values of which native types. */
final class Constants {
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");
  private static final Pattern ONE_TOKEN =
      Pattern.compile("(?i)-?\\d++(\\.\\d++)?|true|false|\\p{XDigit}{8}(-\\p{XDigit}++){4}");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))?"
              + " ?(?:[+-]\\d\\d(?::?\\d\\d)?|[A-Za-z][\\w/+:-]*)?");
  private static final Pattern TIME =
      Pattern.compile("([01]?\\d|2[0-3]):[0-5]?\\d:[0-5]?\\d(\\.\\d{1,9})?");

  /** An inet may be a host name, which the server resolves. */
  private static final Pattern HOST = Pattern.compile("[\\w.-]*[A-Za-z][\\w.-]*");

  private static final long NANOSECONDS_A_DAY = 86_400_000_000_000L;
  private static final Map<String, Integer> BITS =
      Map.of("tinyint", 8, "smallint", 16, "int", 32, "bigint", 64, "counter", 64, "timestamp", 64);

  private Constants() {}

  /** Returns whether the type takes this kind of literal, whatever its value. */
  static boolean hasFormOf(Term.Constant constant, CqlType type) {
    return type.kind() == CqlType.Kind.CUSTOM
        || switch (constant.form()) {
          case STRING -> type.is("text", "ascii", "inet", "date", "time", "timestamp");
          case INTEGER -> type.isNumber() || type.is("date", "time", "timestamp");
          case FLOAT -> type.is("decimal", "double", "float");
          case BOOLEAN -> type.is("boolean");
          case UUID -> type.is("uuid", "timeuuid");
          case HEX -> type.is("blob");
          case DURATION -> type.is("duration");
          case NULL -> true;
        };
  }

  /** Returns whether a constant is a value of the type. */
  static boolean fits(Term.Constant constant, CqlType type) {
    String text = constant.text();
    if (!hasFormOf(constant, type)) {
      return false;
    } else if (constant.isNull() || type.kind() == CqlType.Kind.CUSTOM) {
      return true;
    }
    Long number = INTEGER.matcher(text).matches() ? Longs.tryParse(text) : null;
    if (number != null && BITS.containsKey(type.name())) {
      return BigInteger.valueOf(number).bitLength() < BITS.get(type.name());
    }
    return switch (type.name()) {
      case "ascii" -> CharMatcher.ascii().matchesAllOf(text);
      case "blob" -> text.length() % 2 == 0;
      case "decimal" -> CharMatcher.inRange('0', '9').matchesAnyOf(text);
      case "timeuuid" -> UUID.fromString(text).version() == 1;
      case "inet" ->
          text.isEmpty() || InetAddresses.isInetAddress(text) || HOST.matcher(text).matches();
      case "date" ->
          number != null
              ? number >= 0 && number < 1L << Integer.SIZE
              : parses(LocalDate::parse, text);
      case "time" ->
          number != null ? number >= 0 && number < NANOSECONDS_A_DAY : TIME.matcher(text).matches();
      case "timestamp" -> isTimestamp(text);
      default -> !BITS.containsKey(type.name());
    };
  }

  private static boolean isTimestamp(String text) {
    Matcher parts = TIMESTAMP.matcher(text);
    return parts.matches()
        ? parses(DateTimeFormatter.ofPattern("yyyy-MM-dd")::parse, parts.group(1))
            && (parts.group(2) == null || parses(LocalTime::parse, parts.group(2)))
        : text.isEmpty() || text.equalsIgnoreCase("now");
  }

  private static boolean parses(Consumer<String> parser, String text) {
    try {
      parser.accept(text);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  /** Returns a constant without its quotes, or with them, if that leaves it one constant. */
  static Optional<String> requoted(Term term) {
    if (!(term instanceof Term.Constant constant)
        || !ONE_TOKEN.matcher(constant.text()).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        constant.form() == Term.Constant.Form.STRING
            ? constant.text()
            : Term.Constant.quote(constant.text()));
  }

  /** Says how a value of a type is written. */
  static String formOf(CqlType type) {
    return switch (type.kind()) {
      case LIST -> "a list such as [a, b]";
      case SET -> "a set such as {a, b}";
      case MAP -> "a map such as {key: value}";
      case TUPLE -> "a tuple such as (a, b)";
      case VECTOR ->
          "a list of " + Wording.count(type.dimension(), "value") + " in square brackets";
      case USER -> "its fields, as in {field: value}";
      case CUSTOM -> "a constant that its class reads";
      case NATIVE ->
          switch (type.name()) {
            case "text" -> "text in single quotes";
            case "ascii" -> "ASCII text in single quotes";
            case "blob" -> "pairs of hex digits, as in 0xCAFE";
            case "boolean" -> "true or false, with no quotes";
            case "date" -> "a date such as '2024-06-30'";
            case "time" -> "a time such as '14:30:00'";
            case "timestamp" -> "a time such as '2024-06-30 14:30:00Z'";
            case "duration" -> "a duration such as 1h30m, with no quotes";
            case "inet" -> "an address such as '10.0.0.1'";
            case "uuid" -> "a UUID with no quotes, or uuid()";
            case "timeuuid" -> "a version 1 UUID with no quotes, or now()";
            case "decimal", "double", "float" -> "a number with no quotes";
            default ->
                "a whole number"
                    + (BITS.containsKey(type.name())
                        ? " that fits " + BITS.get(type.name()) + " bits,"
                        : "")
                    + " with no quotes";
          };
    };
  }
}
