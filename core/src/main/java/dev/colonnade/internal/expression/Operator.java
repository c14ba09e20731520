package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an {@link Expr.Call} computes. */
public enum Operator {
  AND,
  OR,
  NOT,
  IS_NULL,
  /** Pairs of a condition and a result, then the result if none holds. */
  CASE,
  /** A value and a {@link ValueSet}. */
  IN,
  /** Makes a {@link ValueSet} of values, in the order of the call's type. */
  SET,
  /** As {@link #SET}, of the elements of one array. */
  SET_OF_ELEMENTS,
  /** Text and a {@link LikePattern}. */
  LIKE,
  /** Makes a {@link LikePattern} of text, and perhaps its escape character. */
  PATTERN,
  CONCAT,
  /** Takes a value as one of the call's type, as a write would. */
  CAST,
  COALESCE,
  /** Of the operands that are not null. */
  LEAST,
  GREATEST,
  ROUND,
  FLOOR,
  ABS,
  LOWER,
  UPPER,
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR;

  /** A bound on the zeros that rounding can be made to write. */
  private static final int MOST_DIGITS = 1000;

  /** Returns the operator that gives the start of a period. */
  public static Operator startOf(Bucket.Unit unit) {
    return valueOf(unit.name());
  }

  /** Returns whether it gives the start of a period. */
  public boolean isPeriod() {
    return compareTo(HOUR) >= 0;
  }

  @Nullable Object apply(Expr.Call call, Fields row, Context context) {
    List<Expr> operands = call.operands();
    return switch (this) {
      case AND, OR -> connect(operands, /* decisive= */ this == OR, row, context);
      case CASE -> choose(operands, row, context);
      case COALESCE ->
          operands.stream()
              .map(each -> each.evaluate(row, context))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      default -> {
        List<@Nullable Object> values = new ArrayList<>(operands.size());
        operands.forEach(operand -> values.add(operand.evaluate(row, context)));
        yield apply(values, call.type());
      }
    };
  }

  private static @Nullable Boolean connect(
      List<Expr> conditions, boolean decisive, Fields row, Context context) {
    Boolean result = !decisive;
    for (Expr condition : conditions) {
      Object value = condition.evaluate(row, context);
      if (value == null) {
        result = null;
      } else if (value.equals(decisive)) {
        return decisive;
      }
    }
    return result;
  }

  private static @Nullable Object choose(List<Expr> operands, Fields row, Context context) {
    int at = 0;
    while (at < operands.size() - 1 && !operands.get(at).holds(row, context)) {
      at += 2;
    }
    return operands.get(Math.min(at + 1, operands.size() - 1)).evaluate(row, context);
  }

  private @Nullable Object apply(List<@Nullable Object> values, FieldType type) {
    return switch (this) {
      case IS_NULL -> values.get(0) == null;
      case IN -> values.get(1) instanceof ValueSet set ? set.contains(values.get(0)) : null;
      case SET -> new ValueSet(new ValueOrder(type), values);
      case LEAST, GREATEST -> {
        ValueOrder order = new ValueOrder(type);
        yield values.stream()
            .filter(Objects::nonNull)
            .min(this == LEAST ? order : order.reversed())
            .orElse(null);
      }
      default ->
          values.contains(null)
              ? null
              : applyToKnown(
                  requireNonNull(values.get(0)),
                  values.size() > 1 ? values.get(1) : null,
                  values,
                  type);
    };
  }

  private Object applyToKnown(
      Object first, @Nullable Object second, List<@Nullable Object> all, FieldType type) {
    return switch (this) {
      case NOT -> first.equals(false);
      case SET_OF_ELEMENTS -> new ValueSet(new ValueOrder(type), (List<?>) first);
      case LIKE -> ((LikePattern) requireNonNull(second)).matches(text(first));
      case PATTERN -> LikePattern.parse(text(first), second == null ? null : text(second));
      case CONCAT ->
          all.stream().map(each -> Values.toText(requireNonNull(each))).collect(joining());
      case CAST -> type.accept(requireNonNull(Numbers.narrowFor(type, first)));
      case ROUND ->
          Numbers.round(number(first), second == null ? 0 : digits(second), RoundingMode.HALF_UP);
      case FLOOR -> Numbers.round(number(first), 0, RoundingMode.FLOOR);
      case ABS ->
          Numbers.apply(number(first), '*', Numbers.compare(number(first), 0L) < 0 ? -1L : 1L);
      case LOWER -> text(first).toLowerCase(Locale.ROOT);
      case UPPER -> text(first).toUpperCase(Locale.ROOT);
      default -> {
        ZonedDateTime start =
            Bucket.startOf(
                Bucket.Unit.valueOf(name()),
                first,
                second == null ? ZoneOffset.UTC : zone(text(second)));
        yield this == HOUR ? start.toInstant() : start.toLocalDate();
      }
    };
  }

  /** A field of type {@code any} may turn out to hold something else. */
  @CanIgnoreReturnValue
  public static Number number(Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw new InvalidInputException(
        "arithmetic needs a number, and this is " + Values.describe(value));
  }

  private static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw new InvalidInputException("text is needed, and this is " + Values.describe(value));
  }

  private static int digits(Object value) {
    if (value instanceof Long count && count >= -MOST_DIGITS && count <= MOST_DIGITS) {
      return count.intValue();
    }
    throw new InvalidInputException(
        "round takes from -"
            + MOST_DIGITS
            + " to "
            + MOST_DIGITS
            + " digits, not "
            + Values.describe(value));
  }

  /**
   * Returns the time zone of a name.
   *
   * @throws InvalidInputException if there is none
   */
  @CanIgnoreReturnValue
  public static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new InvalidInputException(
          "no time zone is named " + Values.describe(name),
          "write one such as 'Europe/Paris' or '+05:30'");
    }
  }
}
