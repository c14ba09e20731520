package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The value of a column: an immutable list of fields, any of which may be null.
 *
 * <pre>{@code
 * row.put(ColumnKey.of("Marie"), Tuple.of(new BigDecimal("17.50"), "well done"));
 * BigDecimal grade = row.get(ColumnKey.of("Marie")).orElseThrow().value().getDecimal("grade");
 * }</pre>
 *
 * <p>A tuple that was read from a store knows its fields' names, and decodes a field only when
 * asked for it. Two tuples are equal if they hold the same values, wherever they came from; as for
 * {@code BigDecimal}, 1.0 is not 1.00, and neither is the integer 1.
 */
public final class Tuple {
  /** The most bytes that a tuple may take. */
  public static final int MAX_BYTES = 8 << 20;

  private static final Tuple EMPTY = new Tuple(List.of(), TupleFormat.ANY);

  private final TupleFormat format;

  /** The fields, if this tuple was made from Java values or has been decoded. */
  private final @Nullable Object @Nullable [] values;

  /** Its MessagePack, unless it was made from Java values. Other data may follow in the array. */
  private final byte @Nullable [] bytes;

  /** Whether other data may follow. */
  private final boolean trailed;

  Tuple(List<@Nullable Object> values, TupleFormat format) {
    this(format, values.toArray(), null, false);
  }

  Tuple(
      TupleFormat format,
      @Nullable Object @Nullable [] values,
      byte @Nullable [] bytes,
      boolean trailed) {
    this.format = format;
    this.values = values;
    this.bytes = bytes;
    this.trailed = trailed;
  }

  /** Returns the value of a column that has none. */
  public static Tuple empty() {
    return EMPTY;
  }

  /**
   * Returns a tuple of these fields. A write converts them to the family's types.
   *
   * @throws InvalidInputException if a field is of a class that no type holds
   */
  public static Tuple of(@Nullable Object... fields) {
    return copyOf(Arrays.asList(fields));
  }

  /** As {@link #of}, with the fields in a list. */
  public static Tuple copyOf(List<? extends @Nullable Object> fields) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (Object field : fields) {
      values.add(Values.ofNullable(field));
    }
    return new Tuple(Collections.unmodifiableList(values), TupleFormat.ANY);
  }

  /**
   * Returns the tuple that is this MessagePack array. A write checks its types and converts
   * nothing.
   *
   * @throws InvalidInputException if the bytes are not exactly one well-formed array within the
   *     limits
   */
  public static Tuple fromBytes(byte[] messagePack) {
    checkLength(messagePack.length);
    byte[] copy = messagePack.clone();
    try {
      checkArgument(endOf(copy, 0, copy.length) == copy.length, "more bytes follow the array");
    } catch (IllegalArgumentException e) {
      throw malformed(e);
    }
    return ofChecked(copy, TupleFormat.ANY);
  }

  static Tuple stored(byte[] payload, TupleFormat format) {
    return new Tuple(format, null, payload, /* trailed= */ true);
  }

  static Tuple encode(List<@Nullable Object> values, TupleFormat format) {
    try {
      return ofChecked(ValueWriter.encode(values), format);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "a tuple cannot hold " + Values.describe(values) + ": " + e.getMessage());
    }
  }

  static Tuple ofChecked(byte[] bytes, TupleFormat format) {
    checkLength(bytes.length);
    return new Tuple(format, null, bytes, /* trailed= */ false);
  }

  /** Checks the tuple that starts at {@code start}, and returns where it ends. */
  private static int endOf(byte[] bytes, int start, int limit) {
    ValueReader in = new ValueReader(bytes, start, limit);
    for (int left = in.readSize(); left > 0; left--) {
      in.skim();
    }
    return in.position();
  }

  static InvalidInputException malformed(IllegalArgumentException e) {
    return new InvalidInputException("the tuple is malformed: " + e.getMessage());
  }

  private static void checkLength(int length) {
    if (length > MAX_BYTES) {
      throw new InvalidInputException(
          "the tuple takes " + Wording.count(length, "byte") + "; the limit is 8 MiB",
          "split the value over several columns");
    }
  }

  /** Returns the number of fields, which does not count those left out at the end. */
  public int size() {
    return values != null ? values.length : decoding(ValueReader::readSize);
  }

  /**
   * Returns the field at {@code index}, from 0. A declared field that was left out is null.
   *
   * @throws IndexOutOfBoundsException if there is no such field
   */
  public @Nullable Object get(int index) {
    if (values != null) {
      return index >= values.length && index < format.fields().size() ? null : values[index];
    }
    return decoding(
        in -> {
          int size = in.readSize();
          Objects.checkIndex(index, Math.max(size, format.fields().size()));
          for (int i = 0; i < index && index < size; i++) {
            in.moveTo(in.endOf(in.position()));
          }
          return index < size ? read(index, in) : null;
        });
  }

  /**
   * Returns the field of this name.
   *
   * @throws InvalidInputException if there is none
   */
  public @Nullable Object get(String name) {
    return get(format.indexOf(name));
  }

  /**
   * Returns a field that is not null as a {@code type}: see {@link Values#as}.
   *
   * @throws InvalidInputException if it is null or does not fit
   */
  public <T> T get(int index, Class<T> type) {
    Object value = get(index);
    if (value == null) {
      throw new InvalidInputException(describeField(index) + " is null", "get(…) returns nulls");
    }
    try {
      return Values.as(value, type);
    } catch (InvalidInputException e) {
      throw e.at(describeField(index));
    }
  }

  private String describeField(int index) {
    return "field '"
        + (index < format.fields().size() ? format.fields().get(index).name() : index)
        + "'";
  }

  /** As {@link #get(int, Class)}, by name. */
  public <T> T get(String name, Class<T> type) {
    return get(format.indexOf(name), type);
  }

  /** Short for {@code get(name, String.class)}. */
  public String getString(String name) {
    return get(name, String.class);
  }

  /** Short for {@code get(name, Long.class)}. */
  public long getLong(String name) {
    return get(name, Long.class);
  }

  /** Short for {@code get(name, BigDecimal.class)}. */
  public BigDecimal getDecimal(String name) {
    return get(name, BigDecimal.class);
  }

  /** Returns a copy in which the field at {@code index} is {@code value}. */
  public Tuple with(int index, @Nullable Object value) {
    List<@Nullable Object> copy = new ArrayList<>(toList());
    Objects.checkIndex(index, Math.max(copy.size(), format.fields().size()));
    // Fields that were left out read as null, and must not now take their defaults.
    while (copy.size() < format.fields().size()) {
      copy.add(null);
    }
    copy.set(index, Values.ofNullable(value));
    return new Tuple(Collections.unmodifiableList(copy), format);
  }

  /** Returns a copy in which the field of this name is {@code value}. */
  public Tuple with(String name, @Nullable Object value) {
    return with(format.indexOf(name), value);
  }

  /** Returns all {@link #size} fields. */
  public List<@Nullable Object> toList() {
    return Collections.unmodifiableList(Arrays.asList(values != null ? values : decodeAll()));
  }

  private @Nullable Object[] decodeAll() {
    return decoding(
        in -> {
          @Nullable Object[] fields = new Object[in.readSize()];
          for (int i = 0; i < fields.length; i++) {
            fields[i] = read(i, in);
          }
          return fields;
        });
  }

  /** Returns the tuple as one MessagePack array. */
  @CanIgnoreReturnValue
  public byte[] toBytes() {
    return bytes == null ? encode(toList(), format).toBytes() : Arrays.copyOf(bytes, length(bytes));
  }

  /** This, the next three and {@link #stored} serve {@code StoredTuples}. */
  static Tuple decoded(Tuple tuple) {
    return tuple.values != null
        ? tuple
        : new Tuple(tuple.format, tuple.decodeAll(), tuple.bytes, tuple.trailed);
  }

  static IntFunction<@Nullable Object> fieldsOf(byte[] payload, TupleFormat format) {
    return new FieldReader(payload, format);
  }

  static Tuple labelled(@Nullable Object[] values, TupleFormat format) {
    return new Tuple(format, values, null, /* trailed= */ false);
  }

  static Tuple trailerOf(byte[] payload) {
    int length = stored(payload, TupleFormat.ANY).length(payload);
    return stored(Arrays.copyOfRange(payload, length, payload.length), TupleFormat.ANY);
  }

  private int length(byte[] payload) {
    return trailed ? decoding(unused -> endOf(payload, 0, payload.length)) : payload.length;
  }

  boolean isEncoded() {
    return bytes != null;
  }

  private @Nullable Object read(int index, ValueReader in) {
    return index < format.fields().size() ? in.read(format.fields().get(index).type()) : in.read();
  }

  private <T extends @Nullable Object> T decoding(Function<ValueReader, T> step) {
    try {
      return step.apply(new ValueReader(requireNonNull(bytes), 0, bytes.length));
    } catch (IllegalArgumentException e) {
      throw damaged(e);
    }
  }

  static DamagedDataException damaged(IllegalArgumentException e) {
    return new DamagedDataException("a stored tuple is damaged: " + e.getMessage(), e);
  }

  /** The fields as they compare: an instant equals the datetime that it is stored as. */
  private List<@Nullable Object> comparable() {
    return Lists.transform(
        toList(),
        value ->
            value instanceof DateTime time
                    && time.zone() == null
                    && time.offset().equals(ZoneOffset.UTC)
                ? time.instant()
                : value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple that && comparable().equals(that.comparable());
  }

  @Override
  public int hashCode() {
    return comparable().hashCode();
  }

  @Override
  public String toString() {
    return Values.toLiteral(toList());
  }
}
