package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the SELECT of a view cannot have, because no store could keep that in step. */
final class ViewLimits {
  private ViewLimits() {}

  /** Throws {@link ScriptException} at the first such thing. */
  static void check(Select select) {
    Select.Limits limits = select.limits();
    if (!select.orderBy().isEmpty()) {
      throw select
          .orderBy()
          .get(0)
          .value()
          .place()
          .error("a view has no ORDER BY", "its order is its COLUMN, which goes before AS");
    }
    Stream.of(limits.perRow(), limits.total())
        .flatMap(limit -> Stream.ofNullable(limit).map(Select.Limit::count))
        .findFirst()
        .or(() -> Optional.ofNullable(limits.offset()))
        .ifPresent(
            count -> {
              throw count
                  .place()
                  .error(
                      "a view has all the results of its SELECT",
                      "put LIMIT and OFFSET in the SELECT that reads it");
            });
    select.expressions().flatMap(Expression::parts).forEach(ViewLimits::check);
  }

  /**
   * Returns a SELECT as the chain of lookups that a view keeps, or throws {@link ScriptException}
   * at what makes it none.
   */
  static LookupChain chainOf(BoundSelect query) {
    Select select = query.select();
    if (select.distinct()) {
      throw select
          .place()
          .error("a view cannot keep DISTINCT", "GROUP BY the fields that it selects");
    } else if (!select.isFlat()) {
      throw select
          .selects()
          .skip(1)
          .findFirst()
          .orElse(select)
          .place()
          .error(
              "a view keeps a SELECT of families and views, with no subquery, set operation or"
                  + " UNNEST",
              "make a view of each part that has none, and put the rest in the SELECT that reads"
                  + " them");
    }
    return query.chain().orElseThrow(() -> manyToMany(query));
  }

  private static ScriptException manyToMany(BoundSelect query) {
    List<From.Join> joins = query.select().joins();
    List<FromItem> items = query.tree().items().toList();
    Dependencies found =
        Dependencies.of(
            query
                .tree()
                .parts()
                .filter(
                    node ->
                        !(node instanceof Rel.Group
                            || node.inputs().stream().anyMatch(Rel.Group.class::isInstance)))
                .findFirst()
                .orElseThrow());
    for (From.Join join : joins) {
      if (join.kind() == From.Join.Kind.RIGHT || join.kind() == From.Join.Kind.FULL) {
        return ((From.Table) join.right())
            .name()
            .place()
            .error(
                "a view cannot keep a " + join.kind() + " JOIN",
                "put it in the SELECT that reads the view");
      }
    }
    int index =
        Iterables.indexOf(
            items.subList(1, items.size()),
            item -> found.joins().stream().noneMatch(each -> each.offset() == item.offset()));
    Reference table = ((From.Table) joins.get(index).right()).name();
    return table
        .place()
        .error(
            "this JOIN could find several records of '" + table.name() + "' for one",
            "in a view, a JOIN is many-to-one: give "
                + Wording.list(items.get(index + 1).family().identityNames())
                + " with =, and values that compare as their types do");
  }

  private static void check(Expression part) {
    Place place = part.place();
    if (part instanceof Literal.Sequence sequence) {
      sequence.elements().forEach(ViewLimits::check);
    } else if (part instanceof Literal.Mapping mapping) {
      mapping.keysAndValues().forEach(ViewLimits::check);
    } else if (part instanceof Literal.Parameter) {
      throw place.error(
          "a view takes no parameter",
          "put the field in its KEY, and test it in the SELECT that reads the view");
    } else if (part instanceof Literal.Call) {
      throw place.error(
          Printer.print(part) + " is different each time, and a view must stay equal to its SELECT",
          "use it in the SELECT that reads the view; to keep only recent records, give the family a"
              + " ttl");
    } else if (part instanceof Expression.RankCall rank) {
      throw place.error(
          "a view cannot keep "
              + rank.function()
              + "(), which one write could change for every entry",
          "sort the view by its COLUMN, and ask for the rank in the SELECT that reads it");
    } else if (part instanceof Expression.Invocation call) {
      checkCall(call);
    }
  }

  private static void checkCall(Expression.Invocation call) {
    String name = call.function().folded();
    if (name.equals("ttl") || name.equals("writetime")) {
      throw call.place()
          .error(
              name + "() is no part of a record's fields, so a view cannot keep it",
              "store the time in a field");
    } else if (call.window() != null) {
      throw call.place()
          .error(
              "a view cannot keep "
                  + name
                  + "(…) OVER (…), which one write could change for every entry",
              "sort the view by its COLUMN, and use the window in the SELECT that reads it");
    }
    Aggregate.Function function = Aggregate.Function.named(name).orElse(null);
    if (function == Aggregate.Function.MEDIAN) {
      throw call.place()
          .error(
              "a view cannot keep a median",
              "sort a view by the value: the median of its order takes no scan");
    } else if (function != null && !function.retracts()) {
      throw call.place()
          .error(
              "a view cannot keep " + name + "(…), which needs all the values of a group",
              "sort a view by the fields of the group, and use "
                  + name
                  + " in the SELECT that reads it");
    } else if (function != null && call.distinct() && !function.retractsDistinct()) {
      throw call.place()
          .error(
              "a view cannot keep " + name + "(DISTINCT …)",
              "make a view that groups by the value too, and a second that adds those up");
    }
  }
}
