package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.modeler.cost.ReadCost;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.modeler.cost.Work;
import dev.colonnade.modeler.cost.WriteCost;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prices designs. A price is a sum over the queries, the views and the families, each of which
 * depends on little of the design; so most of them are remembered from the last one. Not
 * thread-safe.
 */
final class Pricing {
  private final Premises premises;

  /** The entities that an INSERT … SELECT reads, which a price of its upkeep needs. */
  private final Set<QualifiedName> readByWrites;

  private final Map<Way, Set<QualifiedName>> tables = new HashMap<>();
  private final Map<Object, Object> tokens = new HashMap<>();
  private final IdentityHashMap<Addition, Object> keysOfTable = new IdentityHashMap<>();
  private final IdentityHashMap<Addition, Object> shapeOfView = new IdentityHashMap<>();
  private final Map<Holding, Object> layoutOfHolding = new HashMap<>();
  private final Map<List<Object>, Price> known = new HashMap<>();

  Pricing(Premises premises) {
    this.premises = premises;
    this.readByWrites =
        premises.model.writes().stream()
            .flatMap(each -> Stream.ofNullable(each.write().select()))
            .flatMap(select -> Holding.tablesOf(select).stream())
            .collect(toImmutableSet());
  }

  Price of(Design design) {
    List<Price> parts = new ArrayList<>();
    design.ways().forEach(way -> parts.add(ofRead(way, design)));
    Map<QualifiedName, Holding> resting = new HashMap<>();
    for (Holding holding : design.holdings().values()) {
      if (!holding.sources.isEmpty()) {
        parts.add(
            remembered(
                List.of(holding), holding.sources, design, () -> priceViews(holding, design)));
        holding.sources.forEach(
            source -> resting.merge(source, holding, (a, b) -> a.hearsOfExpiry() ? a : b));
      }
    }
    for (FamilySchema family : premises.provisional.all(FamilySchema.class)) {
      Holding views = resting.get(family.name());
      parts.add(
          remembered(
              List.of(family.name(), views != null, views != null && views.hearsOfExpiry()),
              Set.of(family.name()),
              design,
              () -> priceFamily(family.name(), views, design)));
    }
    return Price.sum(parts);
  }

  private Price ofRead(Way way, Design design) {
    List<Object> key = new ArrayList<>(List.of(way));
    way.needs.forEach(
        need -> key.add(design.holdingOf(need).serving(need).map(this::keysOf).orElse(need)));
    copiesOpenTo(way, design).forEach(each -> each.views().forEach(view -> key.add(shapeOf(view))));
    return remembered(key, tablesOf(way), design, () -> priceRead(way, design));
  }

  /** The plan of a query that filters may take any sorted copy of its tables, whoever needs it. */
  private List<Holding> copiesOpenTo(Way way, Design design) {
    return way.filtering == Way.Filtering.NEVER
        ? List.of()
        : tablesOf(way).stream()
            .flatMap(each -> Stream.ofNullable(design.holdings().get(each)))
            .toList();
  }

  private Object shapeOf(Addition view) {
    return shapeOfView.computeIfAbsent(view, unused -> interned(view.definition()));
  }

  /**
   * Returns one object for all the tables that have the same name and keys, whatever else they
   * hold.
   */
  private Object keysOf(Addition table) {
    return keysOfTable.computeIfAbsent(
        table,
        unused ->
            interned(
                Arrays.asList(
                    table.name(),
                    table.layout().key(),
                    table.layout().bucket(),
                    table.layout().columnName())));
  }

  /** Returns one object for all that are equal, which is quick to compare. */
  private Object interned(Object value) {
    return tokens.computeIfAbsent(value, unused -> new Object());
  }

  /** Whatever way it is served, a query reads no entity but those that it would read as written. */
  private Set<QualifiedName> tablesOf(Way way) {
    return tables.computeIfAbsent(way, unused -> Holding.tablesOf(premises.selectOf(way.query)));
  }

  /**
   * A part depends on its {@code subject}, and on how the families of some entities are laid out.
   */
  private Price remembered(
      List<Object> subject, Set<QualifiedName> entities, Design design, Supplier<Price> work) {
    List<Object> key = new ArrayList<>(subject);
    for (QualifiedName name : entities) {
      Holding holding = design.holdings().get(name);
      if (holding != null) {
        key.add(
            layoutOfHolding.computeIfAbsent(
                holding, unused -> holding.family().map(this::interned).orElse(name)));
      }
    }
    return known.computeIfAbsent(
        key,
        unused -> {
          try {
            return work.get();
          } catch (InvalidInputException e) {

            // These parts do not fit together, as where a view needs a field of a key that has
            // moved.
            return Price.UNSERVED;
          }
        });
  }

  private Price priceRead(Way way, Design design) {
    Select select = design.selectOf(way).orElse(null);
    if (select == null) {
      return Price.UNSERVED;
    }
    Schema schema = premises.schemaWith(tablesOf(way), design::familyOf);
    for (Holding copies : copiesOpenTo(way, design)) {
      schema = copies.addTo(schema);
    }
    for (Requirement need : way.needs) {
      schema = design.holdingOf(need).addFor(need, schema);
    }
    Design.Served served = design.serve(way, select, schema).orElse(null);
    if (served == null) {
      return Price.UNSERVED;
    }
    Work stated = ReadCost.of(served.plan(), premises.stated(schema));
    Work work = isKnown(stated) ? stated : ReadCost.of(served.plan(), premises.assumed(schema));
    return Price.sum(
        List.of(
            Price.of(work, premises.callsOf(way.query), table -> true),
            Price.ofLoad(
                stated,
                premises.model.callsPerSecondOf(way.query.statement()).orElse(0),
                table -> true),
            Price.ofWarnings(served.isWarnedOf() ? 1 : 0)));
  }

  private static boolean isKnown(Work work) {
    return Double.isFinite(work.cost().units());
  }

  private Price priceViews(Holding holding, Design design) {
    Schema schema =
        holding.addTo(
            premises.schemaWith(Sets.union(holding.sources, readByWrites), design::familyOf));
    Set<QualifiedName> views =
        holding.views().stream().map(Addition::name).collect(toImmutableSet());
    Set<QualifiedName> families =
        views.stream()
            .flatMap(view -> schema.familiesUnder(view).stream())
            .collect(toImmutableSet());
    Statistics stated = premises.stated(schema);
    long warnings =
        holding.views().stream().filter(view -> view.estimate().isOversized()).count()
            + WriteCost.fanOuts(stated).stream()
                .filter(each -> views.contains(each.view()) && each.isLarge())
                .count();
    return Price.sum(
        List.of(priceWrites(families, views, stated, schema), Price.ofWarnings(warnings)));
  }

  /** {@code views} stands for all that rest on the family, if any do. */
  private Price priceFamily(QualifiedName name, @Nullable Holding views, Design design) {
    Set<QualifiedName> entities =
        Sets.union(views == null ? Set.of(name) : views.sources, readByWrites);
    Schema families =
        premises.schemaWith(
            entities,
            each ->
                design
                    .familyOf(each)
                    .withBlindWrites(
                        views == null && each.equals(name) && premises.mayBeBlind(name)));
    Schema schema = views == null ? families : views.addTo(families);
    boolean isOversized =
        !premises.isStored(name)
            && requireNonNull(design.holdings().get(name))
                .additions
                .get(0)
                .estimate()
                .isOversized();
    return Price.sum(
        List.of(
            priceWrites(Set.of(name), Set.of(name), premises.stated(schema), schema),
            Price.ofWarnings(isOversized ? 1 : 0)));
  }

  /** Returns the price of keeping some {@code tables}, as some families are written. */
  private Price priceWrites(
      Set<QualifiedName> families, Set<QualifiedName> tables, Statistics stated, Schema schema) {
    Statistics assumed = premises.assumed(schema);
    List<Price> parts = new ArrayList<>();
    for (QualifiedName name : families) {
      FamilySchema family = schema.familyOf(name);
      List<Premises.Writing> writings = premises.writingsOn(family, stated);
      writings.stream()
          .filter(Premises.Writing::isStated)
          .forEach(
              each ->
                  parts.add(Price.ofLoad(each.work(), each.callsPerSecond(), tables::contains)));
      (writings.stream().allMatch(each -> isKnown(each.work()))
              ? writings
              : premises.writingsOn(family, assumed))
          .forEach(
              each -> parts.add(Price.of(each.work(), each.callsPerSecond(), tables::contains)));
    }
    tables.forEach(table -> parts.add(Price.ofBytes(assumed.bytesOf(table))));
    return Price.sum(parts);
  }
}
