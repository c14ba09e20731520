package dev.colonnade.ddl.dialect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column family of the Thrift era. Its parts have no names, so they get those by which CQL shows
 * them: key, key2…; column1, column2…; value.
 */
final class ThriftFamily implements ForeignDefinition {
  /** A type, and where it was written. */
  record Typed(MarshalType type, Place place) {
    static Typed parse(String text, Place place) {
      return new Typed(MarshalType.parse(text, place), place);
    }
  }

  /** One entry of column_metadata. */
  record Metadata(String column, Typed validator, boolean indexed) {}

  private final Reference name;

  private boolean isSuper;
  Typed keyValidator;
  Typed comparator;
  @Nullable Typed subcomparator;
  Typed validator;
  int ttl;
  final Map<String, Metadata> metadata = new LinkedHashMap<>();

  ThriftFamily(Reference name) {
    this.name = name;
    this.keyValidator = bytes();
    this.comparator = bytes();
    this.validator = bytes();
  }

  private Typed bytes() {
    return Typed.parse("BytesType", name.place());
  }

  @Override
  public Reference name() {
    return name;
  }

  void setColumnType(String type, Place place) {
    isSuper = Ascii.equalsIgnoreCase(type, "Super");
    if (!isSuper && !Ascii.equalsIgnoreCase(type, "Standard")) {
      throw place.error(
          "no column type is named '" + Wording.excerpt(type) + "'", "write Standard or Super");
    }
  }

  @Override
  public SchemaStatement create(QualifiedName qualified, Approximations approximations) {
    if (subcomparator != null && !isSuper) {
      throw subcomparator
          .place()
          .error(
              "only a super column family has subcolumns to compare",
              "make its column type Super, or remove this");
    }
    List<KeyField> key =
        fields(keyValidator, i -> i == 0 ? "key" : "key" + (i + 1), approximations);
    List<KeyField> columnName = fields(comparator, i -> "column" + (i + 1), approximations);
    int superDepth = isSuper ? columnName.size() : 0;
    if (isSuper) {
      columnName.addAll(
          fields(
              requireNonNullElse(subcomparator, bytes()),
              i -> "column" + (superDepth + i + 1),
              approximations));
    }
    TupleFormat format = TupleFormat.of(List.of(value(approximations)));
    return new SchemaStatement.CreateFamily(
        Reference.to(qualified, name.place()),
        /* ifNotExists= */ false,
        new FamilySchema(qualified, key, null, columnName, superDepth, format, ttl),
        name.place());
  }

  private static List<KeyField> fields(
      Typed typed, IntFunction<String> names, Approximations approximations) {
    List<KeyField> fields = new ArrayList<>();
    for (MarshalType.Component component : typed.type().components()) {
      Identifier field = new Identifier(Name.of(names.apply(fields.size())), typed.place());
      fields.add(
          new KeyField(
              field.name(),
              component.type().sortable().carry(field, approximations),
              component.direction()));
    }
    return fields;
  }

  /** All columns share one value field, so it must hold the values of every validator. */
  private Field value(Approximations approximations) {
    Identifier field = new Identifier(Name.of("value"), validator.place());
    FieldType usual = validator.type().asValue().carry(field, approximations);
    boolean uniform =
        metadata.values().stream()
            .allMatch(each -> each.validator().type().asValue().nearest().equals(usual));
    FieldType type = uniform ? usual : FieldType.named("any");
    for (Metadata each : metadata.values()) {
      approximations.add(
          each.validator().place(),
          "the metadata of column '"
              + Wording.excerpt(each.column())
              + "' ("
              + Wording.excerpt(each.validator().type().written())
              + (each.indexed() ? ", indexed" : "")
              + ") is not carried: every column's value is "
              + type);
    }
    return Field.required(field.name(), type);
  }
}
