package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.query.bind.BoundSelect;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query on flat records, and the order that would serve it alone.
 *
 * @param bound with the names that the records' fields have
 * @param ownOrder its leading {@code required} name fields are there for the query, the rest for
 *     identity
 */
record Need(
    Query query, BoundSelect bound, Where where, Shape ownOrder, int required, boolean ranksOne) {

  /**
   * Works out what a SELECT needs of {@code records}.
   *
   * @throws ScriptException if no order serves it
   */
  static Need of(Query query, BoundSelect bound) {
    Select select = bound.select();
    FamilySchema records = bound.from().family();
    Where where = new Where(bound.from(), bound.where());
    ViewSchema view =
        Planner.viewFor(bound, Schema.empty())
            .orElseThrow(
                () ->
                    select
                        .place()
                        .error(
                            "no order of '"
                                + records.name().name()
                                + "' serves "
                                + query.label()
                                + " with one slice",
                            "a read is = or IN on some fields, then a range or an order on the"
                                + " next; a field that is sorted needs a type that has an order"));
    Set<Name> asked = new HashSet<>(where.fields());
    asked.addAll(fieldsOf(bound.order(), bound));
    asked.addAll(groupedBy(bound));
    int required =
        (int) view.columnName().stream().takeWhile(part -> asked.contains(part.field())).count();
    return new Need(
        query,
        bound,
        where,
        new Shape(
            Lists.transform(view.key(), ViewSchema.Part::field),
            select.limits().perRow() == null ? null : view.bucket(),
            view.columnName()),
        required,
        Planner.ranksOne(bound));
  }

  private static Set<Name> fieldsOf(List<SortKey> keys, BoundSelect bound) {
    return keys.stream()
        .flatMap(key -> key.expr().parts())
        .flatMap(each -> bound.from().fieldOf(each).stream())
        .collect(toImmutableSet());
  }

  private static Set<Name> groupedBy(BoundSelect bound) {
    Grouping groups = bound.grouping();
    return fieldsOf(groups == null ? List.of() : groups.keys(), bound);
  }

  Select select() {
    return bound.select();
  }

  /** Returns whether one slice of {@code shape}, or one a bucket, answers it. */
  boolean isServedBy(Shape shape, FamilySchema records) {
    if (ranksOne) {
      return shape.equals(ownOrder);
    }
    boolean isPerRow = select().limits().perRow() != null;
    boolean sameRows =
        !isPerRow
            || (Objects.equals(shape.bucket(), ownOrder.bucket())
                && Set.copyOf(shape.key()).equals(Set.copyOf(ownOrder.key())));
    return sameRows
        && fit(shape, records).filter(read -> !read.slice().scansRows() || isPerRow).isPresent();
  }

  /**
   * An entity's key is unique only by EXPECT, so the store's planner will not know that it settles
   * the other fields. A further field of the identity stands for that.
   */
  private Optional<Plan.Read> fit(Shape shape, FamilySchema records) {
    if (!query.isOnEntity()) {
      return Planner.fit(bound, shape.over(records));
    }
    KeyField further =
        new KeyField(
            Name.firstFree("further", name -> !records.has(name)),
            FieldType.named("int"),
            Direction.ASC);
    FamilySchema loose =
        new FamilySchema(
            records.name(),
            records.key(),
            null,
            Stream.concat(records.columnName().stream(), Stream.of(further)).toList(),
            0,
            records.format(),
            0);
    return Planner.fit(
        BoundSelect.of(select(), loose, Scope.EMPTY),
        shape.thenFields(List.of(further.name())).over(loose));
  }

  /** Returns what the query does with a field of a key, if anything. */
  Optional<String> useOf(Name field) {
    if (where.fields().contains(field) && !ranksOne) {
      return Optional.of(where.lists(field) ? "tested for equality" : "tested by a range");
    } else if (fieldsOf(bound.order(), bound).contains(field)) {
      return Optional.of("the order");
    }
    return groupedBy(bound).contains(field) ? Optional.of("the groups") : Optional.empty();
  }
}
