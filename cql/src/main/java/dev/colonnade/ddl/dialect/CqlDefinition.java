package dev.colonnade.ddl.dialect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.colonnade.comparators.Direction;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlSchema;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlTable.Index;
import dev.colonnade.cql.Relation.Operator;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A CQL table or materialized view, as the nearest family or view. */
final class CqlDefinition implements ForeignDefinition {
  private final Reference name;
  private final CqlTable original;
  private final @Nullable CqlDefinition base;
  private final CqlSchema schema;
  private boolean ifNotExists;

  /**
   * {@code base} is the table of a view. The definition follows later changes to {@code schema}.
   */
  CqlDefinition(
      Reference name,
      CqlTable original,
      @Nullable CqlDefinition base,
      boolean ifNotExists,
      CqlSchema schema) {
    this.name = name;
    this.original = original;
    this.base = base;
    this.ifNotExists = ifNotExists;
    this.schema = schema;
  }

  static Identifier identifierOf(CqlName name) {
    return new Identifier(Name.abridged(Wording.visible(name.spelling())), name.place());
  }

  @Override
  public Reference name() {
    return name;
  }

  QualifiedName qualifiedName() {
    return new QualifiedName(requireNonNull(name.keyspace()), name.name());
  }

  CqlName keyspace() {
    return original.keyspace();
  }

  CqlTable table() {
    return schema.find(original.keyspace(), original.name()).orElse(original);
  }

  /** A store that has the table must not pass over an ALTER in silence. */
  void noteAlteration() {
    ifNotExists = false;
  }

  /** Returns the field of each column. Of two that differ only in case, the second is numbered. */
  Map<CqlName, Name> fields() {
    Set<Name> taken = new HashSet<>();
    return base != null
        ? base.fields()
        : Maps.toMap(
            table().columns().keySet(),
            column -> Name.firstFree(identifierOf(column).name().toString(), taken::add));
  }

  @Override
  public SchemaStatement create(QualifiedName qualified, Approximations approximations) {
    Reference reference = Reference.to(qualified, name.place());
    if (base != null) {
      return new SchemaStatement.CreateView(
          reference,
          ifNotExists,
          base.name,
          view(qualified, base.qualifiedName(), approximations),
          List.of(),
          name.place());
    }
    CqlTable table = table();
    Map<CqlName, Name> fields = fields();
    Set<CqlName> sorted =
        schema.tables().stream()
            .filter(each -> each.isViewOf(table))
            .flatMap(view -> view.primaryKey().stream().map(Column::name))
            .collect(toImmutableSet());
    List<KeyField> key = new ArrayList<>();
    List<Field> values = new ArrayList<>();
    for (Column column : table.columns().values()) {
      Identifier field =
          new Identifier(requireNonNull(fields.get(column.name())), column.name().place());
      noteLosses(column, field, approximations);
      ForeignType type = ForeignType.of(column.type(), field.place());
      FieldType nearest =
          (column.isKey() || sorted.contains(column.name()) ? type.sortable() : type)
              .carry(field, approximations);
      if (column.isKey()) {
        key.add(new KeyField(field.name(), nearest, directionOf(column)));
      } else {
        values.add(Field.nullable(field.name(), nearest));
      }
    }
    for (Index index : table.indexes()) {
      approximations.add(
          index.name().place(),
          "the index " + index.name().cited() + " is not carried: a view can serve its queries");
    }
    int split = table.partitionKey().size();
    FamilySchema family =
        new FamilySchema(
            qualified,
            key.subList(0, split),
            null,
            key.subList(split, key.size()),
            0,
            TupleFormat.of(values),
            table.ttl());
    return new SchemaStatement.CreateFamily(reference, ifNotExists, family, name.place());
  }

  private static void noteLosses(Column column, Identifier field, Approximations approximations) {
    String cited = column.name().cited();
    if (!field.name().toString().equals(column.name().spelling())) {
      approximations.add(
          field.place(),
          cited + " is carried as '" + field + "': here names ignore case, even in quotes");
    }
    if (column.role() == CqlTable.Role.STATIC) {
      approximations.add(
          field.place(),
          cited + " is static, carried as a field of every record: the row does not share it");
    }
    if (column.mask() != null) {
      approximations.add(
          field.place(), cited + " is masked, carried as a plain field: every reader sees it");
    }
  }

  private ViewSchema view(
      QualifiedName qualified, QualifiedName family, Approximations approximations) {
    CqlTable table = table();
    CqlTable.View view = requireNonNull(table.view());
    // IS NOT NULL goes without saying: a record with a null in a view's key is not in the view.
    view.where().stream()
        .filter(relation -> relation.operator() != Operator.IS_NOT_NULL)
        .forEach(
            relation ->
                approximations.add(
                    relation.place(),
                    "this condition is not carried: view '"
                        + name.name()
                        + "' also has the records that fail it"));
    Map<CqlName, Name> fields = fields();
    Function<Column, Name> fieldOf = column -> requireNonNull(fields.get(column.name()));
    Function<Column, ViewSchema.Part> partOf =
        column -> new ViewSchema.Part(fieldOf.apply(column), directionOf(column));
    List<Name> copied =
        view.selectsAll()
            ? null
            : table.columns().values().stream()
                .filter(column -> !column.isKey())
                .map(fieldOf)
                .toList();
    return new ViewSchema(
        qualified,
        family,
        table.partitionKey().stream().map(partOf).toList(),
        null,
        table.clustering().stream().map(partOf).toList(),
        0,
        copied);
  }

  private static Direction directionOf(Column column) {
    return column.descends() ? Direction.DESC : Direction.ASC;
  }
}
