package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A store's schema, the table of each family and view, and what is derived from what. Immutable.
 */
public final class Catalog {
  /** That of a new store. */
  public static final Catalog EMPTY =
      new Catalog(Schema.empty(), Map.of(), 1, SchemaHistory.NONE, Map.of());

  private final Schema schema;
  private final int nextId;
  private final SchemaHistory history;
  private final Map<String, String> otherVersions;
  private final Map<QualifiedName, Layout> layouts = new LinkedHashMap<>();
  private final Map<QualifiedName, SortedView> views = new HashMap<>();
  private final Map<Integer, List<Derivation>> bySource = new HashMap<>();

  /**
   * {@code otherVersions} has the collations that sorted the tables in another version than this
   * program's.
   */
  Catalog(
      Schema schema,
      Map<QualifiedName, Integer> ids,
      int nextId,
      SchemaHistory history,
      Map<String, String> otherVersions) {
    this.schema = schema;
    this.nextId = nextId;
    this.history = history;
    this.otherVersions = otherVersions;
    for (FamilySchema family : schema.all(FamilySchema.class)) {
      Layout source =
          add(new Table(requireNonNull(ids.get(family.name())), family, /* derived= */ false));
      List<Derivation> derivations = new ArrayList<>();
      for (ViewSchema view : schema.viewsOf(family.name())) {
        Table table =
            new Table(
                requireNonNull(ids.get(view.name())), view.schemaOver(family), /* derived= */ true);
        SortedView sorted = new SortedView(source, add(table));
        views.put(view.name(), sorted);
        derivations.add(sorted);
      }
      bySource.put(source.table().id(), List.copyOf(derivations));
    }
  }

  private Layout add(Table table) {
    Layout layout = new Layout(table);
    layouts.put(table.schema().name(), layout);
    return layout;
  }

  /** Returns the schema. */
  public Schema schema() {
    return schema;
  }

  /** Returns the definitions that the store has moved on from. */
  public SchemaHistory history() {
    return history;
  }

  /**
   * Returns the layout of a family or view.
   *
   * @throws InvalidInputException if {@code name} is neither
   * @throws StoreUnavailableException if it {@linkplain #needsSorting needs sorting}
   */
  public Layout layout(QualifiedName name) {
    Layout layout =
        stored(name).orElseGet(() -> requireNonNull(layouts.get(schema.schemaOf(name).name())));
    checkSorted(layout);
    return layout;
  }

  /** As {@link #layout}, but whatever order its cells are in; empty if there is none. */
  public Optional<Layout> stored(QualifiedName name) {
    return Optional.ofNullable(layouts.get(name));
  }

  /**
   * Returns the layout of a family.
   *
   * @throws InvalidInputException if {@code name} is none
   */
  public Layout writable(QualifiedName name) {
    Layout layout = layout(name);
    if (layout.isView()) {
      throw new InvalidInputException(
          "'" + layout.schema().name().name() + "' is a view, and views are read-only",
          "write to '" + view(layout).source().schema().name().name() + "'; the view follows");
    }
    if (needsSorting()) {
      derivationsOf(layout).forEach(derivation -> checkSorted(derivation.target()));
    }
    return layout;
  }

  /** Returns the layouts of the families. */
  public List<Layout> families() {
    return layouts.values().stream().filter(layout -> !layout.isView()).toList();
  }

  /** Returns the layouts of the families, each followed by those of its views. */
  public Collection<Layout> layouts() {
    return Collections.unmodifiableCollection(layouts.values());
  }

  /** Returns the tables of the {@link #layouts}. */
  public List<Table> tables() {
    return layouts.values().stream().map(Layout::table).toList();
  }

  /** Returns what must follow each change of a family. */
  public List<Derivation> derivationsOf(Layout family) {
    return bySource.getOrDefault(family.table().id(), List.of());
  }

  /** Returns what keeps the view that has this layout. */
  public SortedView view(Layout layout) {
    return requireNonNull(views.get(layout.schema().name()));
  }

  /** Returns whether a table of a later catalog is one that this does not have yet. */
  public boolean predates(Table table) {
    return table.id() >= nextId;
  }

  /**
   * Returns whether another version of a collation sorted some table, in which this program would
   * not find its way.
   */
  public boolean needsSorting() {
    return !otherVersions.isEmpty();
  }

  private Optional<ColumnComparator<?>> otherCollationOf(Layout layout) {
    return needsSorting()
        ? layout.collations().stream()
            .filter(each -> otherVersions.containsKey(each.name()))
            .findFirst()
        : Optional.empty();
  }

  private void checkSorted(Layout layout) {
    ColumnComparator<?> collation = otherCollationOf(layout).orElse(null);
    if (collation != null) {
      throw new StoreUnavailableException(
          layout.schema().name()
              + " is sorted by version '"
              + otherVersions.get(collation.name())
              + "' of the collation "
              + collation.name()
              + ", and this program has '"
              + collation.version()
              + "'",
          "opening the store sorts it again, where it can be written; all programs that share a"
              + " cluster need one major version of ICU4J");
    }
  }

  int nextId() {
    return nextId;
  }

  Map<String, String> otherVersions() {
    return otherVersions;
  }

  /**
   * Returns the catalog of {@code target}. A family keeps its table, and so does a view unless it
   * changes or is among {@code rebuilt}. What needs sorting gets a new one.
   */
  public Catalog next(Schema target, Set<QualifiedName> rebuilt) {
    Map<QualifiedName, Integer> ids = new HashMap<>();
    int id = nextId;
    for (FamilySchema table : target.tables()) {
      QualifiedName name = table.name();
      Layout old = layouts.get(name);
      boolean kept =
          old != null
              && otherCollationOf(old).isEmpty()
              && (!old.isView()
                  || (!rebuilt.contains(name)
                      && old.schema().equals(table)
                      && schema.find(name).equals(target.find(name))));
      ids.put(name, kept ? requireNonNull(old).table().id() : id++);
    }
    return new Catalog(target, ids, id, history.after(schema, target), Map.of());
  }
}
