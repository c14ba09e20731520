package dev.colonnade.jdbc;

import com.google.common.collect.ImmutableSet;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts between JDBC's values and types, and a store's. */
final class JdbcValues {
  private static final ImmutableSet<Class<?>> CLASSES =
      ImmutableSet.of(
          Object.class,
          String.class,
          BigDecimal.class,
          byte[].class,
          Date.class,
          Time.class,
          Timestamp.class);

  private JdbcValues() {}

  /** Returns whether getters and setters of this class are supported. */
  static boolean isValue(Class<?> type) {
    return CLASSES.contains(type) || (type.isPrimitive() && type != void.class);
  }

  static JDBCType typeOf(FieldType type) {
    return switch (type.kind()) {
      case INTEGER ->
          !type.spans(Long.MAX_VALUE)
              ? JDBCType.INTEGER
              : type.name().equals(FieldType.named("varint").name())
                  ? JDBCType.NUMERIC
                  : JDBCType.BIGINT;
      case DOUBLE -> JDBCType.DOUBLE;
      case FLOAT -> JDBCType.REAL;
      case DECIMAL, NUMBER -> JDBCType.DECIMAL;
      case TEXT -> JDBCType.VARCHAR;
      case BYTES -> JDBCType.VARBINARY;
      case BOOLEAN -> JDBCType.BOOLEAN;
      case INSTANT -> JDBCType.TIMESTAMP;
      case DATETIME -> JDBCType.TIMESTAMP_WITH_TIMEZONE;
      case DATE -> JDBCType.DATE;
      case UUID, INTERVAL, ARRAY, MAP, SCALAR, ANY -> JDBCType.OTHER;
    };
  }

  /** Returns the class of what {@code getObject} gives. */
  static Class<?> classOf(FieldType type) {
    return switch (typeOf(type)) {
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case DOUBLE -> Double.class;
      case REAL -> Float.class;
      case NUMERIC, DECIMAL -> type.kind() == Kind.DECIMAL ? BigDecimal.class : Number.class;
      case VARCHAR -> String.class;
      case VARBINARY -> byte[].class;
      case BOOLEAN -> Boolean.class;
      case TIMESTAMP -> Timestamp.class;
      case TIMESTAMP_WITH_TIMEZONE -> OffsetDateTime.class;
      case DATE -> Date.class;
      default -> type.kind() == Kind.UUID ? UUID.class : Object.class;
    };
  }

  /**
   * A calendar gives the zone of a date or of a time of day. A timestamp is an instant in any zone.
   */
  @SuppressWarnings("JavaUtilDate") // JDBC's own types
  static @Nullable Object fromJdbc(@Nullable Object value, @Nullable Calendar calendar) {
    if (value instanceof Timestamp time) {
      return time.toInstant();
    } else if (value instanceof java.util.Date old) {
      Instant instant = Instant.ofEpochMilli(old.getTime());
      ZonedDateTime there = instant.atZone(zoneOf(calendar));
      if (value instanceof Date date) {
        return calendar == null ? date.toLocalDate() : there.toLocalDate();
      }
      return value instanceof Time ? there.toLocalTime() : instant;
    }
    return value instanceof byte[] bytes ? Bytes.copyOf(bytes) : value;
  }

  private static ZoneId zoneOf(@Nullable Calendar calendar) {
    return calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
  }

  /**
   * Returns a value as a class. Only a double or a float is rounded.
   *
   * @throws InvalidInputException if it does not fit
   */
  static Object toJdbc(Object value, Class<?> type, @Nullable Calendar calendar) {
    if (type.isInstance(value)) {
      return value;
    } else if (type == String.class) {
      return Values.toText(value);
    } else if (value instanceof Boolean truth && Number.class.isAssignableFrom(type)) {
      return toJdbc(truth ? 1L : 0L, type, calendar);
    } else if (value instanceof String text
        && (Number.class.isAssignableFrom(type) || type == Boolean.class)) {
      return toJdbc(
          FieldType.named(type == Boolean.class ? "boolean" : "decimal").parse(text),
          type,
          calendar);
    } else if (value instanceof Number number
        && (type == Double.class || type == Float.class || type == Boolean.class)) {
      return type == Boolean.class
          ? (Object) (number.doubleValue() != 0)
          : type == Float.class ? (Object) number.floatValue() : (Object) number.doubleValue();
    } else if (type == Timestamp.class) {
      return Timestamp.from(
          value instanceof LocalDate date
              ? date.atStartOfDay(zoneOf(calendar)).toInstant()
              : Values.as(value, Instant.class));
    } else if (type == Date.class) {
      LocalDate date =
          value instanceof LocalDate plain
              ? plain
              : LocalDate.ofInstant(Values.as(value, Instant.class), zoneOf(calendar));
      return calendar == null
          ? Date.valueOf(date)
          : new Date(date.atStartOfDay(zoneOf(calendar)).toInstant().toEpochMilli());
    }
    return type == Time.class
        ? new Time(
            Values.as(value, LocalTime.class)
                .atDate(LocalDate.EPOCH)
                .atZone(zoneOf(calendar))
                .toInstant()
                .toEpochMilli())
        : Values.as(value, type);
  }
}
