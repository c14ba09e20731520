package dev.colonnade.internal.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredFields;
import dev.colonnade.internal.derive.ComputedView;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.derive.Schedule;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.derive.StateTable;
import dev.colonnade.internal.derive.UniqueView;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.internal.stage.Stages;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a schema, and the derivations between them. A definition's tables have numbers in a
 * row: the {@linkplain ViewPart parts} of a view, then their counts, then what it keeps to follow
 * its sources.
 */
final class Wiring {
  /** The first number of each definition, and that of the schedule. */
  final Map<QualifiedName, Integer> ids;

  int nextId;

  /**
   * What a name reads: a family, or the parts of a view. Each is followed by those that sort it.
   */
  final ListMultimap<QualifiedName, Layout> parts =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  /** The families, and the results of the views that have a SELECT. */
  final Map<QualifiedName, Layout> records = new HashMap<>();

  final List<Catalog.Hidden> hidden = new ArrayList<>();
  final Map<Integer, SortedView> sortedViews = new HashMap<>();

  /** Each comes after all that change its source. */
  final List<Derivation> derivations = new ArrayList<>();

  @Nullable StateTable schedule;

  final Schema schema;
  final boolean counted;
  final long format;
  private final Map<QualifiedName, StoredFields> storages;
  private final boolean keepsNulls;

  /** Only a shared engine keeps no counts. */
  private final boolean takesSteps;

  /** For each family whose expiry some view must hear of, the newest such view. */
  private final Map<Layout, QualifiedName> scheduled = new LinkedHashMap<>();

  /**
   * What {@code known} lacks gets numbers from {@code nextId} on, and what {@code storages} lacks
   * is plain.
   */
  Wiring(
      Schema schema,
      Map<QualifiedName, Integer> known,
      Map<QualifiedName, StoredFields> storages,
      int nextId,
      boolean counted,
      long format) {
    this.storages = storages;
    this.format = format;
    this.schema = schema;
    this.ids = new HashMap<>(known);
    this.nextId = nextId;
    this.counted = counted;
    this.keepsNulls = format > 1;
    this.takesSteps = format > 2 && !counted;
    for (FamilySchema family : schema.all(FamilySchema.class)) {
      Layout layout =
          newLayout(
              firstIdOf(family.name()),
              family,
              storageOf(family.name()),
              null,
              family.identityNames());
      parts.put(family.name(), layout);
      records.put(family.name(), layout);
      schema.viewsOf(family.name()).forEach(view -> sort(view, layout));
    }
    for (ViewSchema view : schema.all(ViewSchema.class)) {
      if (view.computation() != null) {
        compute(view, view.computation());
      }
    }
    if (!scheduled.isEmpty()) {
      StateTable list =
          new StateTable(
              newLayout(
                  firstIdOf(Schedule.SCHEMA.name()),
                  Schedule.SCHEMA,
                  StoredFields.PLAIN,
                  null,
                  Schedule.SCHEMA.identityNames()));
      schedule = list;
      scheduled.forEach(
          (family, view) ->
              derivations.add(new Schedule(view, family, list, takesSteps ? Schedule.SHARDS : 1)));
    }
  }

  /** Returns the wiring of another schema, or with other numbers, in the same format. */
  Wiring with(Schema other, Map<QualifiedName, Integer> known, int next) {
    return new Wiring(other, known, storages, next, counted, format);
  }

  private int firstIdOf(QualifiedName name) {
    return ids.computeIfAbsent(name, unused -> nextId);
  }

  private StoredFields storageOf(QualifiedName name) {
    return storages.getOrDefault(name, StoredFields.PLAIN);
  }

  private Layout newLayout(
      int id,
      FamilySchema layout,
      StoredFields storage,
      @Nullable Table counts,
      List<Name> identifying) {
    nextId = Math.max(nextId, id + 1);
    boolean isFamily = schema.find(layout.name()).orElse(null) instanceof FamilySchema;
    return new Layout(
        new Table(id, storage.tableOf(layout), !isFamily), layout, storage, counts, identifying);
  }

  /** Makes the parts of a view, and returns the first number after theirs and their counts'. */
  @CanIgnoreReturnValue
  private int addParts(ViewSchema view, List<ViewPart> all, List<Name> identifying) {
    int id = firstIdOf(view.name());
    int end = id + (counted ? 2 : 1) * all.size();
    for (ViewPart part : keepsNulls ? all : all.subList(0, 1)) {
      Table counts =
          counted && !part.schema().columnName().isEmpty()
              ? new Table(id + all.size(), part.schema(), /* derived= */ true, /* hot= */ true)
              : null;
      parts.put(
          view.name(), newLayout(id++, part.schema(), storageOf(view.name()), counts, identifying));
    }
    nextId = keepsNulls ? Math.max(nextId, end) : nextId;
    return end;
  }

  private void sort(ViewSchema view, Layout source) {
    List<ViewPart> all = ViewPart.of(view.schemaOver(source.schema()), source.schema());
    if (!parts.containsKey(view.name())) {
      addParts(view, all, identifyingIn(source));
    }
    Streams.forEachPair(
        parts.get(view.name()).stream(),
        all.stream(),
        (layout, part) -> {
          if (layout != source) {
            SortedView sorted = new SortedView(source, layout, part.nulls());
            sortedViews.put(layout.table().id(), sorted);
            derivations.add(view.unique() ? new UniqueView(sorted, takesSteps) : sorted);
          }
        });
    if (view.unique()) {
      followExpiry(source.schema().name(), view.name());
    }
  }

  /** Returns the fields in which two records may differ only by the sign of a zero. */
  private static List<Name> identifyingIn(Layout source) {
    return IntStream.range(0, source.identitySize())
        .filter(source::hasTwoZeros)
        .mapToObj(field -> source.identityField(field).name())
        .toList();
  }

  private void compute(ViewSchema view, Computation computation) {
    Stages plan = Stages.of(computation);
    List<Name> identifying =
        plan.hasGroupsIn(Stage.RESULTS) ? List.of() : computation.results().identityNames();
    FamilySchema own = view.schemaOver(computation.results());
    PrimitiveIterator.OfInt numbers =
        IntStream.iterate(
                addParts(view, ViewPart.of(own, computation.results()), identifying), id -> id + 1)
            .iterator();
    ComputedView.Tables tables =
        new ComputedView.Tables() {
          @Override
          public Layout add(String purpose, FamilySchema table, boolean ofGroups) {
            Layout layout =
                newLayout(
                    numbers.nextInt(),
                    table,
                    table.equals(computation.results())
                        ? storageOf(view.name())
                        : StoredFields.PLAIN,
                    null,
                    ofGroups ? List.of() : table.identityNames());
            hidden.add(new Catalog.Hidden(purpose, layout));
            return layout;
          }

          @Override
          public boolean takeSteps() {
            return takesSteps;
          }
        };
    Layout results =
        own.equals(computation.results())
            ? parts.get(view.name()).get(0)
            : tables.add("results", computation.results(), plan.hasGroupsIn(Stage.RESULTS));
    records.put(view.name(), results);
    derivations.addAll(
        ComputedView.of(
            computation,
            plan,
            computation.sources().stream().map(this::layoutOf).toList(),
            results,
            tables));
    view.sources().forEach(source -> followExpiry(schema.familyOf(source).name(), view.name()));
    schema.viewsOf(view.name()).forEach(each -> sort(each, results));
  }

  private Layout layoutOf(Computation.Source source) {
    Layout family = requireNonNull(records.get(schema.familyOf(source.name()).name()));
    return source.identity().equals(family.schema().identityNames())
        ? family
        : parts.get(source.name()).get(0);
  }

  private void followExpiry(QualifiedName family, QualifiedName view) {
    Layout layout = requireNonNull(records.get(family));
    if (!layout.isView()) {
      scheduled.merge(layout, view, BinaryOperator.maxBy(Comparator.comparingInt(this::firstIdOf)));
    }
  }
}
