package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.ViewBinder;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.ViewFields;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The family and views that meet some needs of one {@linkplain Requirement#group group}. Each is
 * equal only to itself.
 */
final class Holding {
  /** What holds the records comes first, unless the model declares that. */
  final List<Addition> additions;

  /** The families and views of the model, and the entities, that its views rest on. */
  final Set<QualifiedName> sources;

  private final Map<Requirement, Select> readings = new HashMap<>();
  private final Map<Requirement, Addition> serving = new HashMap<>();

  private Holding(
      Records records,
      Map<AccessPattern, Requirement> needs,
      LayoutChooser.KeyChoice keyChoice,
      Predicate<QualifiedName> claimName) {
    this.additions = new LayoutChooser(records, keyChoice, claimName).choose();
    Select definition = records.definition();
    this.sources =
        definition != null
            ? tablesOf(definition)
            : additions.stream().anyMatch(each -> each.definition() instanceof ViewSchema)
                ? Set.of(records.schema().name())
                : Set.of();
    for (Addition addition : additions) {
      for (AccessPattern pattern : addition.patterns()) {
        Requirement need = requireNonNull(needs.get(pattern));
        readings.put(need, readingOf(pattern, addition));
        serving.put(need, addition);
      }
    }
  }

  static Set<QualifiedName> tablesOf(Select select) {
    return select.tables().stream()
        .filter(table -> table.keyspace() != null)
        .map(table -> new QualifiedName(requireNonNull(table.keyspace()), table.name()))
        .collect(toImmutableSet());
  }

  /** Lays out an entity, or more orders of what the model declares. */
  static Holding ofOrders(
      QualifiedName name,
      List<Requirement> needs,
      LayoutChooser.KeyChoice keyChoice,
      Premises premises,
      Predicate<QualifiedName> claimName) {
    Map<AccessPattern, Requirement> byPattern =
        Maps.uniqueIndex(needs, need -> ((Requirement.Order) need).pattern);
    Records records =
        new Records(
            premises.isStored(name) ? Records.Origin.STORED : Records.Origin.ENTITY,
            premises.provisional.familyOf(name),
            premises.stated(premises.provisional).factsOf(name),
            List.copyOf(byPattern.keySet()),
            null);
    return new Holding(records, byPattern, keyChoice, claimName);
  }

  /**
   * Lays out a view with a SELECT, which has the fields of all the needs. One that no order serves
   * is left out.
   */
  static Holding ofResults(
      List<Requirement> needs, Premises premises, Predicate<QualifiedName> claimName) {
    Requirement.Results first = (Requirement.Results) needs.get(0);
    ViewFields fields = new ViewFields();
    List<Select> readings =
        needs.stream()
            .map(need -> ((Requirement.Results) need).split.reading(fields, first.source))
            .toList();
    Select definition = first.split.definition(fields);
    Schema sources = premises.schemaWith(tablesOf(definition), premises.provisional::familyOf);
    QualifiedName trial =
        QualifiedName.firstFree(
            first.source.keyspace(), "trial", name -> sources.find(name).isEmpty());
    ViewSchema plain = ViewBinder.bind(trial, null, definition, new Scope(sources, null));
    FamilySchema results = requireNonNull(plain.computation()).results();
    FamilySchema flat =
        Records.withoutNullKeys(results)
            .named(
                new QualifiedName(
                    first.source.keyspace(),
                    Name.abridged(first.source.name() + (first.split.groups() ? "_totals" : ""))));
    Map<AccessPattern, Requirement> byPattern = new LinkedHashMap<>();
    Streams.forEachPair(
        needs.stream(),
        readings.stream(),
        (need, reading) -> {
          if (!wantsNullKeys(reading, results)) {
            AccessPattern.of(need.query(), BoundSelect.of(reading, flat, Scope.EMPTY))
                .ifPresent(pattern -> byPattern.put(pattern, need));
          }
        });
    Records records =
        new Records(
            Records.Origin.COMPUTED,
            flat,
            premises.stated(sources.with(plain)).factsOf(trial),
            List.copyOf(byPattern.keySet()),
            definition);
    return new Holding(records, byPattern, LayoutChooser.KeyChoice.NONE, claimName);
  }

  /** The orders that a design weighs have no place for a null, nor for a value with no order. */
  private static boolean wantsNullKeys(Select reading, FamilySchema results) {
    BoundSelect bound = BoundSelect.of(reading, results, Scope.EMPTY);
    Where where = new Where(bound.from(), bound.chain().orElseThrow().where());
    return results.identityNames().stream()
        .map(FamilySchema::originalOf)
        .anyMatch(field -> HiddenNames.contains(field.toString()) || !where.excludesNulls(field));
  }

  private static Select readingOf(AccessPattern pattern, Addition addition) {
    QualifiedName whole =
        addition.records().origin() == Records.Origin.COMPUTED
            ? ((ViewSchema) addition.definition()).family()
            : pattern.bound().from().named().name();
    QualifiedName from = readsAlike(pattern, addition.layout()) ? addition.name() : whole;
    Select select = pattern.select();
    // A * means the fields of what the query named, in their order there.
    if (addition.records().origin() == Records.Origin.STORED && !from.equals(whole)) {
      select = select.withPlainFields().withStarAs(pattern.bound().from().named().fieldNames());
    }
    return renamed(select, Reference.to(from, select.from().place()));
  }

  /**
   * Returns whether a query can name what serves it, and keep its answer. An entity has no rows but
   * those that it is given here.
   */
  private static boolean readsAlike(AccessPattern pattern, FamilySchema layout) {
    return (pattern.query().isOnEntity()
            && !pattern.ranksOne()
            && ComputedAdvice.dependsOnRows(pattern.bound()))
        || Planner.answersAlikeFrom(pattern.bound(), layout);
  }

  /**
   * Returns a SELECT of another table. The old name stays as an alias, if it comes before a field.
   */
  static Select renamed(Select select, Reference from) {
    Reference old = select.from();
    boolean needsAlias =
        select.alias() == null
            && !old.name().equals(from.name())
            && select
                .expressions()
                .flatMap(Expression::fields)
                .anyMatch(field -> old.name().equals(field.qualifier()));
    return select.withFrom(
        from, needsAlias ? new Identifier(old.name(), old.place()) : select.alias());
  }

  /** Returns the family that it adds, if it is an entity's. */
  Optional<FamilySchema> family() {
    return additions.stream()
        .map(Addition::definition)
        .filter(FamilySchema.class::isInstance)
        .map(FamilySchema.class::cast)
        .findFirst();
  }

  /** Returns the views that it adds. */
  List<Addition> views() {
    return additions.stream().filter(each -> each.definition() instanceof ViewSchema).toList();
  }

  /** Returns whether the store has to tell one of its views when a record expires. */
  boolean hearsOfExpiry() {
    return views().stream()
        .anyMatch(each -> each.isBase() || ((ViewSchema) each.definition()).unique());
  }

  /**
   * Adds its views to a schema that has their sources.
   *
   * @throws InvalidInputException if they cannot rest on those
   */
  Schema addTo(Schema schema) {
    return add(views(), schema);
  }

  /** As {@link #addTo}, for only those that a need takes and that the schema lacks. */
  Schema addFor(Requirement need, Schema schema) {
    return add(
        views().stream()
            .filter(
                each ->
                    (each.isBase() || each.name().equals(requireNonNull(serving.get(need)).name()))
                        && schema.find(each.name()).isEmpty())
            .toList(),
        schema);
  }

  private static Schema add(List<Addition> views, Schema schema) {
    Schema larger = schema;
    for (Addition each : views) {
      ViewSchema view = (ViewSchema) each.definition();
      larger =
          larger.with(
              each.isBase()
                  ? ViewBinder.bind(
                      view.name(),
                      view,
                      requireNonNull(each.records().definition()),
                      new Scope(larger, null))
                  : view);
    }
    return larger;
  }

  /** Returns the SELECT that reads what is needed, if that is here. */
  Optional<Select> readingOf(Requirement need) {
    return Optional.ofNullable(readings.get(need));
  }

  /** Returns the family or view that meets a need, if one does. */
  Optional<Addition> serving(Requirement need) {
    return Optional.ofNullable(serving.get(need));
  }
}
