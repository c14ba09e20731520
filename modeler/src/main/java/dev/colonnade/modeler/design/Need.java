package dev.colonnade.modeler.design;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A query on flat records, and the order that would serve it alone.
 *
 * @param select with the names that the records' fields have
 * @param ownOrder its leading {@code required} name fields are there for the query, the rest for
 *     identity
 */
record Need(
    Query query, Select select, Where where, Shape ownOrder, int required, boolean ranksOne) {

  /**
   * Works out what a SELECT needs of {@code records}.
   *
   * @throws ScriptException if no order serves it
   */
  static Need of(Query query, Select select, FamilySchema records) {
    Where where = new Where(select.where(), records);
    ViewSchema view =
        Planner.viewFor(select, records, Schema.empty())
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
    select.orderBy().forEach(each -> asked.add(each.field().name()));
    select.groupBy().forEach(each -> asked.add(each.name()));
    int required =
        (int) view.columnName().stream().takeWhile(part -> asked.contains(part.field())).count();
    return new Need(
        query,
        select,
        where,
        new Shape(Lists.transform(view.key(), ViewSchema.Part::field), null, view.columnName()),
        required,
        Planner.ranksOne(select, records));
  }

  /** Returns the fields that it reads. */
  List<Name> fields(FamilySchema records) {
    return select.selects(Select.Output.EVERY_FIELD)
        ? records.fieldNames()
        : Lists.transform(select.fields(), Identifier::name);
  }

  /** Returns whether one slice of {@code shape}, or one a bucket, answers it. */
  boolean isServedBy(Shape shape, FamilySchema records) {
    if (ranksOne) {
      return shape.equals(ownOrder);
    }
    boolean sameRows =
        select.perRowLimit() == null
            || (shape.bucket() == null
                && Set.copyOf(shape.key()).equals(Set.copyOf(ownOrder.key())));
    return sameRows
        && Planner.fit(select, records, shape.over(records))
            .filter(read -> !read.scansRows() || select.perRowLimit() != null)
            .isPresent();
  }

  /** Returns what the query does with a field of a key, if anything. */
  Optional<String> useOf(Name field) {
    if (where.fields().contains(field) && !ranksOne) {
      return Optional.of(where.lists(field) ? "tested for equality" : "tested by a range");
    } else if (select.orderBy().stream().anyMatch(each -> each.field().name().equals(field))) {
      return Optional.of("the order");
    }
    return select.groupBy().stream().anyMatch(each -> each.name().equals(field))
        ? Optional.of("the groups")
        : Optional.empty();
  }
}
