package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The sort of value that a {@link FieldType} holds, whatever its range or order. */
public enum Kind {
  /** A {@code Long}, or a {@code BigInteger} beyond that range. */
  INTEGER("a whole number", Long.class, BigInteger.class),
  /** A {@code Double}. */
  DOUBLE("a number", Double.class),
  /** A {@code Float}. */
  FLOAT("a number", Float.class),
  /** A {@code BigDecimal}. */
  DECIMAL("a number", BigDecimal.class),
  /** A {@code String}. */
  TEXT("text", String.class),
  /** {@link Bytes}. */
  BYTES("bytes, as in 0xCAFE", Bytes.class),
  /** A {@code Boolean}. */
  BOOLEAN("true or false", Boolean.class),
  /** A {@code UUID}. */
  UUID("a UUID, as in 123e4567-e89b-12d3-a456-426614174000", UUID.class),
  /** A {@link DateTime}. */
  DATETIME("a time, as in 2010-12-31T08:00:00Z", DateTime.class),
  /** An {@code Instant}. */
  INSTANT("a time, as in 2010-12-31T08:00:00Z", Instant.class),
  /** A {@code LocalDate}. */
  DATE("a date, as in 2010-12-31", LocalDate.class),
  /** An {@link Interval}. */
  INTERVAL("a duration, as in P1DT12H", Interval.class),
  /** A {@code List}. */
  ARRAY("an array", List.class),
  /** A {@code Map}. */
  MAP("a map", Map.class),
  /** An integer, double, float or decimal. */
  NUMBER("a number", Number.class),
  /** Anything but an array or a map. */
  SCALAR(
      "a single value",
      Number.class,
      String.class,
      Bytes.class,
      Boolean.class,
      UUID.class,
      DateTime.class,
      Interval.class),
  /** Anything. */
  ANY("any value", Object.class);

  private final String expected;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final Class<?>[] classes;

  Kind(String expected, Class<?>... classes) {
    this.expected = expected;
    this.classes = classes;
  }

  /** Returns whether the values are numbers. */
  public boolean isNumeric() {
    return this == INTEGER || this == DOUBLE || this == FLOAT || this == DECIMAL || this == NUMBER;
  }

  /** Returns whether the values are dates or times. */
  public boolean isTemporal() {
    return this == DATETIME || this == INSTANT || this == DATE;
  }

  /** Returns whether text is a value as it stands, with no need to be parsed. */
  public boolean takesText() {
    return this == TEXT || this == SCALAR || this == ANY;
  }

  /** Returns whether each value has to say what it is: number, scalar and any. */
  public boolean isDynamic() {
    return this == NUMBER || this == SCALAR || this == ANY;
  }

  /** Returns the kind that is exactly the values of class {@code type}, if there is one. */
  static Optional<Kind> of(Class<?> type) {
    return Stream.of(values())
        .filter(kind -> !kind.isDynamic() && List.of(kind.classes).contains(type))
        .findFirst();
  }

  boolean holds(Object value) {
    for (Class<?> type : classes) {
      if (type == value.getClass() || type.isInstance(value)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a stored value of kind {@code other} reads as an equal one of this kind. */
  boolean includes(Kind other) {
    return other == this
        || switch (this) {
          case ANY -> other != DATE;
          case SCALAR -> other != DATE && other != ARRAY && other != MAP && other != ANY;
          case NUMBER -> other.isNumeric();
          case DOUBLE -> other == FLOAT || other == INTEGER;
          case DATETIME -> other == INSTANT;
          default -> false;
        };
  }

  /** Converts a normalized value to this kind, where a caller could only have meant that. */
  Object coerce(Object value) {
    if (this != ANY && holds(value)) {
      return value;
    }
    Object converted = convert(value);
    if (!holds(converted)) {
      // A statement reads text as these, so only a program offers them text.
      boolean isUnparsed =
          value instanceof String && (this == UUID || this == INTERVAL || isTemporal());
      throw isUnparsed
          ? new IllegalArgumentException(
              "expected a Java " + classes[0].getSimpleName() + ", not a String")
          : mismatch();
    }
    return converted;
  }

  private Object convert(Object value) {
    if (value instanceof Number number) {
      return switch (this) {
        case DECIMAL -> Values.toDecimal(number);
        case DOUBLE -> inRange(number.doubleValue(), number);
        case FLOAT -> inRange(number.floatValue(), number);
        // As in CQL, an integer is a time in milliseconds.
        case INSTANT -> number instanceof Long millis ? Instant.ofEpochMilli(millis) : number;
        default -> number;
      };
    }
    if (value instanceof Instant far && this == DATE && !DateTime.holds(far)) {
      checkArgument(far.truncatedTo(ChronoUnit.DAYS).equals(far), "a date has no time of day");
      return LocalDate.ofEpochDay(far.getEpochSecond() / 86_400);
    }
    Object untyped = Values.untyped(value);
    if (untyped instanceof DateTime time && this == INSTANT) {
      return time.instant();
    } else if (untyped instanceof DateTime time && this == DATE) {
      OffsetDateTime local = time.toOffsetDateTime();
      checkArgument(local.toLocalTime().equals(LocalTime.MIDNIGHT), "a date has no time of day");
      return local.toLocalDate();
    }
    return untyped;
  }

  /** Rounding may lose digits, but may not make a number infinite, or zero. */
  private static Number inRange(Number rounded, Number original) {
    boolean wasInfinite =
        (original instanceof Double || original instanceof Float)
            && Double.isInfinite(original.doubleValue());
    boolean wasZero =
        original instanceof BigDecimal exact ? exact.signum() == 0 : original.doubleValue() == 0;
    checkArgument(wasInfinite || !Double.isInfinite(rounded.doubleValue()), "it is too large");
    checkArgument(wasZero || rounded.doubleValue() != 0, "it is too close to zero");
    return rounded;
  }

  IllegalArgumentException mismatch() {
    return new IllegalArgumentException("expected " + expected);
  }
}
