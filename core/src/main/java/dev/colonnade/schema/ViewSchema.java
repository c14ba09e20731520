package dev.colonnade.schema;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records in another order, which the store keeps in step with them: those of a family, or the
 * results of a SELECT.
 *
 * @param family the family, or the view with a SELECT, whose records these are. A view with a
 *     SELECT names itself.
 * @param copied the value fields that the view keeps, or null for all that it does not sort by
 * @param unique whether no two records may have one row key and column name
 * @param computation the SELECT, or null
 * @see FamilySchema
 */
public record ViewSchema(
    QualifiedName name,
    QualifiedName family,
    List<Part> key,
    @Nullable Bucket bucket,
    List<Part> columnName,
    int superDepth,
    @Nullable List<Name> copied,
    boolean unique,
    @Nullable Computation computation)
    implements Definition {
  /** A field of the family, as a component of the view's row key or column name. */
  public record Part(Name field, Direction direction) {
    /** Returns the parts of a row key or a column name. */
    public static List<Part> of(List<KeyField> fields) {
      return fields.stream().map(field -> new Part(field.name(), field.direction())).toList();
    }
  }

  /** Copies the lists. */
  public ViewSchema {
    checkArgument(computation == null || (family.equals(name) && copied == null));
    key = List.copyOf(key);
    columnName = List.copyOf(columnName);
    copied = copied == null ? null : List.copyOf(copied);
  }

  /** A view that only sorts. */
  public ViewSchema(
      QualifiedName name,
      QualifiedName family,
      List<Part> key,
      @Nullable Bucket bucket,
      List<Part> columnName,
      int superDepth,
      @Nullable List<Name> copied) {
    this(name, family, key, bucket, columnName, superDepth, copied, /* unique= */ false, null);
  }

  @Override
  public String noun() {
    return "view";
  }

  @Override
  public List<QualifiedName> sources() {
    return computation == null
        ? List.of(family)
        : computation.sources().stream().map(Computation.Source::name).distinct().toList();
  }

  /** Returns the fields of the row key, then of the column name. */
  public List<Name> identityNames() {
    return Stream.concat(key.stream(), columnName.stream()).map(Part::field).toList();
  }

  /**
   * Returns whether two views were declared in the same words. They may still differ, if an earlier
   * version made one of them.
   */
  public boolean isDeclaredAs(ViewSchema other) {
    return of(name, family).equals(other.of(other.name, other.family))
        && Objects.equals(
            computation == null ? null : computation.text(),
            other.computation == null ? null : other.computation.text());
  }

  /** Returns the same view with another time bucket, or none. */
  public ViewSchema withBucket(@Nullable Bucket newBucket) {
    return new ViewSchema(
        name, family, key, newBucket, columnName, superDepth, copied, unique, computation);
  }

  /** Returns the same view with other names for the fields that it sorts by and copies. */
  public ViewSchema withFieldNames(UnaryOperator<Name> change) {
    UnaryOperator<Part> renamed = each -> new Part(change.apply(each.field()), each.direction());
    return new ViewSchema(
        name,
        family,
        key.stream().map(renamed).toList(),
        bucket == null ? null : new Bucket(bucket.unit(), change.apply(bucket.field())),
        columnName.stream().map(renamed).toList(),
        superDepth,
        copied == null ? null : copied.stream().map(change).toList(),
        unique,
        computation);
  }

  /** Returns a view of this shape under another name, of a family. */
  public ViewSchema of(QualifiedName newName, QualifiedName newFamily) {
    return new ViewSchema(
        newName, newFamily, key, bucket, columnName, superDepth, copied, unique, null);
  }

  /** Returns a view of this shape, of the results of a SELECT. */
  public ViewSchema of(Computation select) {
    QualifiedName own = select.results().name();
    return new ViewSchema(own, own, key, bucket, columnName, superDepth, null, unique, select);
  }

  /**
   * Returns how this view lays out the records of {@code source}. A unique view keeps in its value
   * what it lacks of their identity.
   *
   * @throws InvalidInputException if it names an unknown field, or two records could share an entry
   */
  public FamilySchema schemaOver(FamilySchema source) {
    List<KeyField> keyFields = resolve(key, source);
    List<KeyField> nameFields = resolve(columnName, source);
    Set<Name> sorted = new HashSet<>(identityNames());
    List<Name> missing = source.identityNames().stream().filter(n -> !sorted.contains(n)).toList();
    List<Name> lacking =
        missing.stream().map(FamilySchema::originalOf).filter(n -> !sorted.contains(n)).toList();
    if (!lacking.isEmpty() && !unique) {
      throw new InvalidInputException(
          "view '"
              + name.name()
              + "' would lose records of '"
              + source.name().name()
              + "' that differ only in "
              + Wording.list(lacking),
          "add " + Wording.list(lacking) + " to the end of its COLUMN");
    }
    Stream<Field> identifying =
        missing.stream().filter(n -> copied == null || !copied.contains(n)).map(source::field);
    Stream<Field> others =
        copied == null
            ? source.format().fields().stream().filter(field -> !sorted.contains(field.name()))
            : copied.stream().map(source::field);
    List<Field> values =
        Stream.concat(identifying, others)
            .map(Field::withoutDefault)
            .sorted(Comparator.comparing(field -> HiddenNames.contains(field.name().toString())))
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
