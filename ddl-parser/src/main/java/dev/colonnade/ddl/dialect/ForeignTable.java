package dev.colonnade.ddl.dialect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.errors.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A CQL table. */
final class ForeignTable implements ForeignDefinition {
  private final Reference name;
  private final Map<Name, ForeignColumn> columns = new LinkedHashMap<>();

  final Set<ForeignView> views = new LinkedHashSet<>();
  PrimaryKey key = new PrimaryKey(List.of(), List.of(), Set.of());
  int ttl;
  @Nullable Duration grace;

  /** Cleared by an ALTER, which a store that has the table must not pass over in silence. */
  boolean ifNotExists;

  ForeignTable(Reference name) {
    this.name = name;
  }

  @Override
  public Reference name() {
    return name;
  }

  boolean has(Identifier column) {
    return columns.containsKey(column.name());
  }

  ForeignColumn column(Identifier column) {
    ForeignColumn found = columns.get(column.name());
    if (found == null) {
      throw column
          .place()
          .error(
              "'" + name.name() + "' has no column '" + column + "'",
              Wording.suggest(column.toString(), columns.keySet()));
    }
    return found;
  }

  void add(ForeignColumn column) {
    checkFree(column.name);
    columns.put(column.name.name(), column);
  }

  void rename(Identifier from, Identifier to) {
    ForeignColumn column = column(from);
    checkFree(to);
    columns.remove(from.name());
    column.name = to;
    add(column);
  }

  private void checkFree(Identifier column) {
    if (has(column)) {
      throw column
          .place()
          .error(
              "'" + name.name() + "' has a column '" + column + "' already",
              "give it another name; here names ignore case, even in quotes");
    }
  }

  void drop(Identifier written) {
    ForeignColumn column = column(written);
    if (key.columns().contains(column)) {
      throw written
          .place()
          .error(
              "'" + written + "' is part of the primary key, and cannot be dropped",
              "create a new table without it");
    }
    for (ForeignView view : views) {
      if (view.names(column)) {
        throw neededBy(view, written.name(), written.place());
      }
    }
    columns.remove(written.name());
  }

  void checkNoViews(Place drop) {
    if (!views.isEmpty()) {
      throw neededBy(views.iterator().next(), name.name(), drop);
    }
  }

  private static ScriptException neededBy(ForeignView view, Name needed, Place place) {
    Name viewName = view.name().name();
    return place.error(
        "view '" + viewName + "' needs '" + needed + "'",
        "first DROP MATERIALIZED VIEW " + viewName);
  }

  Reading.CqlTable describe() {
    return new Reading.CqlTable(
        namesOf(column -> !column.indexes.isEmpty()),
        namesOf(
            column -> column.indexes.values().stream().anyMatch(ForeignColumn.Index::namesClass)),
        namesOf(column -> column.isStatic),
        columns.values().stream().anyMatch(column -> column.type.isCounter()),
        grace);
  }

  private Set<Name> namesOf(Predicate<ForeignColumn> test) {
    return columns.values().stream()
        .filter(test)
        .map(column -> column.name.name())
        .collect(toImmutableSet());
  }

  @Override
  public SchemaStatement create(QualifiedName qualified, Approximations approximations) {
    Set<ForeignColumn> keyed = new HashSet<>(key.columns());
    Set<ForeignColumn> sortedByViews = new HashSet<>();
    views.forEach(view -> sortedByViews.addAll(view.key().columns()));
    List<Field> values = new ArrayList<>();
    for (ForeignColumn column : columns.values()) {
      if (!keyed.contains(column)) {
        FieldType type = column.carry(sortedByViews.contains(column), approximations);
        values.add(Field.nullable(column.name.name(), type));
      }
    }
    FamilySchema family =
        new FamilySchema(
            qualified,
            keyFields(key.partition(), approximations),
            null,
            keyFields(key.clustering(), approximations),
            0,
            TupleFormat.of(values),
            ttl);
    return new SchemaStatement.CreateFamily(
        Reference.to(qualified, name.place()), ifNotExists, family, name.place());
  }

  private List<KeyField> keyFields(List<ForeignColumn> parts, Approximations approximations) {
    List<KeyField> fields = new ArrayList<>();
    for (ForeignColumn part : parts) {
      fields.add(
          new KeyField(
              part.name.name(),
              part.carry(/* sorted= */ true, approximations),
              key.directionOf(part)));
    }
    return fields;
  }
}
