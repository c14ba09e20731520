package dev.colonnade.internal.expression;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What SQL's CAST does. Where databases differ, it does what PostgreSQL does. */
public final class Casts {
  private static final ImmutableSet<String> TRUE =
      ImmutableSet.of("t", "true", "y", "yes", "on", "1");
  private static final ImmutableSet<String> FALSE =
      ImmutableSet.of("f", "false", "n", "no", "off", "0");

  private Casts() {}

  /** Returns whether some values of one type convert to the other. */
  public static boolean exists(FieldType from, FieldType to) {
    Kind source = from.kind();
    Kind target = to.kind();
    if (source == Kind.ANY || target == Kind.ANY) {
      return true;
    } else if (!Parameter.SINGLE.takes(from) || !Parameter.SINGLE.takes(to)) {
      return source == target || (target == Kind.TEXT && !to.isParsedText());
    } else if (Types.isTimeOfDay(to)) {
      return source.takesText() || (Bucket.appliesTo(from) && source != Kind.DATE);
    }
    return source == target
        || source.takesText()
        || target.takesText()
        || (source.isNumeric() && target.isNumeric())
        || (source == Kind.INTEGER && (target == Kind.BOOLEAN || target == Kind.INSTANT))
        || (source == Kind.BOOLEAN && target == Kind.INTEGER)
        || (Bucket.appliesTo(from) && target.isTemporal());
  }

  /**
   * Returns a value as one of a type.
   *
   * @throws InvalidInputException if it has no such value
   */
  public static Object convert(Object value, FieldType type) {
    Kind kind = type.kind();
    boolean isTime =
        value instanceof Temporal
            || value instanceof DateTime
            || (value instanceof UUID id && id.version() == 1);
    if (value instanceof String text) {
      return kind.takesText() ? type.accept(text) : parse(text.strip(), type);
    } else if (isTime && Types.isTimeOfDay(type)) {
      return type.accept(TimeFunctions.local(value, ZoneOffset.UTC).toLocalTime());
    } else if (kind == Kind.TEXT) {
      boolean isCollection = value instanceof List || value instanceof Map;
      return type.accept(isCollection ? Values.toLiteral(value) : Values.toText(value));
    } else if (isTime && kind == Kind.DATE) {
      return type.accept(TimeFunctions.local(value, ZoneOffset.UTC).toLocalDate());
    } else if (isTime && kind.isTemporal() && value instanceof UUID) {
      return type.accept(Bucket.timeOf(value));
    } else if (kind == Kind.INTEGER && value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (kind == Kind.INTEGER && value instanceof Number number && Numbers.isFinite(number)) {
      RoundingMode mode = Numbers.isExact(number) ? RoundingMode.HALF_UP : RoundingMode.HALF_EVEN;
      return type.accept(Values.toDecimal(number).setScale(0, mode).toBigInteger());
    } else if (kind == Kind.BOOLEAN && value instanceof Number number) {
      return Numbers.compare(number, 0L) != 0;
    }
    return type.accept(value);
  }

  private static Object parse(String text, FieldType type) {
    return switch (type.kind()) {
      case INTERVAL -> Intervals.parse(text);
      case BOOLEAN -> {
        String word = Ascii.toLowerCase(text);
        yield TRUE.contains(word) || FALSE.contains(word) ? TRUE.contains(word) : type.parse(text);
      }
      // The date of a time is the one that is written, whatever its offset.
      case DATE -> type.parse(text.replaceFirst("(?<=\\d)[Tt ]\\d\\d:\\d\\d.*", ""));
      default -> type.parse(text);
    };
  }

  /** Rounds a number to {@code scale} digits after the point, of {@code precision} in all. */
  static BigDecimal fit(Number number, long precision, long scale) {
    BigDecimal rounded = Values.toDecimal(number).setScale((int) scale, RoundingMode.HALF_UP);
    if (rounded.signum() != 0 && rounded.precision() > precision) {
      throw new InvalidInputException(
          Values.describe(number) + " does not fit DECIMAL(" + precision + ", " + scale + ")");
    }
    return rounded;
  }
}
