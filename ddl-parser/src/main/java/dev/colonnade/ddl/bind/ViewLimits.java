package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.operator.Aggregate;
import java.util.Optional;
import java.util.stream.Stream;

/** What the SELECT of a view cannot have, because no store could keep that in step. */
final class ViewLimits {
  private ViewLimits() {}

  /** Throws {@link ScriptException} at the first such thing. */
  static void check(Select select) {
    select.selects().forEach(ViewLimits::checkClauses);
  }

  private static void checkClauses(Select select) {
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
    }
  }
}
