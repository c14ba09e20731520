package dev.colonnade.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredFields;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.derive.StateTable;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A store's schema, the table of each family and view, and what is derived from what. Immutable.
 */
public final class Catalog {
  /** The length of a {@link #secret}. */
  public static final int SECRET_BYTES = 16;

  /** That of a new store. */
  public static final Catalog EMPTY =
      new Catalog(
          new Wiring(
              Schema.empty(), Map.of(), Map.of(), 1, /* counted= */ false, CatalogFormat.VERSION),
          SchemaHistory.NONE,
          Map.of(),
          null);

  private final Schema schema;
  private final @Nullable Bytes secret;
  private final SchemaHistory history;
  private final Map<String, String> otherVersions;
  private final Wiring wiring;
  private final Declarations declarations;
  private final Supplier<ProgramSchema> program = Suppliers.memoize(() -> new ProgramSchema(this));
  private final int viewCount;
  private final Map<QualifiedName, Layout> layouts = new LinkedHashMap<>();
  private final ImmutableListMultimap<Integer, Derivation> bySource;
  private final List<Schedule> schedules;
  private final @Nullable Catalog upcoming;
  private final List<Derivation> derivations;
  private final StepIndex steps;
  private final Supplier<Map<QualifiedName, Integer>> groups = Suppliers.memoize(this::findGroups);
  private final Supplier<ImmutableListMultimap<Optional<Integer>, Schedule>> schedulesByGroup =
      Suppliers.memoize(() -> Multimaps.index(schedules(), each -> groupOf(each.view())));

  /**
   * A table that a view keeps for itself.
   *
   * @param purpose what it holds, in a few words
   */
  public record Hidden(String purpose, Layout layout) {}

  /**
   * {@code otherVersions} has the collations that sorted the tables in another version than this
   * program's.
   */
  Catalog(
      Wiring wiring,
      SchemaHistory history,
      Map<String, String> otherVersions,
      @Nullable Bytes secret) {
    this(wiring, history, otherVersions, secret, null, Declarations.NONE);
  }

  private Catalog(
      Wiring wiring,
      SchemaHistory history,
      Map<String, String> otherVersions,
      @Nullable Bytes secret,
      @Nullable Catalog upcoming,
      Declarations declarations) {
    this.upcoming = upcoming;
    this.secret = secret;
    this.schema = wiring.schema;
    this.history = history;
    this.otherVersions = otherVersions;
    this.wiring = wiring;
    this.declarations = declarations;
    this.viewCount = (int) wiring.parts.values().stream().filter(Layout::isView).count();
    this.derivations =
        upcoming == null
            ? wiring.derivations
            : ImmutableList.copyOf(Iterables.concat(wiring.derivations, addedIn(upcoming)));
    this.bySource = Multimaps.index(derivations, each -> each.source().table().id());
    this.schedules = ImmutableList.copyOf(Iterables.filter(derivations, Schedule.class));
    this.steps = new StepIndex(schema, wiring, upcoming == null ? null : upcoming.wiring);
    wiring.parts.entries().forEach(each -> layouts.putIfAbsent(each.getKey(), each.getValue()));
  }

  /** Returns the derivations that a later catalog has, and this one lacks. */
  public List<Derivation> addedIn(Catalog later) {
    return later.wiring.derivations.stream()
        .filter(
            each ->
                each instanceof Schedule schedule
                    ? !hasSchedule(schedule.family())
                    : hasNewView(later, each))
        .toList();
  }

  /**
   * As {@link #addedIn}, with the schedules of all the views that are new, which may be a repair.
   */
  public List<Derivation> toBeFilledFor(Catalog later) {
    return later.wiring.derivations.stream().filter(each -> hasNewView(later, each)).toList();
  }

  /** Returns its families from whose tables a later catalog fills a view. */
  public List<QualifiedName> familiesUnderNew(Catalog later) {
    Set<Integer> read =
        later.layouts().stream()
            .filter(each -> predates(each.table()))
            .flatMap(each -> later.schema.familiesUnder(each.schema().name()).stream())
            .map(later.wiring.ids::get)
            .collect(toImmutableSet());
    return families().stream()
        .filter(each -> read.contains(each.table().id()))
        .map(each -> each.schema().name())
        .toList();
  }

  private boolean hasSchedule(int family) {
    return Iterables.any(
        Iterables.filter(wiring.derivations, Schedule.class), own -> own.family() == family);
  }

  private boolean hasNewView(Catalog later, Derivation derivation) {
    return !Objects.equals(
        wiring.ids.get(derivation.view()), later.wiring.ids.get(derivation.view()));
  }

  /**
   * Returns the same catalog, but with the views of the next one kept too, while they are being
   * filled. With null, it has none such.
   */
  public Catalog preparing(@Nullable Catalog next) {
    Wiring own = wiring.with(schema, wiring.ids, next == null ? nextId() : next.nextId());
    return new Catalog(own, history, otherVersions, secret, next, declarations);
  }

  /** Returns the same catalog for a program that takes its schema to be another. */
  Catalog declaring(Declarations own) {
    return new Catalog(wiring, history, otherVersions, secret, upcoming, own);
  }

  Declarations declarations() {
    return declarations;
  }

  /**
   * Returns it as the program that has the store open sees it. Statements and the API go by that.
   */
  public ProgramSchema program() {
    return program.get();
  }

  /** Returns the catalog that it is {@link #preparing}, if any. */
  public Optional<Catalog> upcoming() {
    return Optional.ofNullable(upcoming);
  }

  /** Returns how steps name its derivations. */
  public StepIndex steps() {
    return steps;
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

  /** Returns the layout of a family, or of the results of a view that has a SELECT. */
  public Optional<Layout> records(QualifiedName name) {
    return Optional.ofNullable(wiring.records.get(name));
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
          "write to "
              + schema.familiesUnder(name).stream()
                  .map(each -> "'" + each.name() + "'")
                  .collect(joining(" or "))
              + "; the view follows");
    }
    if (isFrozen(layout.table())) {
      throw new StoreUnavailableException(
          name + " is being rewritten or dropped, and takes no writes meanwhile",
          "write again once the change of the schema has ended");
    }
    if (needsSorting()) {
      layouts().stream()
          .filter(each -> schema.familiesUnder(each.schema().name()).contains(name))
          .forEach(this::checkSorted);
    }
    return layout;
  }

  /**
   * Returns whether a table is that of a family whose records the next catalog has elsewhere, or
   * not at all.
   */
  public boolean isFrozen(Table table) {
    return upcoming != null
        && !table.derived()
        && !upcoming.predates(table)
        && upcoming.families().stream().noneMatch(each -> each.table().id() == table.id());
  }

  /** Returns the layouts of the families. */
  public List<Layout> families() {
    return layouts.values().stream().filter(layout -> !layout.isView()).toList();
  }

  /** Returns the layouts of the families, each followed by those of its views. */
  public Collection<Layout> layouts() {
    return Collections.unmodifiableCollection(layouts.values());
  }

  /** Returns all that has a table of its own, but for counts. */
  public List<Layout> allParts() {
    return Streams.concat(
            wiring.parts.values().stream(),
            wiring.hidden.stream().map(Hidden::layout),
            schedule().stream().map(StateTable::layout))
        .toList();
  }

  /** Returns the tables that views keep for themselves. */
  public List<Hidden> hidden() {
    return Collections.unmodifiableList(wiring.hidden);
  }

  /** Returns the table of the {@link Schedule}, if a view needs one. */
  public Optional<StateTable> schedule() {
    return Optional.ofNullable(wiring.schedule);
  }

  /** Returns one for each family whose expiry some view must hear of. */
  public List<Schedule> schedules() {
    return schedules;
  }

  /**
   * Returns those of the {@link #schedules} whose items a later catalog would keep to no purpose.
   */
  public List<Schedule> schedulesEndedIn(Catalog later) {
    return schedules.stream()
        .filter(
            old ->
                later.schedule().isPresent()
                    && later.schedules.stream().noneMatch(each -> each.family() == old.family()))
        .toList();
  }

  /** Returns those of the {@link #schedules} that are in the group of a family or view. */
  public List<Schedule> schedulesInGroupOf(QualifiedName name) {
    return schedules.isEmpty() ? schedules : schedulesByGroup.get().get(groupOf(name));
  }

  /**
   * Returns the schedules that must have nothing due when some tables are read. Only a view with a
   * SELECT has any: the records of a family, and their sorted copies, are seen to have expired.
   */
  public List<Schedule> schedulesFor(List<Layout> tables) {
    Set<Schedule> found = new LinkedHashSet<>();
    for (Layout table : tables) {
      QualifiedName name = table.schema().name();
      List<Schedule> ofGroup = table.isView() ? schedulesInGroupOf(name) : List.of();
      if (!ofGroup.isEmpty() && schema.computationOf(name).isPresent()) {
        found.addAll(ofGroup);
      }
    }
    return List.copyOf(found);
  }

  /**
   * Families that a view joins are one group, with all their views; no write reaches beyond its
   * own. Returns the least number among the tables of those families, if the schema has the name.
   */
  public Optional<Integer> groupOf(QualifiedName name) {
    return Optional.ofNullable(groups.get().get(name));
  }

  private Map<QualifiedName, Integer> findGroups() {
    MutableGraph<QualifiedName> links = GraphBuilder.undirected().allowsSelfLoops(true).build();
    for (QualifiedName name : layouts.keySet()) {
      schema.familiesUnder(name).forEach(family -> links.putEdge(name, family));
    }
    Map<QualifiedName, Integer> found = new HashMap<>();
    families().stream()
        .sorted(Comparator.comparingInt(family -> family.table().id()))
        .filter(family -> !found.containsKey(family.schema().name()))
        .forEachOrdered(
            family ->
                Graphs.reachableNodes(links, family.schema().name())
                    .forEach(name -> found.putIfAbsent(name, family.table().id())));
    return found;
  }

  /** Returns whether the {@link Schedule} lists the records of a family. */
  public boolean isScheduled(Layout family) {
    return Iterables.any(derivationsOf(family), Schedule.class::isInstance);
  }

  /** As {@link #layout}, for one of the {@link ViewPart#of parts} of a view. */
  Layout part(QualifiedName view, int number) {
    Layout layout = layout(view);
    if (number >= wiring.parts.get(view).size()) {
      throw new StoreUnavailableException(
          view
              + " is in stored format 1, which does not keep the records with nulls that this"
              + " SELECT needs",
          "open the store once where it can be written, or clone it there");
    }
    return number == 0 ? layout : wiring.parts.get(view).get(number);
  }

  /** Returns the tables of {@link #allParts}, and of their counts. */
  public List<Table> tables() {
    return allParts().stream()
        .flatMap(
            layout -> Stream.concat(Stream.of(layout.table()), Stream.ofNullable(layout.counts())))
        .toList();
  }

  /** Returns how many views and parts of views there are. */
  public int viewCount() {
    return viewCount;
  }

  /** Returns the catalog of a new store with the same schema, whose views are yet to be filled. */
  public Catalog afresh(boolean toBeCounted) {
    return new Catalog(
        new Wiring(schema, Map.of(), Map.of(), 1, toBeCounted, CatalogFormat.VERSION),
        history,
        otherVersions,
        secret);
  }

  /** Returns the key that seals the store's page tokens, if it keeps one. */
  public Optional<Bytes> secret() {
    return Optional.ofNullable(secret);
  }

  /** Returns the same catalog with a {@link #secret}. */
  public Catalog withSecret(Bytes key) {
    return new Catalog(wiring, history, otherVersions, key, upcoming, declarations);
  }

  /**
   * Returns the same catalog, with {@link Engine#reserveIds} for the tables that {@code before}
   * lacks.
   */
  public Catalog withIdsReserved(Catalog before, Engine engine) {
    int first = before.nextId();
    int shift = nextId() == first ? 0 : engine.reserveIds(first, nextId() - first) - first;
    return shift == 0
        ? this
        : rewired(
            schema,
            Maps.transformValues(wiring.ids, id -> id < first ? id : id + shift),
            nextId() + shift);
  }

  private Catalog rewired(Schema other, Map<QualifiedName, Integer> ids, int nextId) {
    return new Catalog(
        wiring.with(other, ids, nextId), history, otherVersions, secret, null, declarations);
  }

  /** Returns the same catalog with one more family, whose cells are in no store. */
  Catalog beside(FamilySchema family) {
    return rewired(schema.with(family), wiring.ids, nextId());
  }

  /** Returns whether it has views, and they are counted. */
  boolean hasCounts() {
    return wiring.counted && viewCount() > 0;
  }

  /** Returns all the derivations, each after those that change its source. */
  public List<Derivation> derivations() {
    return derivations;
  }

  /** Returns what must follow each change of a table. */
  public List<Derivation> derivationsOf(Layout source) {
    return bySource.get(source.table().id());
  }

  /** Returns what keeps a layout, if it is a sorted copy of another. */
  public Optional<SortedView> sortedView(Layout layout) {
    return Optional.ofNullable(wiring.sortedViews.get(layout.table().id()));
  }

  /** Returns whether a table of a later catalog is one that this does not have yet. */
  public boolean predates(Table table) {
    return table.id() >= nextId();
  }

  /**
   * Returns whether some table must be made again: another version of a collation sorted it, or it
   * is a view that lacks its parts or its counts. Where processes share a store, an earlier format
   * must go in any case: it admits programs that commit in another way.
   */
  public boolean needsRebuilding(boolean isShared) {
    return needsSorting()
        || (isShared ? isOfOlderFormat() : !wiring.counted && viewCount() > 0)
        || (wiring.format == 1 && layouts.values().stream().anyMatch(this::lacksParts));
  }

  private boolean lacksParts(Layout layout) {
    return ViewPart.of(layout.schema(), schema.familyOf(layout.schema().name())).size() > 1;
  }

  /** Returns whether an earlier version wrote it. */
  public boolean isOfOlderFormat() {
    return wiring.format < CatalogFormat.VERSION;
  }

  long format() {
    return wiring.format;
  }

  /** Returns whether another version of a collation sorted some table. */
  public boolean needsSorting() {
    return !otherVersions.isEmpty();
  }

  private Optional<ColumnComparator<?>> otherCollationOf(Layout layout) {
    return needsSorting()
        ? collationsOf(layout).filter(each -> otherVersions.containsKey(each.name())).findFirst()
        : Optional.empty();
  }

  /** A SELECT may sort, group or compare by any field that it reads. */
  private Stream<ColumnComparator<?>> collationsOf(Layout layout) {
    Stream<ColumnComparator<?>> read =
        (layout.isView()
                ? schema.computationOf(layout.schema().name()).stream()
                : Stream.<Computation>empty())
            .flatMap(Computation::typesRead)
            .filter(type -> type.collation().isPresent())
            .map(type -> type.order().comparator());
    return Stream.concat(layout.collations().stream(), read);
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

  /** Returns the id that the next new table gets. */
  public int nextId() {
    return wiring.nextId;
  }

  Map<String, String> otherVersions() {
    return otherVersions;
  }

  /**
   * Returns the families and views of {@code target} that would keep their tables: see {@link
   * KeptTables}. What needs sorting does not.
   *
   * @param remade those that get new ones in any case, by their names there
   */
  public Map<QualifiedName, TableChange> keptIn(
      Schema target, Set<QualifiedName> remade, boolean toBeCounted) {
    Predicate<QualifiedName> isSorted =
        name -> otherCollationOf(requireNonNull(layouts.get(name))).isEmpty();
    return KeptTables.of(
        schema,
        target,
        FamilyMatch.of(target, schema, history).values().stream()
            .map(FamilyMatch::change)
            .filter(
                each -> !remade.contains(each.wanted().name()) && isSorted.test(each.old().name()))
            .toList(),
        view ->
            !remade.contains(view)
                && isSorted.test(view)
                && wiring.counted == toBeCounted
                && wiring.parts.get(view).size()
                    == ViewPart.of(schema.schemaOf(view), schema.familyOf(view)).size());
  }

  /**
   * Returns the catalog of {@code target}, in which all but what is {@link #keptIn} it has new
   * tables.
   */
  public Catalog next(Schema target, Set<QualifiedName> remade, boolean toBeCounted) {
    Map<QualifiedName, Integer> ids = new HashMap<>();
    Map<QualifiedName, StoredFields> storages = new HashMap<>();
    keptIn(target, remade, toBeCounted)
        .forEach(
            (name, change) -> {
              Layout old = requireNonNull(layouts.get(change.old().name()));
              ids.put(name, old.table().id());
              storages.put(name, change.isNone() ? old.storage() : old.storage().after(change));
            });
    schedule().ifPresent(list -> ids.put(Schedule.SCHEMA.name(), list.layout().table().id()));
    Schema plain = target.withoutFormerNames();
    return new Catalog(
        new Wiring(plain, ids, storages, nextId(), toBeCounted, CatalogFormat.VERSION),
        history.after(schema, target, FamilyMatch.of(target, schema, history)),
        Map.of(),
        secret,
        null,
        declarations.after(schema, plain));
  }
}
