package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.derive.ViewPart;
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
import java.util.stream.Stream;

/**
 * A store's schema, the table of each family and view, and what is derived from what. Immutable.
 */
public final class Catalog {
  /** That of a new store. */
  public static final Catalog EMPTY =
      new Catalog(
          Schema.empty(),
          Map.of(),
          1,
          SchemaHistory.NONE,
          Map.of(),
          CatalogFormat.VERSION,
          /* counted= */ false);

  private final Schema schema;
  private final int nextId;
  private final long format;
  private final boolean counted;
  private final Map<QualifiedName, Integer> ids;
  private final SchemaHistory history;
  private final Map<String, String> otherVersions;
  private final Map<QualifiedName, Layout> layouts = new LinkedHashMap<>();
  private final ListMultimap<QualifiedName, Layout> parts =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Map<Integer, SortedView> byTarget = new HashMap<>();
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
      Map<String, String> otherVersions,
      long format,
      boolean counted) {
    this.format = format;
    this.counted = counted;
    this.ids = ids;
    this.schema = schema;
    this.nextId = nextId;
    this.history = history;
    this.otherVersions = otherVersions;
    for (FamilySchema family : schema.all(FamilySchema.class)) {
      Layout source =
          add(
              new Layout(
                  new Table(requireNonNull(ids.get(family.name())), family, /* derived= */ false)));
      List<Derivation> derivations = new ArrayList<>();
      for (ViewSchema view : schema.viewsOf(family.name())) {
        int id = requireNonNull(ids.get(view.name()));
        List<ViewPart> all = ViewPart.of(view.schemaOver(family), family);
        // The parts of a view have the numbers that follow its own, and then come their counts.
        for (ViewPart part : Iterables.limit(all, format == 1 ? 1 : Integer.MAX_VALUE)) {
          Table counts =
              counted && !part.schema().columnName().isEmpty()
                  ? new Table(id + all.size(), part.schema(), /* derived= */ true, /* hot= */ true)
                  : null;
          SortedView sorted =
              new SortedView(
                  source,
                  add(new Layout(new Table(id, part.schema(), /* derived= */ true), counts)),
                  part.nulls());
          byTarget.put(id++, sorted);
          derivations.add(sorted);
        }
      }
      bySource.put(source.table().id(), List.copyOf(derivations));
    }
  }

  private Layout add(Layout layout) {
    Table table = layout.table();
    layouts.putIfAbsent(table.schema().name(), layout);
    parts.put(table.schema().name(), layout);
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
   * @throws StoreUnavailableException if another version of a collation sorted it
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

  /** As {@link #layouts}, with the hidden {@linkplain ViewPart parts} of the views. */
  public Collection<Layout> allParts() {
    return Collections.unmodifiableCollection(parts.values());
  }

  /** As {@link #layout}, for one of the {@link ViewPart#of parts} of a view. */
  public Layout part(QualifiedName view, int number) {
    Layout layout = layout(view);
    if (number >= parts.get(view).size()) {
      throw new StoreUnavailableException(
          view
              + " is in stored format 1, which does not keep the records with nulls that this"
              + " SELECT needs",
          "open the store once where it can be written, or clone it there");
    }
    return number == 0 ? layout : parts.get(view).get(number);
  }

  /** Returns the tables of {@link #allParts}, and of their counts. */
  public List<Table> tables() {
    return parts.values().stream()
        .flatMap(
            layout -> Stream.concat(Stream.of(layout.table()), Stream.ofNullable(layout.counts())))
        .toList();
  }

  /** Returns how many views and parts of views there are. */
  public int viewCount() {
    return byTarget.size();
  }

  /** Returns the same catalog for an engine that keeps no counts. */
  public Catalog withoutCounts() {
    return new Catalog(schema, ids, nextId, history, otherVersions, format, /* counted= */ false);
  }

  /** Returns whether it has views, and they are counted. */
  boolean hasCounts() {
    return counted && viewCount() > 0;
  }

  /** Returns what must follow each change of a family. */
  public List<Derivation> derivationsOf(Layout family) {
    return bySource.getOrDefault(family.table().id(), List.of());
  }

  /** Returns what keeps the view that has this layout. */
  public SortedView view(Layout layout) {
    return requireNonNull(byTarget.get(layout.table().id()));
  }

  /** Returns whether a table of a later catalog is one that this does not have yet. */
  public boolean predates(Table table) {
    return table.id() >= nextId;
  }

  /**
   * Returns whether some table must be made again: another version of a collation sorted it, or it
   * is a view that lacks its parts or its counts.
   */
  public boolean needsUpgrade(boolean toBeCounted) {
    return needsSorting()
        || (toBeCounted && !counted && viewCount() > 0)
        || (format == 1 && layouts.values().stream().anyMatch(this::lacksParts));
  }

  private boolean lacksParts(Layout layout) {
    return layout.isView()
        && ViewPart.of(layout.schema(), view(layout).source().schema()).size() > 1;
  }

  long format() {
    return format;
  }

  private boolean needsSorting() {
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
  public Catalog next(Schema target, Set<QualifiedName> rebuilt, boolean toBeCounted) {
    Map<QualifiedName, Integer> nextIds = new HashMap<>();
    int id = nextId;
    for (FamilySchema table : target.tables()) {
      QualifiedName name = table.name();
      Layout old = layouts.get(name);
      int count =
          target.find(name).orElseThrow() instanceof ViewSchema
              ? ViewPart.of(table, target.familyOf(name)).size()
              : 1;
      boolean kept =
          old != null
              && otherCollationOf(old).isEmpty()
              && (!old.isView()
                  || (!rebuilt.contains(name)
                      && old.schema().equals(table)
                      && schema.find(name).equals(target.find(name))
                      && parts.get(name).size() == count
                      && counted == toBeCounted));
      nextIds.put(name, kept ? requireNonNull(old).table().id() : id);
      id +=
          kept
              ? 0
              : (toBeCounted && target.find(name).orElseThrow() instanceof ViewSchema ? 2 : 1)
                  * count;
    }
    return new Catalog(
        target,
        nextIds,
        id,
        history.after(schema, target),
        Map.of(),
        CatalogFormat.VERSION,
        toBeCounted);
  }
}
