package dev.colonnade.internal.codec;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the records of one family or view into cells, and back. Immutable. */
public final class Layout {
  /** The most bytes in a row key, and in a column name. Cassandra takes a few more. */
  public static final int MAX_KEY_BYTES = 60_000;

  private final Table table;
  private final @Nullable Table counts;
  private final FamilySchema schema;
  private final StoredFields storage;
  private final @Nullable Slots slots;
  private final List<Field> fields;
  private final KeyField[] identity;
  private final int keySize;
  private final @Nullable Bucket bucket;
  private final int bucketSource;
  private final boolean spelled;
  private final boolean spellsRowKeys;

  /** The identity fields of doubles or floats, in which -0.0 and 0.0 are one key or two. */
  private final BitSet mergedZeros = new BitSet();

  private final BitSet signedZeros = new BitSet();

  /** For the cells of {@code table}. */
  public Layout(Table table) {
    this(table, table.schema(), StoredFields.PLAIN, null, table.schema().identityNames());
  }

  /**
   * For cells that a table has under a {@code storage}.
   *
   * @param counts the table in which its rows are counted
   * @param identifying the fields that tell its records apart. A family has two keys for -0.0 and
   *     0.0, as Cassandra does; a view sorts them as the one number that they are in any other
   *     field.
   */
  public Layout(
      Table table,
      FamilySchema schema,
      StoredFields storage,
      @Nullable Table counts,
      List<Name> identifying) {
    this.counts = counts;
    this.table = table;
    this.schema = schema;
    this.storage = storage;
    this.slots = storage.slots().isEmpty() ? null : new Slots(schema.format(), storage);
    this.fields = schema.fields();
    this.identity = schema.identity().toArray(KeyField[]::new);
    this.keySize = schema.key().size();
    this.bucket = schema.bucket();
    this.bucketSource = bucket == null ? -1 : schema.indexOf(bucket.field());
    this.spelled = Stream.of(identity).anyMatch(field -> !field.type().order().isDecodable());
    this.spellsRowKeys =
        schema.key().stream().anyMatch(field -> !field.type().order().isDecodable());
    for (int i = 0; i < identity.length; i++) {
      FieldType type = identity[i].type();
      if (type.sortsAs(Comparators.DOUBLE) || type.sortsAs(Comparators.FLOAT)) {
        (identifying.contains(identity[i].name()) ? signedZeros : mergedZeros).set(i);
      }
    }
  }

  /** Returns a layout of the same cells, whose fields have other names or another order. */
  public Layout seenAs(FamilySchema other, StoredFields otherStorage) {
    return new Layout(
        table,
        other,
        otherStorage,
        counts,
        signedZeros.stream().mapToObj(other.identityNames()::get).toList());
  }

  /** Returns how its fields are stored. */
  public StoredFields storage() {
    return storage;
  }

  /** Returns the tuple of a cell. */
  Tuple valueOf(Cell cell) {
    return slots == null
        ? StoredTuples.at(cell.payload(), schema.format())
        : slots.read(cell.payload());
  }

  /** Returns what decodes the named fields of that tuple, by position. */
  IntFunction<@Nullable Object> valuesOf(Cell cell) {
    return slots == null
        ? StoredTuples.fieldsOf(cell.payload(), schema.format())
        : slots.fieldsOf(cell.payload());
  }

  /** Returns whether -0.0 and 0.0 are two keys in an identity field. */
  public boolean hasTwoZeros(int field) {
    return signedZeros.get(field);
  }

  /** Returns whether they are in any. */
  public boolean hasTwoZeros() {
    return !signedZeros.isEmpty();
  }

  /** Returns whether -0.0 is stored as 0.0 in some identity field. */
  public boolean mergesZeros() {
    return !mergedZeros.isEmpty();
  }

  /** Returns the table that has the counts of its rows, or null if they are not counted. */
  public @Nullable Table counts() {
    return counts;
  }

  /** Returns a layout that belongs to no store, with which records can be encoded and sorted. */
  public static Layout detached(FamilySchema schema) {
    return new Layout(new Table(1, schema, /* derived= */ false));
  }

  /** Returns the schema. */
  public FamilySchema schema() {
    return schema;
  }

  /** Returns whether this is a view, and so read-only. */
  public boolean isView() {
    return table.derived();
  }

  /** Returns {@link FamilySchema#fields}, which is computed once. */
  public List<Field> fields() {
    return fields;
  }

  /** Returns the number of fields in the row key, which does not count a bucket. */
  public int keySize() {
    return keySize;
  }

  /** Returns the number of fields in the row key and the column name. */
  public int identitySize() {
    return identity.length;
  }

  /** Returns whether the columns of one row can differ in how they spell its key. */
  public boolean spellsRowKeys() {
    return spellsRowKeys;
  }

  /** Returns where the cells are. */
  public Table table() {
    return table;
  }

  /** Returns a field of the row key or the column name. */
  public KeyField identityField(int index) {
    return identity[index];
  }

  /** Returns the position of the field that is bucketed, or -1. */
  public int bucketSource() {
    return bucketSource;
  }

  /**
   * Returns {@code values} as those of the identity fields from {@code first} on.
   *
   * @throws InvalidInputException if one is null or of another type
   */
  public List<Object> accept(int first, List<? extends @Nullable Object> values) {
    Object[] accepted = new Object[values.size()];
    for (int i = 0; i < accepted.length; i++) {
      accepted[i] = requireNonNull(fields.get(first + i).accept(values.get(i)));
    }
    return Arrays.asList(accepted);
  }

  /**
   * Checks and encodes a flat record, in which {@link TupleFormat#OMITTED} stands for a field that
   * is left out.
   *
   * @param origin the caller's number for the record, such as its line
   * @throws InvalidInputException if it does not fit the schema or a limit
   */
  public EncodedRecord encode(List<? extends @Nullable Object> record, long origin) {
    Object[] key = new Object[identity.length];
    for (int i = 0; i < key.length; i++) {
      Object value = record.get(i);
      key[i] = requireNonNull(fields.get(i).accept(value == TupleFormat.OMITTED ? null : value));
    }
    int named = identity.length + schema.format().fields().size();
    List<? extends @Nullable Object> values = record.subList(identity.length, named);
    if (record.size() > named && record.get(named) instanceof List<?> extras) {
      values = Lists.newArrayList(Iterables.concat(values, extras));
    }
    int given = values.size();
    while (given > 0 && values.get(given - 1) == TupleFormat.OMITTED) {
      given--;
    }
    return encodeAccepted(Arrays.asList(key), schema.format().tupleOf(values), given, origin);
  }

  /** Checks and encodes a record, from the row key followed by the column name, and the value. */
  public EncodedRecord encode(List<? extends @Nullable Object> key, Tuple value, long origin) {
    return encodeAccepted(accept(0, key), schema.format().conform(value), value.size(), origin);
  }

  /** Encodes values that are known to be of their fields' types. */
  public EncodedRecord encodeAccepted(List<Object> key, Tuple value) {
    return encodeAccepted(key, value, value.size(), 0);
  }

  private EncodedRecord encodeAccepted(List<Object> key, Tuple value, int given, long origin) {
    return new EncodedRecord(keyOf(key), payloadOf(key, value), given, origin);
  }

  /** Returns the payload of the cell that has these accepted identity values and this value. */
  public byte[] payloadOf(List<Object> key, Tuple value) {
    byte[] payload = slots == null ? value.toBytes() : slots.write(value);
    if (spelled) {
      List<String> spelling = new ArrayList<>();
      for (int i = 0; i < identity.length; i++) {
        if (!identity[i].type().order().isDecodable()) {
          spelling.add(Values.toText(key.get(i)));
        }
      }
      payload = Cut.join(payload, Tuple.copyOf(spelling).toBytes());
    }
    return payload;
  }

  /** Returns the key of the cell that has these accepted identity values. */
  public byte[] keyOf(List<Object> values) {
    KeyWriter out = new KeyWriter();
    for (int i = 0; i < keySize; i++) {
      write(i, values.get(i), out);
    }
    int rowSize = out.contentSize();
    checkSize("row key", rowSize, 0);
    if (bucket != null) {
      writeBucket(values.get(bucketSource), out);
      rowSize = out.contentSize();
    }
    for (int i = keySize; i < identity.length; i++) {
      write(i, values.get(i), out);
    }
    checkSize("column name", out.contentSize() - rowSize, keySize);
    return out.toByteArray();
  }

  private void checkSize(String part, int size, int firstField) {
    if (size > MAX_KEY_BYTES) {
      throw new InvalidInputException(
          "the "
              + part
              + " in '"
              + schema.name().name()
              + "' takes "
              + Wording.count(size, "byte")
              + "; the limit is "
              + Wording.number(MAX_KEY_BYTES),
          "keep long data in VALUE",
          identity[firstField].name().toString());
    }
  }

  /** Returns the order bytes of accepted values of the identity fields from {@code first} on. */
  public byte[] bytesOf(int first, List<Object> values) {
    KeyWriter out = new KeyWriter();
    for (int i = 0; i < values.size(); i++) {
      write(first + i, values.get(i), out);
    }
    return out.toByteArray();
  }

  /** Returns the start of the bucket that a caller names by a time or a date in it. */
  public Instant bucketStart(Object time) {
    return requireNonNull(bucket).startOf(Values.as(Values.of(time), Instant.class));
  }

  /** Returns the order bytes of the bucket into which a time falls. */
  public byte[] bucketBytesOf(Object time) {
    KeyWriter out = new KeyWriter();
    writeBucket(time, out);
    return out.toByteArray();
  }

  private void write(int field, Object value, KeyWriter out) {
    Object stored =
        mergedZeros.get(field) && ((Number) value).doubleValue() == 0
            ? identity[field].type().accept(0L)
            : value;
    identity[field].type().order().encode(stored, identity[field].direction(), out);
  }

  private void writeBucket(Object time, KeyWriter out) {
    long start = requireNonNull(bucket).startOf(time).getEpochSecond();
    identity[bucketSource].direction().encode(Comparators.LONG, start, out);
  }

  /** Returns the start of {@code key} that holds the row key's fields, without the bucket. */
  public byte[] rowFieldsOf(byte[] key) {
    return Arrays.copyOf(key, lengthOf(key, keySize) - (bucket == null ? 0 : Long.BYTES));
  }

  /**
   * Returns the start of {@code key} that holds {@code count} fields; with the row key, the bucket.
   */
  public byte[] prefixOf(byte[] key, int count) {
    return Arrays.copyOf(key, lengthOf(key, count));
  }

  /** Returns whether the start of a key has all of the row key, and the bucket if there is one. */
  public boolean hasRow(byte[] prefix) {
    KeyReader in = new KeyReader(prefix);
    for (int i = 0; i < keySize; i++) {
      if (!in.hasRemaining()) {
        return false;
      }
      identity[i].direction().skip(identity[i].type().order().comparator(), in);
    }
    return bucket == null || prefix.length - in.position() >= Long.BYTES;
  }

  /** Returns whether the start of a key is all of it. */
  public boolean isWholeKey(byte[] prefix) {
    KeyReader in = new KeyReader(prefix);
    for (int i = 0; i < identity.length; i++) {
      if (in.hasRemaining()) {
        skipBucketBefore(i, in);
      }
      if (!in.hasRemaining()) {
        return false;
      }
      identity[i].direction().skip(identity[i].type().order().comparator(), in);
    }
    return true;
  }

  /** Returns the collations by which the cells are sorted. */
  public List<ColumnComparator<?>> collations() {
    return Stream.of(identity)
        .filter(Layout::isCollated)
        .<ColumnComparator<?>>map(field -> field.type().order().comparator())
        .toList();
  }

  /** Returns whether {@code prefix}, the start of a key, reaches into a collated field. */
  public boolean isCollated(byte[] prefix) {
    KeyReader in = new KeyReader(prefix);
    for (int i = 0; i < identity.length && in.hasRemaining(); i++) {
      skipBucketBefore(i, in);
      if (!in.hasRemaining() || isCollated(identity[i])) {
        return in.hasRemaining();
      }
      identity[i].direction().skip(identity[i].type().order().comparator(), in);
    }
    return false;
  }

  private static boolean isCollated(KeyField field) {
    return field.type().collation().isPresent();
  }

  private int lengthOf(byte[] key, int count) {
    KeyReader in = new KeyReader(key);
    try {
      skip(in, count);
    } catch (IllegalArgumentException e) {
      throw damaged(key, e);
    }
    return in.position();
  }

  private void skip(KeyReader in, int count) {
    skipBucketBefore(0, in);
    for (int i = 0; i < count; i++) {
      identity[i].direction().skip(identity[i].type().order().comparator(), in);
      skipBucketBefore(i + 1, in);
    }
  }

  private void skipBucketBefore(int field, KeyReader in) {
    if (field == keySize && bucket != null) {
      in.readUnsigned(Long.BYTES);
    }
  }

  /** Decodes one identity field. */
  Object decode(Cell cell, int field) {
    return decodeNext(field, new KeyReader(cell.key(), lengthOf(cell.key(), field)), cell);
  }

  /** Decodes the identity fields from {@code from} to just before {@code to}. */
  public Object[] decode(Cell cell, int from, int to) {
    return decode(cell, lengthOf(cell.key(), from), from, to);
  }

  /** Decodes the column name of a cell whose row key and bucket take {@code rowLength} bytes. */
  public Object[] decodeName(Cell cell, int rowLength) {
    return decode(cell, rowLength, keySize, identity.length);
  }

  private Object[] decode(Cell cell, int position, int from, int to) {
    Object[] values = new Object[to - from];
    KeyReader in = new KeyReader(cell.key(), position);
    for (int i = from; i < to; i++) {
      values[i - from] = decodeNext(i, in, cell);
    }
    return values;
  }

  private Object decodeNext(int field, KeyReader in, Cell cell) {
    try {
      Object value = identity[field].type().order().decode(identity[field].direction(), in);
      skipBucketBefore(field + 1, in);
      checkArgument(field + 1 < identity.length || !in.hasRemaining(), "a key has bytes to spare");
      return value != null ? value : spellingOf(field, cell);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidInputException e) {
      throw damaged(cell.key(), e);
    }
  }

  private Object spellingOf(int field, Cell cell) {
    int earlier = 0;
    for (int i = 0; i < field; i++) {
      earlier += identity[i].type().order().isDecodable() ? 0 : 1;
    }
    Tuple spellings = StoredTuples.second(cell.payload());
    return identity[field].type().parse(spellings.get(earlier, String.class));
  }

  private DamagedDataException damaged(byte[] key, RuntimeException cause) {
    return new DamagedDataException(
        schema.name()
            + ": key "
            + Values.describe(Bytes.copyOf(key))
            + " is damaged: "
            + cause.getMessage(),
        cause);
  }

  /** Returns the leading identity fields and their values, as a WHERE would give them. */
  public String describe(List<Object> values) {
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      terms.add(identity[i].name() + " = " + Values.describe(values.get(i)));
    }
    return "(" + Wording.list(terms) + ")";
  }
}
