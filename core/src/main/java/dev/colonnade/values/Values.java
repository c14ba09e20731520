package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Primitives;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns Java objects into the values that this package describes, and values into other forms. */
public final class Values {
  /** How deep arrays and maps may be nested in a field. */
  public static final int MAX_DEPTH = 64;

  private Values() {}

  /**
   * Returns the immutable value that {@code object} stands for: 5L for 5, {@code Bytes} for an
   * array of bytes.
   *
   * @throws InvalidInputException if there is none
   */
  public static Object of(Object object) {
    try {
      return normalize(object, 0);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "cannot store a " + object.getClass().getSimpleName() + ": " + e.getMessage());
    }
  }

  /** As {@link #of}, but null, and an empty {@code Optional}, stand for NULL. */
  public static @Nullable Object ofNullable(@Nullable Object object) {
    Object present = unwrap(object);
    return present == null ? null : of(present);
  }

  /** Returns what an {@code Optional} of any kind holds, or null; and any other object as it is. */
  public static @Nullable Object unwrap(@Nullable Object object) {
    if (object instanceof Optional<?> optional) {
      return optional.orElse(null);
    } else if (object instanceof OptionalInt optional) {
      return optional.isPresent() ? optional.getAsInt() : null;
    } else if (object instanceof OptionalLong optional) {
      return optional.isPresent() ? optional.getAsLong() : null;
    } else if (object instanceof OptionalDouble optional) {
      return optional.isPresent() ? optional.getAsDouble() : null;
    }
    return object;
  }

  private static Object normalize(Object object, int depth) {
    if (object instanceof Long
        || object instanceof BigDecimal
        || object instanceof Double
        || object instanceof Float
        || object instanceof Boolean
        || object instanceof UUID
        || object instanceof Bytes
        || object instanceof DateTime
        || object instanceof Interval
        || object instanceof Extension) {
      return object;
    } else if (object instanceof String text) {
      Comparators.UTF8.validate(text);
      return text;
    } else if (object instanceof Integer || object instanceof Short || object instanceof Byte) {
      return ((Number) object).longValue();
    } else if (object instanceof Instant || object instanceof LocalDate) {
      return depth == 0 ? object : inTuple(object);
    } else if (object instanceof BigInteger n) {
      return narrow(n);
    } else if (object instanceof byte[] bytes) {
      return Bytes.copyOf(bytes);
    } else if (object instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return Bytes.copyOf(bytes);
    } else if (object instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (object instanceof InetAddress address) {
      return InetAddresses.toAddrString(address);
    } else if (object instanceof Enum<?> constant) {
      return constant.name();
    } else if (object instanceof ZonedDateTime time) {
      return DateTime.of(time);
    } else if (object instanceof OffsetDateTime time) {
      return DateTime.of(time.toZonedDateTime());
    } else if (object instanceof Duration duration) {
      return Interval.of(duration);
    } else if (object instanceof Period period) {
      return Interval.of(period);
    } else if (object instanceof Collection<?> elements) {
      int inside = deeper(depth);
      List<@Nullable Object> copy = new ArrayList<>(elements.size());
      elements.forEach(element -> copy.add(normalizeNullable(element, inside)));
      return Collections.unmodifiableList(copy);
    } else if (object instanceof Map<?, ?> entries) {
      int inside = deeper(depth);
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach(
          (k, v) -> copy.put(normalizeNullable(k, inside), normalizeNullable(v, inside)));
      return Collections.unmodifiableMap(copy);
    }
    throw new IllegalArgumentException("no field type holds a " + object.getClass().getName());
  }

  private static @Nullable Object normalizeNullable(@Nullable Object object, int depth) {
    Object present = unwrap(object);
    return present == null ? null : normalize(present, depth);
  }

  /**
   * Returns {@code value} as a {@code type}, where nothing is lost by it: a {@code Long} as an
   * {@code int} that holds it, a {@code DateTime} as an {@code Instant}, text as an enum constant.
   *
   * @throws InvalidInputException otherwise
   */
  public static <T> T as(Object value, Class<T> type) {
    return type.isInstance(value) ? type.cast(value) : converted(value, type);
  }

  private static <T> T converted(Object value, Class<T> type) {
    Class<T> boxed = Primitives.wrap(type);
    try {
      return boxed.cast(boxed.isInstance(value) ? value : convert(value, boxed));
    } catch (ArithmeticException | IllegalArgumentException | ClassCastException e) {
      throw new InvalidInputException(describe(value) + " does not fit " + type.getSimpleName());
    }
  }

  private static Object convert(Object value, Class<?> type) {
    if (value instanceof Number number) {
      return convertNumber(number, type);
    } else if (value instanceof Bytes bytes) {
      return type == ByteBuffer.class ? ByteBuffer.wrap(bytes.toByteArray()) : bytes.toByteArray();
    } else if (value instanceof String name && type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(name))
          .findFirst()
          .orElseThrow(IllegalArgumentException::new);
    } else if (value instanceof String text && type == LocalTime.class) {
      return LocalTime.parse(ParsedText.TIME.canonical(text));
    } else if (value instanceof String text && type == InetAddress.class) {
      return InetAddresses.forString(text);
    } else if (value instanceof List<?> list) {
      return Collections.unmodifiableSet(new LinkedHashSet<>(list));
    } else if (value instanceof Interval interval) {
      try {
        String text = interval.toString();
        return type == Period.class ? Period.parse(text) : Duration.parse(text);
      } catch (DateTimeParseException e) {
        throw new IllegalArgumentException(e);
      }
    } else if (untyped(value) instanceof DateTime time) {
      if (type == Instant.class) {
        return time.instant();
      } else if (type == OffsetDateTime.class) {
        return time.toOffsetDateTime();
      } else if (type == LocalDate.class) {
        return Kind.DATE.coerce(time);
      }
      return type == ZonedDateTime.class ? time.toZonedDateTime() : time;
    }
    return value;
  }

  private static Object convertNumber(Number number, Class<?> type) {
    if (type == Double.class) {
      return Kind.DOUBLE.coerce(number);
    } else if (type == Float.class) {
      return Kind.FLOAT.coerce(number);
    }
    BigDecimal exact = toDecimal(number);
    if (type == Integer.class) {
      return exact.intValueExact();
    } else if (type == Long.class) {
      return exact.longValueExact();
    } else if (type == Short.class) {
      return exact.shortValueExact();
    } else if (type == Byte.class) {
      return exact.byteValueExact();
    }
    return type == BigInteger.class ? exact.toBigIntegerExact() : exact;
  }

  /**
   * Returns a number as a decimal; a double, as the digits that it prints as.
   *
   * @throws IllegalArgumentException for NaN and the infinities
   */
  public static BigDecimal toDecimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof Long n) {
      return BigDecimal.valueOf(n);
    } else if (number instanceof BigInteger n) {
      return new BigDecimal(n);
    }
    checkArgument(Double.isFinite(number.doubleValue()), "it is not a finite number");
    return new BigDecimal(number.toString());
  }

  /** Returns the text of a value that is no array or map, which {@link FieldType#parse} reads. */
  public static String toText(Object value) {
    // Only an exponent can keep a negative scale.
    return value instanceof BigDecimal d && d.scale() >= 0 ? d.toPlainString() : value.toString();
  }

  /** Returns a value as a statement would write it: {@code 'it''s'}, {@code [1, NULL]}. */
  public static String toLiteral(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof List<?> list) {
      return list.stream().map(Values::toLiteral).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> toLiteral(entry.getKey()) + ": " + toLiteral(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    boolean bare = value instanceof Number || value instanceof Boolean || value instanceof Bytes;
    return bare ? toText(value) : "'" + toText(value).replace("'", "''") + "'";
  }

  /** Returns {@link #toLiteral}, shortened for a message. */
  public static String describe(@Nullable Object value) {
    // A refused decimal can have an exponent far too large to print out in zeros.
    return Wording.excerpt(value instanceof BigDecimal ? value.toString() : toLiteral(value));
  }

  /** Returns the value as a field with no declared type holds it: times become datetimes. */
  static Object untyped(Object value) {
    Object stored = inTuple(value);
    return stored instanceof Instant far ? DateTime.of(far) : stored;
  }

  /** Like {@link #untyped}, but a time that is beyond any datetime becomes an instant. */
  static Object inTuple(Object value) {
    Object time =
        value instanceof LocalDate date ? date.atStartOfDay(ZoneOffset.UTC).toInstant() : value;
    return time instanceof Instant instant && DateTime.holds(instant) ? DateTime.of(instant) : time;
  }

  static Object narrow(BigInteger n) {
    return n.bitLength() < Long.SIZE ? (Object) n.longValue() : n;
  }

  static int deeper(int depth) {
    checkArgument(depth < MAX_DEPTH, "it is nested more than %s deep", MAX_DEPTH);
    return depth + 1;
  }
}
