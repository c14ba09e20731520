package dev.colonnade.schema;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A family's records in another order, which the store keeps in step with it.
 *
 * @param family the family whose records these are
 * @param copied the value fields that the view keeps, or null for all that it does not sort by
 * @see FamilySchema
 */
public record ViewSchema(
    QualifiedName name,
    QualifiedName family,
    List<Part> key,
    @Nullable Bucket bucket,
    List<Part> columnName,
    int superDepth,
    @Nullable List<Name> copied)
    implements Definition {

  /** A field of the family, as a component of the view's row key or column name. */
  public record Part(Name field, Direction direction) {}

  /** Copies the lists. */
  public ViewSchema {
    key = List.copyOf(key);
    columnName = List.copyOf(columnName);
    copied = copied == null ? null : List.copyOf(copied);
  }

  @Override
  public String noun() {
    return "view";
  }

  /** Returns the same view with another time bucket, or none. */
  public ViewSchema withBucket(@Nullable Bucket newBucket) {
    return new ViewSchema(name, family, key, newBucket, columnName, superDepth, copied);
  }

  /**
   * Returns how this view lays out the records of {@code source}.
   *
   * @throws InvalidInputException if it names an unknown field, or two records could share an entry
   */
  public FamilySchema schemaOver(FamilySchema source) {
    List<KeyField> keyFields = resolve(key, source);
    List<KeyField> nameFields = resolve(columnName, source);
    Set<Name> sorted = new HashSet<>();
    Iterables.concat(key, columnName).forEach(part -> sorted.add(part.field()));
    List<Name> missing = source.identityNames().stream().filter(n -> !sorted.contains(n)).toList();
    if (!missing.isEmpty()) {
      throw new InvalidInputException(
          "view '"
              + name.name()
              + "' would lose records of '"
              + source.name().name()
              + "' that differ only in "
              + Wording.list(missing),
          "add " + Wording.list(missing) + " to the end of its COLUMN");
    }
    List<Field> values =
        (copied == null
                ? source.format().fields().stream().filter(field -> !sorted.contains(field.name()))
                : copied.stream().map(source::field))
            .map(field -> new Field(field.name(), field.type(), field.nullable(), null))
            .toList();
    TupleFormat format = new TupleFormat(values, copied == null && source.format().open(), 0);
    return new FamilySchema(name, keyFields, bucket, nameFields, superDepth, format, 0);
  }

  private static List<KeyField> resolve(List<Part> parts, FamilySchema source) {
    List<KeyField> fields = new ArrayList<>();
    for (Part part : parts) {
      Field field = source.field(part.field());
      fields.add(new KeyField(field.name(), field.type(), part.direction()));
    }
    return fields;
  }
}
