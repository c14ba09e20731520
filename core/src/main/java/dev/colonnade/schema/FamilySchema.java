package dev.colonnade.schema;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a column family, or a view, lays out its records.
 *
 * @param key the components of the row key; with none, the family is a single row
 * @param bucket the time bucket that ends the row key, or null
 * @param columnName the components of the column name; with none, a row is a single column
 * @param superDepth how many leading components of the column name are the supercolumn's name; 0 in
 *     a standard family
 * @param ttl the seconds after which a column expires unless its write says otherwise; 0 for never
 */
public record FamilySchema(
    QualifiedName name,
    List<KeyField> key,
    @Nullable Bucket bucket,
    List<KeyField> columnName,
    int superDepth,
    TupleFormat format,
    int ttl)
    implements Definition {

  /** The longest time to live, which is Cassandra's: twenty years. */
  public static final int MAX_TTL = 630_720_000;

  /** The last field of a record in an open format: its unnamed fields as an array, or null. */
  public static final Field EXTRAS =
      new Field(Name.of("..."), FieldType.named("array"), true, null);

  /**
   * Checks that the parts fit together.
   *
   * @throws InvalidInputException naming the field at fault
   */
  public FamilySchema {
    key = List.copyOf(key);
    columnName = List.copyOf(columnName);
    checkTtl(ttl);
    checkArgument(superDepth == 0 || (superDepth > 0 && superDepth < columnName.size()));
    Set<Name> seen = new HashSet<>(Set.of(EXTRAS.name()));
    for (Name field :
        Iterables.concat(
            Lists.transform(key, KeyField::name),
            Lists.transform(columnName, KeyField::name),
            Lists.transform(format.fields(), Field::name))) {
      if (!seen.add(field)) {
        throw new InvalidInputException(
            "'" + name.name() + "' has two fields named '" + field + "'",
            "names ignore case, and a field is in only one of KEY, COLUMN and VALUE",
            field.toString());
      }
    }
    if (seen.size() == 1 && !format.open()) {
      throw new InvalidInputException(
          "'" + name.name() + "' has no fields", "give it a KEY, a COLUMN or a VALUE");
    }
    if (bucket != null) {
      checkBucket(bucket, columnName);
    }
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
  public String noun() {
    return "column family";
  }

  /** Returns the same family under another name. */
  public FamilySchema named(QualifiedName newName) {
    return new FamilySchema(newName, key, bucket, columnName, superDepth, format, ttl);
  }

  /** Returns the same family with another time bucket, or none. */
  public FamilySchema withBucket(@Nullable Bucket newBucket) {
    return new FamilySchema(name, key, newBucket, columnName, superDepth, format, ttl);
  }

  /** Returns the same family with other value fields. */
  public FamilySchema withFormat(TupleFormat newFormat) {
    return new FamilySchema(name, key, bucket, columnName, superDepth, newFormat, ttl);
  }

  /** Returns the names of the fields of the row key. */
  public List<Name> keyNames() {
    return Lists.transform(key, KeyField::name);
  }

  /** Returns the names of {@link #identity}. */
  public List<Name> identityNames() {
    return Lists.transform(identity(), KeyField::name);
  }

  /** Returns the fields that identify a record: those of the row key, then of the column name. */
  public List<KeyField> identity() {
    return ImmutableList.<KeyField>builder().addAll(key).addAll(columnName).build();
  }

  /**
   * Returns the fields of a record: its identity, its values, and {@link #EXTRAS} if it is open.
   */
  public List<Field> fields() {
    ImmutableList.Builder<Field> fields = ImmutableList.builder();
    identity().forEach(field -> fields.add(field.toField()));
    fields.addAll(format.fields());
    if (format.open()) {
      fields.add(EXTRAS);
    }
    return fields.build();
  }

  /** Returns the names of {@link #fields}. */
  public List<Name> fieldNames() {
    return fields().stream().map(Field::name).toList();
  }

  /**
   * Returns the position of a field in {@link #fields}.
   *
   * @throws InvalidInputException if there is no such field
   */
  public int indexOf(Name field) {
    List<Name> names = fieldNames();
    int index = names.indexOf(field);
    if (index < 0) {
      throw new InvalidInputException(
          "'" + name.name() + "' has no field '" + field + "'",
          Wording.suggest(field.toString(), names),
          field.toString());
    }
    return index;
  }

  /** Returns the field of this name, as {@link #indexOf} finds it. */
  public Field field(Name field) {
    return fields().get(indexOf(field));
  }
}
