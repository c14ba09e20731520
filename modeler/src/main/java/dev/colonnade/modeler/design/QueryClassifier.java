package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.ViewBinder;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.Join;
import dev.colonnade.modeler.bound.Matches;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.bound.ResultFacts;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.Precomputation;
import dev.colonnade.query.plan.ViewFields;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides what each query reads: the records as they are written, perhaps with lookups, or the
 * results of a view that joins or groups them.
 */
final class QueryClassifier {
  /** From this fan-out on, a field that is only shown is looked up by the read, and not copied. */
  private static final int LOOKUP_FAN_OUT = 1000;

  private final BoundModel model;
  private final Predicate<QualifiedName> claimName;
  private final Map<Entity.Link, ChildTotals> totals = new LinkedHashMap<>();

  /** The SELECT of each query, on families and views. */
  private final Map<Query, Select> selects = new LinkedHashMap<>();

  private final ListMultimap<QualifiedName, AccessPattern> direct = LinkedListMultimap.create();
  private final ListMultimap<Object, Map.Entry<Query, Precomputation>> computed =
      LinkedListMultimap.create();

  /** The model's schema, with a provisional family for each entity, and the totals. */
  private Schema provisional;

  /**
   * {@code claimName} takes a name if it is free, and returns whether it was.
   *
   * @throws ScriptException if some query is one that nothing could serve
   */
  QueryClassifier(BoundModel model, Predicate<QualifiedName> claimName) {
    this.model = model;
    this.claimName = claimName;
    this.provisional = model.schema();
    unstored().forEach(entity -> provisional = provisional.with(Records.inOneRow(entity.shape())));
    Faults faults = new Faults();
    for (Query query : model.queries()) {
      faults.attempt(
          query.statement().place(),
          () ->
              selects.put(
                  query,
                  query.isOnEntity()
                      ? EntityQueryRewriter.of(query, model, this::totalsOf)
                      : query.select()));
    }
    for (ChildTotals each : totals.values()) {
      faults.attempt(
          each.link.place(),
          () ->
              provisional =
                  provisional.with(ViewBinder.bind(each.name, null, each.definition(), scope())));
    }
    faults.throwIfAny();
    selects.forEach(
        (query, select) ->
            faults.attempt(
                query.statement().place(), () -> classify(query, BoundSelect.of(select, scope()))));
    faults.throwIfAny();
  }

  private Scope scope() {
    return new Scope(provisional, null);
  }

  private Stream<Entity> unstored() {
    return model.entities().stream().filter(entity -> model.schema().find(entity.name()).isEmpty());
  }

  private ChildTotals totalsOf(Entity child, Entity.Link link) {
    return totals.computeIfAbsent(
        link,
        unused ->
            new ChildTotals(
                QualifiedName.firstFree(
                    child.name().keyspace(),
                    child.name().name() + "_per_" + link.alias(),
                    claimName),
                child,
                link,
                Lists.transform(
                    model.joinOf(link.target()).attributes(), Join.Attribute::declaredName)));
  }

  /** Returns whether the query needs anything new. */
  private boolean classify(Query query, BoundSelect bound) {
    boolean isStored = model.schema().find(query.from()).isPresent();
    AccessPattern pattern = AccessPattern.of(query, bound).orElse(null);
    Optional<String> blindAdvice = Planner.adviceOnBlindSource(bound);
    boolean wantsCopy =
        blindAdvice.isEmpty()
            && (pattern == null || (query.isOnEntity() && isWorthCopying(bound, pattern)));
    if (isStored && !(query.isOnEntity() && wantsCopy) && isLeftAlone(query, bound)) {
      return false;
    }
    Precomputation split =
        wantsCopy && bound.chain().isPresent()
            ? Precomputation.of(bound, provisional)
                .filter(each -> canBeRead(query, each))
                .orElse(null)
            : null;
    if (split != null) {
      return computed.put(split.sharedBy(), Map.entry(query, split));
    } else if (pattern != null) {
      return direct.put(bound.from().family().name(), pattern);
    } else if (bound.select().allowsFiltering()) {
      return false;
    }
    throw query
        .select()
        .place()
        .error(
            "no order of '" + query.from().name() + "' serves " + query.label() + " with one slice",
            blindAdvice.orElse(
                bound.chain().isEmpty()
                    ? "a design is made for SELECTs of one entity and what it refers to; declare"
                        + " the families and views for this one, which 'colonnade check' then"
                        + " judges"
                    : "a read is = or IN on some fields, then a range or an order on the next"
                        + (bound.chain().get().group() == null
                            ? "; a field that is sorted needs a type that has an order"
                            : "; a view cannot keep a median, and one of groups whose key can be"
                                + " null is yours to declare")));
  }

  /** A SELECT that stands by itself, and allows filtering, is a question that is asked once. */
  private boolean isLeftAlone(Query query, BoundSelect bound) {
    return Planner.plan(bound, provisional, !query.isNamed() && bound.select().allowsFiltering())
        instanceof Plan.Ready;
  }

  /**
   * For a query that a sorted copy could serve. Totals are kept. What it shows of other entities is
   * copied, unless it reads one record, or copies would be rewritten by the thousand or by each
   * write of a child.
   */
  private boolean isWorthCopying(BoundSelect bound, AccessPattern pattern) {
    LookupChain chain = bound.chain().orElseThrow();
    List<FromItem> items = chain.sources().items();
    return chain.group() != null
        || (items.size() > 1
            && !pattern.where().identifiesOne()
            && IntStream.range(1, items.size())
                .noneMatch(
                    i ->
                        isTotals(items.get(i).named().name())
                            || new Matches(bound.tree(), this::factsOf).of(items.get(i))
                                >= LOOKUP_FAN_OUT));
  }

  private boolean isTotals(QualifiedName name) {
    return totals.values().stream().anyMatch(each -> each.name.equals(name));
  }

  private Facts factsOf(QualifiedName name) {
    return isTotals(name) ? Facts.NONE : model.factsOf(name);
  }

  /**
   * A query whose answer depends on the row key cannot move to a view, unless it is on an entity.
   */
  private boolean canBeRead(Query query, Precomputation split) {
    return (query.isOnEntity()
            || !ComputedAdvice.dependsOnRows(BoundSelect.of(query.select(), scope())))
        && !resultsOf(List.of(Map.entry(query, split))).patterns().isEmpty();
  }

  /** Returns every kind of record for which something is to be added. */
  List<Records> records() {
    List<Records> all = new ArrayList<>();
    unstored().map(Entity::name).forEach(name -> all.add(recordsOf(Records.Origin.ENTITY, name)));
    direct.keySet().stream()
        .filter(name -> model.schema().find(name).isPresent())
        .forEach(name -> all.add(recordsOf(Records.Origin.STORED, name)));
    computed.keySet().forEach(body -> all.add(resultsOf(computed.get(body))));
    return all;
  }

  private Records recordsOf(Records.Origin origin, QualifiedName name) {
    return new Records(
        origin,
        provisional.familyOf(name),
        model.factsOf(name),
        List.copyOf(direct.get(name)),
        null);
  }

  private Records resultsOf(List<Map.Entry<Query, Precomputation>> sharers) {
    QualifiedName source = sharers.get(0).getKey().from();
    ViewFields fields = new ViewFields();
    List<Select> readings =
        sharers.stream().map(each -> each.getValue().reading(fields, source)).toList();
    BoundSelect definition = BoundSelect.of(sharers.get(0).getValue().definition(fields), scope());
    QualifiedName name =
        new QualifiedName(
            source.keyspace(),
            Name.abridged(
                source.name()
                    + (definition.chain().orElseThrow().group() == null ? "" : "_totals")));
    FamilySchema results =
        requireNonNull(ViewBinder.bind(name, null, definition.select(), scope()).computation())
            .results();
    FamilySchema flat = Records.withoutNullKeys(results);
    List<AccessPattern> patterns =
        Streams.zip(
                sharers.stream(),
                readings.stream(),
                (each, reading) ->
                    wantsNullKeys(reading, results)
                        ? Optional.<AccessPattern>empty()
                        : AccessPattern.of(
                            each.getKey(), BoundSelect.of(reading, flat, Scope.EMPTY)))
            .flatMap(Optional::stream)
            .toList();
    return new Records(
        Records.Origin.COMPUTED,
        flat,
        ResultFacts.of(definition, this::factsOf),
        patterns,
        definition.select());
  }

  /** The orders that a design weighs have no place for a null, nor for a value with no order. */
  private static boolean wantsNullKeys(Select reading, FamilySchema results) {
    BoundSelect bound = BoundSelect.of(reading, results, Scope.EMPTY);
    Where where = new Where(bound.from(), bound.chain().orElseThrow().where());
    return results.identityNames().stream()
        .map(FamilySchema::originalOf)
        .anyMatch(field -> HiddenNames.contains(field.toString()) || !where.excludesNulls(field));
  }

  /** Returns a query as it reads families and views, were nothing copied for it. */
  Select selectOf(Query query) {
    return requireNonNull(selects.get(query));
  }

  /** Returns a view of totals, if this is the name of one. */
  Optional<Definition> totalsNamed(QualifiedName name) {
    return provisional.find(name).filter(unused -> isTotals(name));
  }
}
