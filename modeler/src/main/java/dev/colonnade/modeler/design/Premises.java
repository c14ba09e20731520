package dev.colonnade.modeler.design;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.NamedWrite;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.modeler.cost.Work;
import dev.colonnade.modeler.cost.WriteCost;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What a design goes by: what the model says, and usual figures where it is silent. Those make
 * reads far commoner than writes, so that a model with no EXPECT gets a table for each query.
 */
final class Premises {
  private static final double USUAL_RECORDS = 1_000_000;
  private static final double USUAL_RECORDS_A_VALUE = 100;
  private static final double USUAL_ELEMENTS = 5;

  /** A query with no rate runs this much more often than all the writes that have one. */
  private static final double READS_A_STATED_WRITE = 10;

  private static final double READS_AN_UNSTATED_WRITE = 1000;

  /**
   * What never runs counts only among designs that cost the same. In a model that names writes, no
   * others run.
   */
  private static final double TIE_BREAKER = 1e-6;

  /** Blind writes give up much, so they are only for a family that takes this part of all calls. */
  private static final double BLIND_SHARE = 0.25;

  /**
   * One kind of write.
   *
   * @param isStated whether the model gives its rate
   */
  record Writing(Work work, double callsPerSecond, boolean isStated) {}

  final BoundModel model;

  /** The model's schema, with a family of one row for each entity that has none. */
  final Schema provisional;

  private final ListMultimap<QualifiedName, NamedWrite> writes;
  private final Statistics statistics;
  private final Map<QualifiedName, Facts> stated = new HashMap<>();
  private final Map<Place, Select> selects = new HashMap<>();
  private final double usualReads;
  private final double usualWrites;
  private final double allCalls;

  Premises(BoundModel model) {
    this.model = model;
    Schema schema = model.schema();
    for (Entity entity : unstored()) {
      schema = schema.with(Records.inOneRow(entity.shape()));
    }
    this.provisional = schema;
    this.writes = Multimaps.index(model.writes(), NamedWrite::target);
    this.statistics = stated(provisional);
    double written =
        provisional.all(FamilySchema.class).stream()
            .mapToDouble(family -> writeRateOf(family.name()))
            .sum();
    this.usualReads =
        ratesOf(model.queries().stream().map(Query::statement))
            .filter(rate -> rate > 0)
            .min()
            .orElse(Math.max(1, READS_A_STATED_WRITE * written));
    this.usualWrites =
        ratesOf(model.writes().stream().map(NamedWrite::statement))
            .filter(rate -> rate > 0)
            .min()
            .orElse(usualReads / READS_AN_UNSTATED_WRITE);
    this.allCalls = written + model.queries().stream().mapToDouble(this::callsOf).sum();
  }

  private DoubleStream ratesOf(Stream<? extends Statement> statements) {
    return statements.flatMapToDouble(each -> model.callsPerSecondOf(each).stream());
  }

  private double writeRateOf(QualifiedName family) {
    return Math.max(
        statistics.growthOf(family),
        ratesOf(writes.get(family).stream().map(NamedWrite::statement)).sum());
  }

  /**
   * Returns a query in plain SQL, on families that are named after the entities.
   *
   * @throws ScriptException if a name means nothing, or several things
   */
  Select selectOf(Query query) {
    return selects.computeIfAbsent(
        query.statement().place(),
        unused -> query.isOnEntity() ? EntityQueryRewriter.of(query, model) : query.select());
  }

  /** Returns the entities that need a family. */
  List<Entity> unstored() {
    return model.entities().stream().filter(entity -> !isStored(entity.name())).toList();
  }

  boolean isStored(QualifiedName name) {
    return model.schema().find(name).isPresent();
  }

  /** Returns the model's schema with the families of those entities that are among some tables. */
  Schema schemaWith(
      Collection<QualifiedName> tables, Function<QualifiedName, FamilySchema> familyOf) {
    Schema schema = model.schema();
    for (QualifiedName name : tables) {
      if (schema.find(name).isEmpty() && provisional.find(name).isPresent()) {
        schema = schema.with(familyOf.apply(name));
      }
    }
    return schema;
  }

  /** Returns the figures that the EXPECTs give. */
  Statistics stated(Schema schema) {
    return new Statistics(schema, this::statedFor);
  }

  private Facts statedFor(QualifiedName name) {
    return stated.computeIfAbsent(name, model::statedFor);
  }

  /** Returns them with usual ones in place of those that are missing. */
  Statistics assumed(Schema schema) {
    return new Statistics(
        schema,
        name ->
            provisional.find(name).orElse(null) instanceof FamilySchema family
                ? statedFor(name).or(usualFor(family))
                : statedFor(name));
  }

  private Facts usualFor(FamilySchema family) {
    double known = statistics.recordsOf(family.name());
    double records = Double.isNaN(known) ? USUAL_RECORDS : known;
    Amount distinct =
        new Amount(Math.max(Math.sqrt(records), records / USUAL_RECORDS_A_VALUE), null);
    return new Facts(
        Double.isNaN(known) ? new Amount(records, null) : null,
        Maps.toMap(
            family.fieldNames(),
            field ->
                new Facts.OfField(
                    family.field(field).type().kind() == Kind.BOOLEAN ? null : distinct,
                    null,
                    null,
                    USUAL_ELEMENTS)),
        List.of(),
        null,
        List.of());
  }

  double callsOf(Query query) {
    return Math.max(
        model.callsPerSecondOf(query.statement()).orElse(usualReads), TIE_BREAKER * usualReads);
  }

  /** Returns whether the model gives the rate of every query. */
  boolean hasRates() {
    return model.queries().stream()
        .allMatch(query -> model.callsPerSecondOf(query.statement()).isPresent());
  }

  /** Returns whether a named write changes the records that a family has. */
  boolean isUpdated(QualifiedName family) {
    return writes.get(family).stream()
        .anyMatch(each -> !each.onlyAdds() && !(each.write() instanceof Statement.Delete));
  }

  /**
   * Returns all that is written to a family. If the model names no write at all, its records are
   * taken to be added and changed now and then: each at most once a year.
   *
   * @throws ScriptException if a write cannot run on it
   */
  List<Writing> writingsOn(FamilySchema family, Statistics figures) {
    List<Writing> all = new ArrayList<>();
    for (NamedWrite write : writes.get(family.name())) {
      OptionalDouble calls = model.callsPerSecondOf(write.statement());
      all.add(
          new Writing(
              WriteCost.of(listingFields(write), family.name(), figures),
              Math.max(calls.orElse(usualWrites), TIE_BREAKER * usualWrites),
              calls.isPresent()));
    }
    Bill.impliedBy(family, model, figures)
        .forEach(
            line -> all.add(new Writing(line.work(), line.callsPerSecond(), /* isStated= */ true)));
    if (all.isEmpty()) {
      double yearly = statistics.recordsOf(family.name()) / Duration.ofDays(365).toSeconds();
      double calls =
          (yearly < usualWrites ? yearly : usualWrites) * (writes.isEmpty() ? 1 : TIE_BREAKER);
      all.add(new Writing(WriteCost.ofInsert(family, figures), calls, /* isStated= */ false));
      all.add(new Writing(WriteCost.ofUpdate(family, figures), calls, /* isStated= */ false));
    }
    return all;
  }

  /** Returns a write that means the same whatever the order of its family's fields. */
  Statement.Write listingFields(NamedWrite named) {
    return named.write() instanceof Statement.Insert insert
            && insert.fields().isEmpty()
            && !isStored(named.target())
        ? insert.with(
            provisional.familyOf(named.target()).fieldNames().stream()
                .map(field -> new Identifier(field, insert.place()))
                .toList(),
            insert.select())
        : named.write();
  }

  /**
   * Returns whether the model shows that the records of an entity are only added, each with a new
   * key.
   */
  private boolean onlyGrows(QualifiedName entity) {
    return writes.get(entity).stream().allMatch(NamedWrite::onlyAdds)
        && model.parsed().statements().stream()
            .noneMatch(
                each ->
                    each instanceof Statement.Write write
                        && write.family().name().equals(entity.name()));
  }

  /**
   * Returns whether the family of an entity may have a longer key than it. Nothing may then change
   * a record by the entity's key, refer to one, or count on the order of its fields.
   */
  boolean mayRekey(Entity entity) {
    QualifiedName name = entity.name();
    boolean isStreamOfIds =
        statistics.growthOf(name) > 0
            && entity.shape().key().stream().anyMatch(field -> field.type().kind() == Kind.UUID);
    return onlyGrows(name)
        && (isStreamOfIds || !writes.get(name).isEmpty())
        && model.entities().stream()
            .flatMap(each -> each.links().stream())
            .noneMatch(link -> link.target().equals(name))
        && model.parsed().statements().stream()
            .noneMatch(
                each ->
                    each instanceof Statement.Copy copy && copy.family().name().equals(name.name()))
        && Stream.concat(
                model.queries().stream()
                    .map(Query::select)
                    .filter(select -> !select.readsOneTable()),
                model.writes().stream().flatMap(each -> Stream.ofNullable(each.write().select())))
            .filter(select -> Holding.tablesOf(select).contains(name))
            .flatMap(Select::selects)
            .flatMap(select -> select.selectors().stream())
            .noneMatch(each -> each.value() instanceof Expression.Star);
  }

  /** Returns whether the family of an entity is to have blind writes, if it has no views. */
  boolean mayBeBlind(QualifiedName entity) {
    return !isStored(entity)
        && onlyGrows(entity)
        && writeRateOf(entity) >= BLIND_SHARE * allCalls
        && writeRateOf(entity) > 0
        && writes.get(entity).stream().allMatch(each -> each.write().select() == null);
  }

  /** Returns what the UPDATEs and DELETEs of an entity look for. */
  List<AccessPattern> soughtBy(QualifiedName entity) {
    List<AccessPattern> sought = new ArrayList<>();
    for (NamedWrite named : writes.get(entity)) {
      Statement.Write write = named.write();
      List<Expression> where =
          write instanceof Statement.Update update
              ? update.where()
              : write instanceof Statement.Delete delete ? delete.where() : List.of();
      Select select =
          Select.of(
              List.of(new Select.Selector(new Expression.Star(null, write.place()), null)),
              new From.Table(write.family(), null),
              where,
              List.of(),
              List.of(),
              write.place());
      if (!where.isEmpty()) {
        AccessPattern.of(
                new Query(
                    named.statement(), select, entity, /* isOnEntity= */ true, entity.keyspace()),
                BoundSelect.of(select, new Scope(provisional, null)))
            .filter(pattern -> !pattern.where().identifiesOne())
            .ifPresent(sought::add);
      }
    }
    return sought;
  }
}
