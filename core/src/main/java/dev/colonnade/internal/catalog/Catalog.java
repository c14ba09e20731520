package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A store's schema, and which table holds each family and view. Immutable. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(Schema.empty(), Map.of(), 1);

  private final Schema schema;
  private final Map<QualifiedName, Layout> layouts = new LinkedHashMap<>();
  private final int nextId;

  public Catalog(Schema schema, Map<QualifiedName, Integer> ids, int nextId) {
    this.schema = schema;
    this.nextId = nextId;
    ListMultimap<QualifiedName, ViewSchema> views =
        Multimaps.index(schema.all(ViewSchema.class), ViewSchema::family);
    for (FamilySchema family : schema.all(FamilySchema.class)) {
      List<Layout> ofViews = new ArrayList<>();
      for (ViewSchema view : views.get(family.name())) {
        int id = requireNonNull(ids.get(view.name()));
        ofViews.add(
            new Layout(new Table(id, view.schemaOver(family), /* derived= */ true), List.of()));
      }
      Table table = new Table(requireNonNull(ids.get(family.name())), family, /* derived= */ false);
      layouts.put(family.name(), new Layout(table, ofViews));
      ofViews.forEach(view -> layouts.put(view.schema().name(), view));
    }
  }

  /** Returns the schema. */
  public Schema schema() {
    return schema;
  }

  /**
   * Returns the layout of a family or view.
   *
   * @throws InvalidInputException if {@code name} is neither
   */
  public Layout layout(QualifiedName name) {
    Layout layout = layouts.get(name);
    return layout != null ? layout : requireNonNull(layouts.get(schema.schemaOf(name).name()));
  }

  /**
   * Returns the layout of a family.
   *
   * @throws InvalidInputException if {@code name} is none
   */
  public Layout writable(QualifiedName name) {
    Layout layout = layout(name);
    if (layout.isView()) {
      ViewSchema view = (ViewSchema) schema.find(name).orElseThrow();
      throw new InvalidInputException(
          "'" + view.name().name() + "' is a view, and views are read-only",
          "write to '" + view.family().name() + "'; the view follows");
    }
    return layout;
  }

  /** Returns the layouts of the families, each followed by those of its views. */
  public Collection<Layout> layouts() {
    return layouts.values();
  }

  public List<Table> tables() {
    return layouts.values().stream().map(Layout::table).toList();
  }

  public int nextId() {
    return nextId;
  }

  /**
   * Returns the catalog of {@code target}. A family keeps its table. A view keeps its own unless it
   * changes or is among {@code rebuilt}; a new table has an id from {@link #nextId} on.
   */
  public Catalog next(Schema target, Set<QualifiedName> rebuilt) {
    Map<QualifiedName, Integer> ids = new HashMap<>();
    int id = nextId;
    for (Definition definition : target.definitions()) {
      QualifiedName name = definition.name();
      Layout old = layouts.get(name);
      if (definition instanceof NamedQuery) {
        continue;
      }
      boolean sameView =
          old != null
              && !rebuilt.contains(name)
              && schema.find(name).equals(Optional.of(definition))
              && old.schema().equals(target.schemaOf(name));
      boolean kept = definition instanceof FamilySchema || sameView;
      ids.put(name, old != null && kept ? old.table().id() : id++);
    }
    return new Catalog(target, ids, id);
  }
}
