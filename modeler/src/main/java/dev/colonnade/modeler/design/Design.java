package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.cost.ReadCost;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A way for each query, with what is stored for them.
 *
 * @param holdings by {@linkplain Requirement#group group}; each entity that needs a family has one
 */
record Design(Premises premises, List<Way> ways, Map<Object, Holding> holdings) {
  /** A SELECT as it is to be written, with its plan. */
  record Served(Select select, Plan.Ready plan, boolean isWarnedOf) {}

  Holding holdingOf(Requirement need) {
    return requireNonNull(holdings.get(need.group()));
  }

  /** Returns the family of an entity, but for its blind writes. */
  FamilySchema familyOf(QualifiedName entity) {
    return requireNonNull(holdings.get(entity)).family().orElseThrow();
  }

  boolean isBlind(QualifiedName entity) {
    return premises.mayBeBlind(entity)
        && holdings.values().stream().noneMatch(each -> each.sources.contains(entity));
  }

  /** Returns the whole schema. */
  Schema schema() {
    Schema schema =
        premises.schemaWith(
            Lists.transform(premises.unstored(), Entity::name),
            name -> familyOf(name).withBlindWrites(isBlind(name)));
    for (Holding each : holdings.values()) {
      schema = each.addTo(schema);
    }
    return schema;
  }

  /** Returns a query's SELECT, unless something that it needs could not be laid out. */
  Optional<Select> selectOf(Way way) {
    List<Select> readings =
        way.needs.stream().flatMap(need -> holdingOf(need).readingOf(need).stream()).toList();
    return readings.size() == way.needs.size()
        ? Optional.of(way.select.apply(readings))
        : Optional.empty();
  }

  /** Plans that SELECT, on a schema that has what it reads. */
  Optional<Served> serve(Way way, Select select, Schema schema) {
    BoundSelect bound = BoundSelect.of(select.withFiltering(true), new Scope(schema, null));
    if (Planner.plan(bound, schema, /* filters= */ false) instanceof Plan.Ready plan) {
      return Optional.of(
          new Served(select, plan, plan.reads().anyMatch(read -> read.slice().scansRows())));
    } else if (way.filtering == Way.Filtering.NEVER
        || !(Planner.plan(bound, schema) instanceof Plan.Ready plan)) {
      return Optional.empty();
    } else {
      boolean readsFew = ReadCost.readsFew(plan, premises.stated(schema));
      return readsFew || way.filtering == Way.Filtering.ALWAYS
          ? Optional.of(new Served(bound.select(), plan, !readsFew))
          : Optional.empty();
    }
  }
}
