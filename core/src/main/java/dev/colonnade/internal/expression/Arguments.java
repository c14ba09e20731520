package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of the operands of one call. A field of type {@code any} may turn out to hold
 * anything, so a getter throws {@link InvalidInputException} if its value is of another kind.
 */
final class Arguments {
  private final Expr.Call call;
  private final @Nullable Object[] values;

  Arguments(Expr.Call call, @Nullable Object[] values) {
    this.call = call;
    this.values = values;
  }

  /** Returns the type of the result. */
  FieldType type() {
    return call.type();
  }

  FieldType typeOf(int index) {
    return call.operands().get(index).type();
  }

  boolean has(int index) {
    return index < values.length;
  }

  List<@Nullable Object> all() {
    return Arrays.asList(values);
  }

  Object get(int index) {
    return requireNonNull(values[index]);
  }

  Number number(int index) {
    return Numbers.of(get(index));
  }

  double real(int index) {
    return Numbers.toDouble(number(index));
  }

  long whole(int index) {
    return Numbers.wholeOf(get(index));
  }

  String text(int index) {
    return as(String.class, "text", index);
  }

  Interval interval(int index) {
    return (Interval) get(index);
  }

  /** Returns the zone that an argument names, or UTC if it is left out. */
  ZoneId zone(int index) {
    return has(index) ? Operator.zone(text(index)) : ZoneOffset.UTC;
  }

  List<?> list(int index) {
    return as(List.class, "a list or a set", index);
  }

  Map<?, ?> map(int index) {
    return as(Map.class, "a map", index);
  }

  private <T> T as(Class<T> kind, String noun, int index) {
    if (!kind.isInstance(values[index])) {
      throw new InvalidInputException(
          noun + " is needed, and this is " + Values.describe(values[index]));
    }
    return kind.cast(values[index]);
  }
}
