package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What a SELECT asks of whatever serves it, checked against the family that it names. */
record QueryShape(Select select, FamilySchema family, Where where, Set<Name> fields) {

  static QueryShape of(Select select, FamilySchema family) {
    for (Identifier field : select.fields()) {
      if (field.qualifier() != null && !field.qualifier().equals(select.from().name())) {
        throw field
            .place()
            .error(
                "a SELECT on a family sees only the fields of that family",
                "there are no joins; 'colonnade design' makes families from entities");
      }
    }
    Where where = new Where(select.where(), family);
    Set<Name> fields = new LinkedHashSet<>(where.fields());
    List<Identifier> named = new ArrayList<>(select.groupBy());
    ListMultimap<Name, Select.Selector> aliased =
        Multimaps.index(
            Iterables.filter(select.selectors(), each -> each.alias() != null),
            each -> requireNonNull(each.alias()).name());
    for (Select.Ordering ordering : select.orderBy()) {
      aliased.get(ordering.field().name()).forEach(each -> checkOrdering(ordering.field(), each));
      named.add(ordering.field());
    }
    select.selectors().stream()
        .map(Select.Selector::field)
        .filter(Objects::nonNull)
        .forEach(named::add);
    named.forEach(each -> fields.add(each.place().check(() -> family.field(each.name()).name())));
    if (select.selects(Select.Output.EVERY_FIELD)) {
      fields.addAll(family.fieldNames());
    }
    QueryShape shape = new QueryShape(select, family, where, fields);
    if (select.isGrouped()) {
      shape.checkGroups();
    }
    return shape;
  }

  /** {@code selector} has the name of {@code field} as its alias. */
  private static void checkOrdering(Identifier field, Select.Selector selector) {
    if (selector.output().isAggregate()) {
      throw field
          .place()
          .error(
              "a read never sorts, so it cannot be ordered by " + selector.output() + "(…)",
              "INSERT … SELECT the results into a family that is sorted by them");
    } else if (selector.field() == null || !selector.field().name().equals(field.name())) {
      throw field
          .place()
          .error("'" + field + "' is a name given by AS", "ORDER BY takes the name of a field");
    }
  }

  private void checkGroups() {
    Set<Name> grouped = Set.copyOf(groupBy());
    for (Select.Selector selector : select.selectors()) {
      if (selector.output() == Select.Output.FIELD) {
        checkGrouped(requireNonNull(selector.field()), grouped);
      } else if (selector.output() == Select.Output.EVERY_FIELD) {
        family
            .fieldNames()
            .forEach(field -> checkGrouped(new Identifier(field, selector.place()), grouped));
      } else if (!selector.output().isAggregate() && selector.output() != Select.Output.CONSTANT) {
        throw selector
            .place()
            .error(
                selector.output() + "() is about one record, and this SELECT gives groups",
                "take it out");
      }
    }
    select.orderBy().forEach(ordering -> checkGrouped(ordering.field(), grouped));
  }

  private void checkGrouped(Identifier field, Set<Name> grouped) {
    if (!where.fixes(field.name()) && !grouped.contains(field.name())) {
      throw field
          .place()
          .error(
              "'" + field + "' can differ within a group",
              "add it to GROUP BY, or put it in min(…) or max(…)");
    }
  }

  /** Returns the fields of GROUP BY that can vary. */
  List<Name> groupBy() {
    return select.groupBy().stream()
        .map(Identifier::name)
        .filter(field -> !where.fixes(field))
        .distinct()
        .toList();
  }

  /** Returns the items of ORDER BY that can vary. */
  List<Select.Ordering> orderBy() {
    Set<Name> seen = new HashSet<>();
    return select.orderBy().stream()
        .filter(each -> !where.fixes(each.field().name()) && seen.add(each.field().name()))
        .toList();
  }

  boolean ranks() {
    return select.selects(Select.Output.RANK);
  }

  /** Returns whether it asks for the place of one record among others. */
  boolean ranksOne() {
    return ranks() && !select.orderBy().isEmpty() && where.identifiesOne(family);
  }

  /** Returns whether a view lacks only records that are not wanted: those with nulls in its key. */
  boolean isWhollyIn(FamilySchema view) {
    return view.identity().stream()
        .allMatch(each -> !family.field(each.name()).nullable() || excludesNullsOf(each.name()));
  }

  /** Returns why no view could serve, where that lies in the declaration of a field. */
  Optional<String> obstacleToViews() {
    for (Name name :
        Iterables.concat(
            where.fields(), Lists.transform(orderBy(), each -> each.field().name()), groupBy())) {
      Field field = family.field(name);
      if (!field.type().isOrdered()) {
        return Optional.of(
            "'" + name + "' is " + field.type() + ", by which nothing can be sorted");
      } else if (field.nullable() && !excludesNullsOf(name)) {
        return Optional.of(
            "no view has the records in which '"
                + name
                + "' is null; leave them out with IS NOT NULL");
      }
    }
    return Optional.empty();
  }

  private boolean excludesNullsOf(Name field) {
    return where.fields().contains(field)
        || select.orderBy().stream().anyMatch(each -> each.field().name().equals(field));
  }
}
