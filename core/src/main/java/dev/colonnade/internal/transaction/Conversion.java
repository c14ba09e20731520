package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes records of one layout into those of another, and refuses to change a value. Immutable. */
public final class Conversion {
  private final TableChange change;
  private final Layout target;
  private final List<Field> fields;

  /** For each named field, its position in an old record, or -1. */
  private final int[] sources;

  /** From this position on all fields are new, and give names to the first of the unnamed. */
  private final int firstNamed;

  /** {@code target} has the layout that the change wants. */
  public Conversion(TableChange change, Layout target) {
    this.change = change;
    this.target = target;
    this.fields = TableChange.namedIn(change.wanted());
    this.sources =
        fields.stream()
            .map(change::sourceOf)
            .mapToInt(source -> source.map(each -> change.old().indexOf(each.name())).orElse(-1))
            .toArray();
    int first = sources.length;
    while (first > target.identitySize() && sources[first - 1] < 0) {
      first--;
    }
    this.firstNamed = first;
  }

  /**
   * Returns a value as a field of another type would take it. Text and other values convert both
   * ways.
   */
  public static @Nullable Object convert(@Nullable Object value, Field field) {
    FieldType type = field.type();
    if (value instanceof String text && type.kind() != Kind.TEXT) {
      try {
        return type.parse(text);
      } catch (InvalidInputException e) {
        throw field.blame(e);
      }
    }
    boolean toText =
        type.kind() == Kind.TEXT
            && value != null
            && !(value instanceof List || value instanceof Map);
    return toText ? Values.toText(requireNonNull(value)) : Numbers.narrowFor(type, value);
  }

  /**
   * Returns an old record in the new layout.
   *
   * @throws InvalidInputException if it does not fit
   */
  public EncodedRecord of(StoredRecord record) {
    List<?> unnamed =
        change.old().format().open()
                && record.get(change.old().fields().size() - 1) instanceof List<?> all
            ? all
            : List.of();
    int taken = Math.min(unnamed.size(), fields.size() - firstNamed);
    List<@Nullable Object> values = new ArrayList<>(fields.size() + 1);
    for (int i = 0; i < fields.size(); i++) {
      values.add(
          i >= firstNamed && i - firstNamed < taken
              ? unnamed.get(i - firstNamed)
              : valueOf(i, record));
    }
    if (taken < unnamed.size()) {
      values.add(unnamed.subList(taken, unnamed.size()));
    }
    return target.encode(values, 0);
  }

  private @Nullable Object valueOf(int position, StoredRecord record) {
    Field field = fields.get(position);
    int source = sources[position];
    Object value = source < 0 ? change.fills().get(field.name()) : record.get(source);
    if (value == null) {
      boolean wasLeftOut =
          source < 0 || source - record.layout().identitySize() >= record.value().size();
      return wasLeftOut && field.defaultValue() == null ? TupleFormat.OMITTED : null;
    } else if (source < 0 || field.type().equals(change.old().fields().get(source).type())) {
      return value;
    }
    Object converted = requireNonNull(field.accept(convert(value, field)));
    if (!isSame(value, converted)) {
      throw field.blame(
          new InvalidInputException(
              Values.describe(value) + " would become " + Values.describe(converted)));
    }
    return converted;
  }

  /** A conversion may round a number or a time, and a set may merge the elements of a list. */
  private static boolean isSame(@Nullable Object value, @Nullable Object converted) {
    if (value instanceof Number a && converted instanceof Number b) {
      boolean isFinite = Numbers.isExact(a) || Double.isFinite(a.doubleValue());
      return !isFinite || !Collections.disjoint(readingsOf(a), readingsOf(b));
    } else if (value instanceof DateTime time && converted instanceof Instant instant) {
      return time.instant().equals(instant);
    } else if (value instanceof Map<?, ?> a && converted instanceof Map<?, ?> b) {
      return a.size() == b.size();
    }
    return !(value instanceof List<?> a && converted instanceof List<?> b) || a.size() == b.size();
  }

  /** A binary fraction stands for its shortest decimal, and for its exact one. */
  private static List<BigDecimal> readingsOf(Number number) {

    return Stream.of(
            Values.toDecimal(number),
            Numbers.isExact(number)
                ? Values.toDecimal(number)
                : new BigDecimal(number.doubleValue()))
        .map(BigDecimal::stripTrailingZeros)
        .toList();
  }
}
