package dev.colonnade.schema;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a column family, or a view, lays out its records. Immutable, and equal by its parts. */
public final class FamilySchema implements Definition {
  /** The longest time to live, which is Cassandra's: twenty years. */
  public static final int MAX_TTL = 630_720_000;

  /** The last field of a record in an open format: its unnamed fields as an array, or null. */
  public static final Field EXTRAS =
      new Field(Name.of("..."), FieldType.named("array"), true, null);

  private final QualifiedName name;
  private final List<KeyField> key;
  private final @Nullable Bucket bucket;
  private final List<KeyField> columnName;
  private final int superDepth;
  private final TupleFormat format;
  private final int ttl;
  private final boolean blindWrites;

  // Derived once, so that asking about each field in turn takes linear time.
  private final List<KeyField> identity;
  private final List<Field> fields;
  private final List<Name> keyNames;
  private final List<Name> identityNames;
  private final List<Name> fieldNames;
  private final Map<Name, Integer> positions = new HashMap<>();

  /**
   * Checks that the parts fit together.
   *
   * @throws InvalidInputException naming the field at fault
   */
  public FamilySchema(
      QualifiedName name,
      List<KeyField> key,
      @Nullable Bucket bucket,
      List<KeyField> columnName,
      int superDepth,
      TupleFormat format,
      int ttl) {
    this(name, key, bucket, columnName, superDepth, format, ttl, /* blindWrites= */ false);
  }

  private FamilySchema(
      QualifiedName name,
      List<KeyField> key,
      @Nullable Bucket bucket,
      List<KeyField> columnName,
      int superDepth,
      TupleFormat format,
      int ttl,
      boolean blindWrites) {
    checkArgument(superDepth == 0 || (superDepth > 0 && superDepth < columnName.size()));
    this.name = name;
    this.key = List.copyOf(key);
    this.bucket = bucket;
    this.columnName = List.copyOf(columnName);
    this.superDepth = superDepth;
    this.format = format;
    this.ttl = checkTtl(ttl);
    this.blindWrites = blindWrites;
    this.identity = ImmutableList.copyOf(Iterables.concat(key, columnName));
    this.fields =
        ImmutableList.copyOf(
            Iterables.concat(
                Lists.transform(identity, KeyField::toField),
                format.fields(),
                format.open() ? List.of(EXTRAS) : List.of()));
    for (Field field : fields.subList(0, identity.size() + format.fields().size())) {
      if (field.name().equals(EXTRAS.name())
          || positions.putIfAbsent(field.name(), positions.size()) != null) {
        throw new InvalidInputException(
            "'" + name.name() + "' has two fields named '" + field.name() + "'",
            "names ignore case, and a field is in only one of KEY, COLUMN and VALUE",
            field.name().toString());
      }
    }
    if (format.open()) {
      positions.put(EXTRAS.name(), positions.size());
    }
    if (fields.isEmpty()) {
      throw new InvalidInputException(
          "'" + name.name() + "' has no fields", "give it a KEY, a COLUMN or a VALUE");
    }
    if (bucket != null) {
      checkBucket(bucket, columnName);
    }
    this.keyNames = namesOf(fields.subList(0, key.size()));
    this.identityNames = namesOf(fields.subList(0, identity.size()));
    this.fieldNames = namesOf(fields);
  }

  /** The list is a view of a set, so its {@code contains} does not search. */
  private static List<Name> namesOf(List<Field> fields) {
    return ImmutableSet.copyOf(Lists.transform(fields, Field::name)).asList();
  }

  /**
   * Returns {@code seconds} if it is a time to live.
   *
   * @throws InvalidInputException if it is negative or over {@link #MAX_TTL}
   */
  @CanIgnoreReturnValue
  public static int checkTtl(long seconds) {
    if (seconds < 0 || seconds > MAX_TTL) {
      throw new InvalidInputException(
          "a time to live of " + seconds + " seconds is out of range",
          "give from 1 to " + MAX_TTL + " seconds (twenty years), or 0 for no expiry",
          "ttl");
    }
    return (int) seconds;
  }

  private static void checkBucket(Bucket bucket, List<KeyField> columnName) {
    String subject = bucket.field().toString();
    KeyField source =
        columnName.stream()
            .filter(field -> field.name().equals(bucket.field()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        bucket + " needs '" + subject + "' in the column name",
                        "add it to COLUMN",
                        subject));
    if (!Bucket.appliesTo(source.type())) {
      throw new InvalidInputException(
          bucket + " needs a time, but '" + subject + "' is " + source.type(),
          "use TimestampType, datetime, SimpleDateType or TimeUUIDType",
          subject);
    }
  }

  @Override
  public QualifiedName name() {
    return name;
  }

  /** Returns the components of the row key. With none, the family is a single row. */
  public List<KeyField> key() {
    return key;
  }

  /** Returns the time bucket that ends the row key, or null. */
  public @Nullable Bucket bucket() {
    return bucket;
  }

  /** Returns the components of the column name. With none, a row is a single column. */
  public List<KeyField> columnName() {
    return columnName;
  }

  /**
   * Returns how many leading components of the column name are the supercolumn's name: 0 in a
   * standard family.
   */
  public int superDepth() {
    return superDepth;
  }

  /** Returns the fields of the values. */
  public TupleFormat format() {
    return format;
  }

  /** Returns the seconds after which a column expires unless its write says otherwise, or 0. */
  public int ttl() {
    return ttl;
  }

  /**
   * Returns whether writes never read what is stored, so that on Cassandra each is one ordinary
   * write, and the last timestamp wins. On every engine such a family has no views, takes no update
   * or conditional write, and cannot be written in a transaction.
   */
  public boolean blindWrites() {
    return blindWrites;
  }

  @Override
  public String noun() {
    return "column family";
  }

  /** Returns the same family under another name. */
  public FamilySchema named(QualifiedName newName) {
    return new FamilySchema(newName, key, bucket, columnName, superDepth, format, ttl, blindWrites);
  }

  /** Returns the same family with other names for its fields. */
  public FamilySchema withFieldNames(UnaryOperator<Name> change) {
    Function<KeyField, KeyField> renamed =
        each -> new KeyField(change.apply(each.name()), each.type(), each.direction());
    return new FamilySchema(
        name,
        key.stream().map(renamed).toList(),
        bucket == null ? null : new Bucket(bucket.unit(), change.apply(bucket.field())),
        columnName.stream().map(renamed).toList(),
        superDepth,
        format.withFields(
            format.fields().stream().map(each -> each.named(change.apply(each.name()))).toList()),
        ttl,
        blindWrites);
  }

  /** Returns the same family with another time bucket, or none. */
  public FamilySchema withBucket(@Nullable Bucket newBucket) {
    return new FamilySchema(name, key, newBucket, columnName, superDepth, format, ttl, blindWrites);
  }

  /** Returns the same family with other types or directions in its row key and column name. */
  public FamilySchema withKeys(UnaryOperator<KeyField> change) {
    return new FamilySchema(
        name,
        key.stream().map(change).toList(),
        bucket,
        columnName.stream().map(change).toList(),
        superDepth,
        format,
        ttl,
        blindWrites);
  }

  /** Returns the same family with another {@link #ttl}. */
  public FamilySchema withTtl(int seconds) {
    return new FamilySchema(
        name, key, bucket, columnName, superDepth, format, seconds, blindWrites);
  }

  /** Returns the same family with other value fields. */
  public FamilySchema withFormat(TupleFormat newFormat) {
    return new FamilySchema(name, key, bucket, columnName, superDepth, newFormat, ttl, blindWrites);
  }

  /** Returns the same family with or without {@linkplain #blindWrites blind writes}. */
  public FamilySchema withBlindWrites(boolean blind) {
    return blind == blindWrites
        ? this
        : new FamilySchema(name, key, bucket, columnName, superDepth, format, ttl, blind);
  }

  /** Returns the names of the fields of the row key. */
  public List<Name> keyNames() {
    return keyNames;
  }

  /** Returns the names of {@link #identity}. */
  public List<Name> identityNames() {
    return identityNames;
  }

  /**
   * Returns whether its key and name tell the records of a family apart, as those of any view do
   * that is not unique.
   */
  public boolean identifies(FamilySchema family) {
    return family.identityNames().stream()
        .allMatch(
            field -> identityNames.contains(field) || identityNames.contains(originalOf(field)));
  }

  /**
   * Returns the field for which a hidden one stands in a key, because it can be null; or else the
   * same.
   */
  public static Name originalOf(Name field) {
    return HiddenNames.originalOf(field.toString()).map(Name::of).orElse(field);
  }

  /** Returns the fields that identify a record: those of the row key, then of the column name. */
  public List<KeyField> identity() {
    return identity;
  }

  /**
   * Returns the fields of a record: its identity, its values, and {@link #EXTRAS} if it is open.
   */
  public List<Field> fields() {
    return fields;
  }

  /** Returns the names of {@link #fields}. */
  public List<Name> fieldNames() {
    return fieldNames;
  }

  /**
   * Returns the position of a field in {@link #fields}.
   *
   * @throws InvalidInputException if there is no such field
   */
  public int indexOf(Name field) {
    Integer index = positions.get(field);
    if (index == null) {
      throw new InvalidInputException(
          "'" + name.name() + "' has no field '" + field + "'",
          Wording.suggest(field.toString(), fieldNames),
          field.toString());
    }
    return index;
  }

  /** Returns whether it has a field of this name. */
  public boolean has(Name field) {
    return positions.containsKey(field);
  }

  /** Returns the field of this name, as {@link #indexOf} finds it. */
  public Field field(Name field) {
    return fields.get(indexOf(field));
  }

  private List<@Nullable Object> parts() {
    return Arrays.asList(name, key, bucket, columnName, superDepth, format, ttl, blindWrites);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof FamilySchema that && parts().equals(that.parts()));
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "FamilySchema" + parts();
  }
}
