package dev.colonnade.values;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a family's values.
 *
 * @param open whether a tuple may have further fields, which have no name and no type
 * @param fieldCount the exact number of fields that a tuple must have, or 0 for any
 */
public record TupleFormat(List<Field> fields, boolean open, int fieldCount) {
  /** The format of columns that have no value. */
  public static final TupleFormat NONE = of(List.of());

  /** The format that takes any tuple. */
  public static final TupleFormat ANY = new TupleFormat(List.of(), true, 0);

  /** In the values given to {@link #tupleOf}, stands for a field that the write left out. */
  public static final Object OMITTED = new Object();

  /**
   * Checks the count.
   *
   * @throws InvalidInputException if no tuple could have {@code fieldCount} fields
   */
  public TupleFormat {
    fields = new FieldList(fields);
    if (fieldCount != 0 && (fieldCount < fields.size() || (!open && fieldCount > fields.size()))) {
      throw new InvalidInputException(
          "field_count is "
              + fieldCount
              + ", but VALUE has "
              + Wording.count(fields.size(), "field"),
          fieldCount > fields.size()
              ? "end VALUE with ... to admit unnamed fields"
              : "field_count cannot be less than that",
          "field_count");
    }
  }

  /** Returns the format that has these fields, and admits no others. */
  public static TupleFormat of(List<Field> fields) {
    return new TupleFormat(fields, false, 0);
  }

  /** Returns the format with other named fields. Its count goes if their number is another. */
  public TupleFormat withFields(List<Field> others) {
    return new TupleFormat(others, open, others.size() == fields.size() ? fieldCount : 0);
  }

  /**
   * Returns the position of the field of this name.
   *
   * @throws InvalidInputException if there is none
   */
  public int indexOf(String name) {
    int index = ((FieldList) fields).positionOf(name);
    if (index < 0) {
      throw new InvalidInputException(
          "the tuple has no field '" + name + "'",
          Wording.suggest(name, Lists.transform(fields, Field::name)),
          name);
    }
    return index;
  }

  /**
   * Builds the tuple that a write of {@code values} stores. Fields that are {@link #OMITTED}, or
   * missing from the end, take their defaults; those that have none take no bytes if they are last.
   *
   * @throws InvalidInputException if the values do not fit this format
   */
  public Tuple tupleOf(List<? extends @Nullable Object> values) {
    List<@Nullable Object> stored = new ArrayList<>(Math.max(fields.size(), values.size()));
    int size = 0;
    for (int i = 0; i < fields.size() || i < values.size(); i++) {
      Object given = i < values.size() ? values.get(i) : OMITTED;
      if (i >= fields.size()) {
        stored.add(Values.ofNullable(given));
      } else {
        Field field = fields.get(i);
        stored.add(field.accept(given == OMITTED ? field.defaultValue() : given));
      }
      if (given != OMITTED || stored.get(i) != null) {
        size = i + 1;
      }
    }
    checkSize(size);
    return Tuple.encode(stored.subList(0, size), this);
  }

  /**
   * Returns the tuple that a write of {@code tuple} stores. One that was made from Java values is
   * converted as by {@link #tupleOf}. One that was made from bytes must already have the right
   * types, and keeps its bytes but for defaults and for doubles, which always become 64-bit.
   *
   * @throws InvalidInputException if the tuple does not fit this format
   */
  public Tuple conform(Tuple tuple) {
    if (!tuple.isEncoded()) {
      return tupleOf(tuple.toList());
    }
    byte[] bytes = tuple.toBytes();
    ValueReader in = new ValueReader(bytes, 0, bytes.length);
    int given = in.readSize();
    List<byte[]> parts = new ArrayList<>();
    int size = given;
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (i < given) {
        int start = in.position();
        Object value = checkNext(field, in);
        boolean widen = field.type().kind() == Kind.DOUBLE && value != null;
        parts.add(
            widen
                ? ValueWriter.encode(field.accept(value))
                : Arrays.copyOfRange(bytes, start, in.position()));
      } else {
        parts.add(ValueWriter.encode(field.accept(field.defaultValue())));
        size = field.defaultValue() == null ? size : i + 1;
      }
    }
    int count = size;
    checkSize(count);
    return Tuple.ofChecked(
        ValueWriter.toBytes(
            out -> {
              out.packArrayHeader(count);
              for (byte[] part : Iterables.limit(parts, count)) {
                out.writePayload(part);
              }
              out.writePayload(bytes, in.position(), bytes.length - in.position());
            }),
        this);
  }

  /**
   * Checks a stored tuple, to which no default is applied.
   *
   * @throws InvalidInputException if it does not fit this format
   */
  public void check(Tuple tuple) {
    byte[] bytes = Tuple.fromBytes(tuple.toBytes()).toBytes();
    ValueReader in = new ValueReader(bytes, 0, bytes.length);
    int size = in.readSize();
    checkSize(size);
    for (int i = 0; i < fields.size(); i++) {
      if (i < size) {
        checkNext(fields.get(i), in);
      } else {
        fields.get(i).accept(null);
      }
    }
  }

  @CanIgnoreReturnValue
  private static @Nullable Object checkNext(Field field, ValueReader in) {
    boolean signedMarker = in.atSignedInteger();
    Object value = field.type().elements().isPresent() ? in.read() : in.skim();
    if (value == null) {
      return field.accept(null);
    }
    try {
      field.type().checkStored(value, signedMarker);
      return value;
    } catch (InvalidInputException e) {
      throw field.blame(e);
    }
  }

  private void checkSize(int size) {
    if (!open && size > fields.size()) {
      throw new InvalidInputException(
          "the tuple has " + Wording.count(size, "field") + ", but VALUE has " + fields.size(),
          "end VALUE with ... to admit unnamed fields");
    } else if (fieldCount != 0 && size != fieldCount) {
      throw new InvalidInputException(
          "the tuple has " + Wording.count(size, "field") + ", but field_count is " + fieldCount,
          "a NULL counts as a field; one that is left out does not");
    }
  }
}
